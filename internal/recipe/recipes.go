package recipe

import (
	"fmt"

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

// best trains for about as long on any data of one shape, within limits.
func best(p *Plan, data *dataset.Set) string {
	p.Settings = bp.Settings{Method: bp.Muon, Loss: bp.CrossEntropy, Schedule: bp.Plateau, Rate: 0.005, WeightDecay: 0.1, Smoothing: 0.1}
	p.Batch = min(max(data.Len()/20/16*16, 16), 256)
	p.Epochs = min(max(240000/data.Len(), 4), 40)
	side := min(data.Shape.Height, data.Shape.Width)
	if side < 4 {
		p.Method, p.Schedule, p.Rate, p.Smoothing = bp.Adam, bp.Cosine, 0.003, 0.02
		p.Epochs = min(max(600000/data.Len(), 5), 60)
		return "128-64"
	}
	switch picture.Preprocessing(data.Preprocessing) {
	case picture.MNIST, picture.UCI:
		p.Augment = warped
	case picture.Zoning: // features, not pixels
	default:
		p.Augment = shifted
	}
	if side < 16 {
		return "conv16:bn-conv32:bn-pool2-conv64:bn-64:bn"
	}
	hidden := "conv32:k5:s2:bn-conv32:bn"
	for side /= 2; side >= 8; side /= 2 {
		hidden += "-pool2-conv64:bn-conv64:bn"
	}
	return hidden + "-pool2-128:bn"
}

// spec puts a recipe's hidden layers between the data's inputs and its classes.
func spec(hidden string, data *dataset.Set) (bp.Spec, error) {
	if shape := data.Shape; hidden[0] == 'c' {
		return bp.ParseSpec(fmt.Sprintf("%dx%dx%d-%s-%d", shape.Height, shape.Width, shape.Channels, hidden, len(data.Classes)))
	}
	return bp.ParseSpec(fmt.Sprintf("%d-%s-%d", data.Shape.Size(), hidden, len(data.Classes)))
}
