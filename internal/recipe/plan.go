// Package recipe turns a user's choices and data into training runs: it holds
// the named set-ups, augmentation, checkpoints and sweeps.
package recipe

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
)

// A Plan is a recipe fitted to some data, with the user's choices on top.
type Plan struct {
	bp.Settings
	Recipe          string
	Net             bp.Spec
	Init            bp.Init
	Augment         Augmentation
	ValidationShare float64

	logistic bool // layers that name no activation are logsig
}

// recipe returns the name of the recipe that the choices start from.
func (c Choices) recipe() string {
	if c["recipe"] == "" && bp.Method(strings.ToLower(c["method"])).Classic() {
		return "classic"
	}
	return cmp.Or(strings.ToLower(strings.TrimSpace(c["recipe"])), "best")
}

// plan fits checked choices to the data.
func (c Choices) plan(data *dataset.Set) (*Plan, error) {
	p := &Plan{Recipe: c.recipe(), Init: bp.He, Augment: unchanged}
	hidden := recipeCalled(p.Recipe)(p, data)
	if c["net"] == "" {
		if p.Recipe == "cnn" && min(data.Shape.Height, data.Shape.Width) < 4 {
			return nil, choiceErrorf("the recipe cnn needs pictures, and %s has %s; if its rows are pictures, give their --shape", data.Name, data.Inputs())
		}
		var err error
		if p.Net, err = spec(hidden, data); err != nil {
			return nil, ChoiceError{err}
		}
	}
	if err := c.apply(p); err != nil {
		return nil, err
	}
	if p.Augment != unchanged && (!data.IsPicture() || p.Augment == warped && data.Shape.Channels > 1) {
		return nil, choiceErrorf("--augment %s cannot vary the %s of %s", p.Augment, data.Inputs(), data.Name)
	}
	p.nameActivations()
	p.settle(c)
	return p, nil
}

// setMethod drops what the recipe chose for the sake of its own method.
func (p *Plan) setMethod(value string) error {
	old := p.Method
	if err := oneOf(&p.Method, value, bp.Methods()...); err != nil || p.Method == old {
		return err
	}
	p.Rate = 0
	if p.Recipe == "best" { // its runs are short and their rate decays, so it starts above bp's defaults
		p.Rate, p.WeightDecay = map[bp.Method]float64{bp.SGD: 0.1, bp.Adam: 0.01, bp.Muon: 0.015}[p.Method], 0
	}
	if p.Method.Classic() {
		p.Settings = bp.Settings{Method: p.Method, Loss: p.Loss, Batch: bp.FullBatch, Epochs: classicEpochs}
		p.Augment = unchanged
	}
	if p.Method == bp.TrainLM {
		p.Loss = bp.SquaredError
	}
	return nil
}

// setBatch drops a rate and a length that only suit the recipe's own batches.
func (p *Plan) setBatch(value string) error {
	old := p.Batch
	if strings.EqualFold(value, "full") {
		p.Batch = bp.FullBatch
	} else if count(&p.Batch, value) != nil {
		return errors.New(`it must be a whole number above 0, or "full"`)
	}
	if p.Method.Classic() && p.Batch != old {
		p.Rate, p.Steps, p.Epochs, p.ReportEvery = 0, 0, 20, 0
		if p.Batch == bp.FullBatch {
			p.Epochs = classicEpochs
		}
	}
	return nil
}

func (p *Plan) nameActivations() {
	for i, layer := range p.Net.Layers {
		softmax := i == len(p.Net.Layers)-1 && p.Loss == bp.CrossEntropy
		if p.logistic && !softmax && layer.Activation == "" && (layer.Kind == bp.Dense || layer.Kind == bp.Conv) {
			p.Net.Layers[i].Activation = bp.Logsig
		}
	}
}

// settle fills in what hangs on several choices, and says "none" as bp does.
func (p *Plan) settle(c Choices) {
	descents := []bp.Method{bp.TrainBP, bp.TrainBPM, bp.TrainBPA, bp.TrainBPX}
	if c["goal"] == "" && p.Batch == bp.FullBatch && slices.Contains(descents, p.Method) {
		p.Goal = classicGoal
	}
	p.Goal = cmp.Or(p.Goal, -1)
	if c["momentum"] != "" {
		p.Momentum = cmp.Or(p.Momentum, -1)
	}
	if last := p.Net.Layers[len(p.Net.Layers)-1].Activation; c["loss"] == "" && last != "" && last != bp.Softmax {
		p.Loss = bp.SquaredError
	}
	if c["smoothing"] == "" && p.Loss == bp.SquaredError {
		p.Smoothing = 0
	}
}

// steps returns the number of steps in an epoch of so many samples, and in the whole run.
func (p *Plan) steps(samples int) (perEpoch, total int) {
	perEpoch = 1
	if p.Batch != bp.FullBatch {
		perEpoch = (samples-1)/p.Batch + 1
	}
	return perEpoch, cmp.Or(p.Steps, p.Epochs*perEpoch)
}
