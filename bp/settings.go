package bp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Method is a way to turn gradients into better weights.
type Method string

// The classic methods have their MATLAB names. They sum the gradient over all
// the samples, and report the summed error.
const (
	TrainBP  Method = "trainbp"  // plain gradient descent
	TrainBPM Method = "trainbpm" // with momentum
	TrainBPA Method = "trainbpa" // with an adaptive rate
	TrainBPX Method = "trainbpx" // with both
	TrainRP  Method = "trainrp"  // resilient back-propagation
	TrainSCG Method = "trainscg" // scaled conjugate gradients
	TrainLM  Method = "trainlm"  // Levenberg-Marquardt
)

// These average the gradient over a mini-batch, and report the mean error of a sample.
const (
	SGD  Method = "sgd"  // stochastic gradient descent with momentum
	Adam Method = "adam" // with decoupled weight decay: AdamW
	Muon Method = "muon" // orthogonalised momentum for hidden matrices, Adam for the rest
)

// Methods lists them all.
func Methods() []Method {
	return []Method{TrainBP, TrainBPM, TrainBPA, TrainBPX, TrainRP, TrainSCG, TrainLM, SGD, Adam, Muon}
}

// Classic reports whether m is one of MATLAB's methods.
func (m Method) Classic() bool { return slices.Contains(Methods()[:7], m) }

// A Schedule varies the rate over a run of TrainBP, SGD, Adam or Muon.
type Schedule string

// All schedules but Constant warm up over the first 3% of the steps (300 at most), and end at zero.
const (
	Constant Schedule = "constant"
	Cosine   Schedule = "cosine"
	Linear   Schedule = "linear"
	Plateau  Schedule = "plateau" // level, then linear over the last 40%
)

// factor is the share of the full rate for a step, counted from 0.
func (s Schedule) factor(step, steps int) float64 {
	if s == Constant {
		return 1
	}
	left := 1 - float64(step)/float64(steps)
	switch s {
	case Cosine:
		left = (1 - math.Cos(math.Pi*left)) / 2
	case Plateau:
		left = min(1, left/0.4)
	}
	return left * min(1, float64(step+1)/min(300, 0.03*float64(steps)))
}

// FullBatch as Settings.Batch puts all the samples in each step.
const FullBatch = -1

// Settings say how to train. A zero field takes the default, so the zero value
// is ten epochs of Adam on every core.
type Settings struct {
	Method Method
	// Loss defaults to CrossEntropy for softmax outputs, and to SquaredError for others and for TrainLM.
	Loss Loss
	// Grade is a loss of your own, in place of Loss. It returns the loss summed over
	// the batch, and sets gradient to its derivative by each output. Workers call it at the same time.
	Grade func(outputs Tensor, batch *Batch, gradient []float32) float64
	// Smoothing is the share of a class's target that is spread over all classes.
	Smoothing float64

	// Rate defaults to 0.3 divided by the batch's size for TrainBP and its kin, since
	// their gradient is a sum; to 0.05 for SGD, 0.001 for Adam and 0.003 for Muon. For TrainRP
	// it is the first step, 0.07. For TrainLM it is the first μ, 0.001 for each output of
	// each sample, since it is weighed against a sum over them.
	Rate     float64
	Schedule Schedule
	// Momentum defaults to 0.9, and to 0.95 for Muon. A negative value means none.
	Momentum float64
	// WeightDecay is the share of each weight that SGD, Adam and Muon remove in a step, per unit of rate.
	WeightDecay float64

	// Batch is the number of samples in a step: by default all for the classic methods,
	// and 64 for the others. Of the classic methods only TrainBP takes fewer; with 1
	// it draws each sample at random, with replacement.
	Batch int
	// Epochs or Steps end the run, whichever comes first. With neither, it is 1,000
	// epochs on full batches and otherwise 10.
	Epochs, Steps int
	// Goal ends the run when an epoch's error is below it. It defaults to 0.02 for
	// TrainBP and its kin on full batches. A negative value means none.
	Goal float64
	// Validation is measured after each epoch. The run ends when it has been worse
	// than its best Patience times (6 by default) since that best, and the net gets its best weights back.
	Validation Samples
	Patience   int

	Seed    uint64
	Threads int
	// Resume continues a run. With the same settings, it ends on the weights of an unbroken one.
	Resume *Checkpoint

	// Report is called after every ReportEvery steps, or else after each epoch, and
	// after the last step. It may read the net. Its time is not counted.
	Report      func(Progress)
	ReportEvery int
}

// resolved returns the settings with every default filled in and Steps as the only length.
func (s Settings) resolved(n *Net, count int) (Settings, error) {
	last := n.spec.Layers[len(n.blocks)-1].Activation
	s.Method, s.Schedule, s.Patience = cmp.Or(s.Method, Adam), cmp.Or(s.Schedule, Constant), cmp.Or(s.Patience, 6)
	if last == Softmax && s.Method != TrainLM {
		s.Loss = cmp.Or(s.Loss, CrossEntropy)
	}
	s.Loss = cmp.Or(s.Loss, SquaredError)
	if s.Batch == 0 && !s.Method.Classic() {
		s.Batch = 64
	}
	if s.Batch == 0 || s.Batch == FullBatch || s.Batch > count {
		s.Batch = count
	}
	if err := s.check(n, count, last); err != nil {
		return s, err
	}

	rate, momentum, epochs := 0.3/float64(s.Batch), 0.9, 10
	switch s.Method {
	case TrainRP:
		rate = 0.07
	case TrainSCG:
		rate = 0
	case TrainLM:
		rate = 0.001 * float64(count) * float64(max(1, n.blocks[len(n.blocks)-1].outputs))
	case Adam:
		rate = 0.001
	case SGD:
		rate = 0.05
	case Muon:
		rate, momentum = 0.003, 0.95
	default:
		if s.Batch == count {
			s.Goal = cmp.Or(s.Goal, 0.02)
		}
	}
	s.Rate, s.Momentum = cmp.Or(s.Rate, rate), max(0, cmp.Or(s.Momentum, momentum))
	if s.Batch == count {
		epochs = 1000
	}
	if s.Steps == 0 {
		s.Epochs = cmp.Or(s.Epochs, epochs)
	}
	perEpoch := stepsPerEpoch(count, s.Batch)
	if s.Epochs > 0 && (s.Steps == 0 || s.Epochs <= s.Steps/perEpoch) {
		s.Steps = min(s.Epochs, math.MaxInt/perEpoch) * perEpoch
	} else {
		s.Epochs = 0
	}
	s.ReportEvery = cmp.Or(s.ReportEvery, perEpoch)
	return s, nil
}

func stepsPerEpoch(count, batch int) int { return (count-1)/batch + 1 }

func (s Settings) check(n *Net, count int, last Activation) error {
	share := func(x float64) bool { return x >= 0 && x < 1 }
	amount := func(x float64) bool { return x >= 0 && x < math.MaxFloat32 }
	selfPaced := s.Method.Classic() && s.Method != TrainBP
	switch {
	case !slices.Contains(Methods(), s.Method):
		return fmt.Errorf("there is no method called %q: choose from %v", s.Method, Methods())
	case !slices.Contains([]Schedule{Constant, Cosine, Linear, Plateau}, s.Schedule):
		return fmt.Errorf("there is no schedule called %q: choose %s, %s, %s or %s", s.Schedule, Constant, Cosine, Linear, Plateau)
	case count == 0 || s.Validation != nil && s.Validation.Len() == 0:
		return errors.New("there are no samples")
	case !amount(s.Rate) || !amount(s.WeightDecay) || math.IsNaN(s.Goal):
		return errors.New("the rate and the weight decay must be numbers from 0 up, and the goal a number")
	case !share(max(0, s.Momentum)) || !share(s.Smoothing):
		return errors.New("the momentum and the smoothing must be at least 0 and below 1")
	case min(s.Batch, s.Epochs, s.Steps, s.Patience, s.ReportEvery) < 0:
		return errors.New("the batch, epochs, steps and patience cannot be negative")
	case selfPaced && s.Batch < count:
		return fmt.Errorf("%s needs full batches: for smaller ones choose %s, %s or %s", s.Method, TrainBP, SGD, Adam)
	case selfPaced && s.Schedule != Constant:
		return fmt.Errorf("%s takes no schedule", s.Method)
	case s.Method.Classic() && s.WeightDecay > 0:
		return fmt.Errorf("%s takes no weight decay", s.Method)
	case s.Method == TrainLM && (s.Loss != SquaredError || s.Grade != nil || len(n.statistics) > 0):
		return fmt.Errorf("%s needs the loss %s and a net without batch normalisation", TrainLM, SquaredError)
	case s.Batch == 1 && slices.ContainsFunc(n.spec.Layers, func(l Layer) bool { return l.Norm && l.Kind == Dense }):
		return errors.New("batch normalisation of a dense layer needs batches of more than one sample")
	}
	return s.Loss.check(last)
}
