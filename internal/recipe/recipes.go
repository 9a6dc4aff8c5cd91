package recipe

import (
	"fmt"
	"math"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
	"github.com/numlens/numlens/internal/picture"
)

// A recipe gives a plan its defaults, and returns the layers between the input and the output.
type recipe func(p *Plan, data *dataset.Set) (hidden string)

func recipeNames() []string { return []string{"best", "online", "zoning", "classic", "mlp", "cnn"} }

func recipeCalled(name string) recipe {
	return map[string]recipe{"best": best, "online": online, "zoning": zoning, "classic": classic, "mlp": mlp, "cnn": cnn}[name]
}

// online is the well-known first net for the 8×8 digits: one random sample a step.
func online(p *Plan, _ *dataset.Set) string {
	p.Settings = bp.Settings{Method: bp.TrainBP, Loss: bp.SquaredError, Rate: 0.11, Batch: 1, Steps: 20000, ReportEvery: 1000}
	p.Init, p.logistic = bp.Uniform, true
	return "100"
}

// The toolbox's own defaults.
const (
	classicEpochs = 1000
	classicGoal   = 0.02
)

// classic is the set-up of MATLAB's neural network toolbox.
func classic(p *Plan, _ *dataset.Set) string {
	p.Settings = bp.Settings{Method: bp.TrainBPX, Loss: bp.SquaredError, Batch: bp.FullBatch, Epochs: classicEpochs}
	p.Init, p.logistic = bp.NguyenWidrow, true
	return "30"
}

// zoning is He and Liu's net, for data that is zoned.
func zoning(p *Plan, data *dataset.Set) string {
	classic(p, data)
	return "20"
}

func mlp(p *Plan, _ *dataset.Set) string {
	p.Settings = bp.Settings{Method: bp.Adam, Loss: bp.CrossEntropy, Rate: 0.001, Batch: 128, Epochs: 5}
	return "256-128"
}

func cnn(p *Plan, data *dataset.Set) string {
	mlp(p, data)
	p.Batch = 64
	if min(data.Shape.Height, data.Shape.Width) < 16 { // too small to lose its edges
		return "conv16:k5-pool2-conv32:k5-pool2-128"
	}
	return "conv16:k5:p0-pool2-conv32:k5:p0-pool2-128"
}

// best suits its net to the data's shape, and its length to the data's size:
// four times the samples take twice as long.
func best(p *Plan, data *dataset.Set) string {
	batch := min(max(data.Len()/20/16*16, 16), 128)
	side := min(data.Shape.Height, data.Shape.Width)
	if side < 4 {
		p.Settings = bp.Settings{Method: bp.Adam, Loss: bp.CrossEntropy, Schedule: bp.Cosine, Rate: 0.003, WeightDecay: 0.1, Smoothing: 0.02}
		p.Batch, p.Epochs = batch, min(max(600000/data.Len(), 5), 60)
		return "128-64"
	}
	p.Settings = bp.Settings{Method: bp.Muon, Loss: bp.CrossEntropy, Schedule: bp.Linear, Rate: 0.015, Momentum: 0.9, WeightDecay: 0.05, Smoothing: 0.1}
	p.Batch, p.Epochs = batch, min(max(int(750/math.Sqrt(float64(data.Len()))), 2), 60)
	switch picture.Preprocessing(data.Preprocessing) {
	case picture.MNIST, picture.UCI:
		p.Augment = warped
	case picture.Zoning: // features, not pixels
	default:
		p.Augment, p.Epochs = shifted, 2*p.Epochs // photographs hold more to learn than strokes
	}
	return convolutions(side)
}

// convolutions returns best's hidden layers for pictures whose shorter side is given.
func convolutions(side int) string {
	if side < 19 {
		return "conv16:bn-conv32:bn-pool2-conv64:bn-pool2-64:bn"
	}
	hidden := "conv32:k5:s2:p0:bn"
	for side = (side - 3) / 2; side >= 18; side = (side + 1) / 2 {
		hidden += "-conv32:s2:bn"
	}
	return hidden + "-conv32:p0:bn-pool2-conv64:bn-conv64:p0:bn-96:bn"
}

// spec puts a recipe's hidden layers between the data's inputs and its classes.
func spec(hidden string, data *dataset.Set) (bp.Spec, error) {
	if shape := data.Shape; hidden[0] == 'c' {
		return bp.ParseSpec(fmt.Sprintf("%dx%dx%d-%s-%d", shape.Height, shape.Width, shape.Channels, hidden, len(data.Classes)))
	}
	return bp.ParseSpec(fmt.Sprintf("%d-%s-%d", data.Shape.Size(), hidden, len(data.Classes)))
}
