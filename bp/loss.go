package bp

import (
	"fmt"
	"math"

	"github.com/numlens/numlens/internal/kernel"
)

// A Loss measures how wrong a net's outputs are.
type Loss string

// The losses.
const (
	// SquaredError is Σ(t−y)². Its gradient is that of half of it, as in the classic methods.
	SquaredError Loss = "sse"
	// CrossEntropy needs softmax or logsig outputs.
	CrossEntropy Loss = "cross-entropy"
	// CTC is connectionist temporal classification: minus the log of the probability
	// that the softmax outputs, column by column, spell the sample's sequence.
	CTC Loss = "ctc"
)

func (l Loss) check(last Activation) error {
	switch {
	case l != SquaredError && l != CrossEntropy && l != CTC:
		return fmt.Errorf("there is no loss called %q: choose %s, %s or %s", l, SquaredError, CrossEntropy, CTC)
	case l == CrossEntropy && last != Softmax && last != Logsig:
		return fmt.Errorf("%s needs softmax or logsig outputs, not %s", l, last)
	case l == CTC && last != Softmax:
		return fmt.Errorf("%s needs softmax outputs, not %s", l, last)
	}
	return nil
}

// A grader applies a loss. It keeps scratch memory, so each worker has its own.
type grader struct {
	loss      Loss
	custom    func(outputs Tensor, batch *Batch, gradient []float32) float64
	logistic  bool // each output is a probability of its own
	smoothing float32

	oneHot []float32
	ctc    aligner
}

// atSums reports whether grade gives the gradient before the last activation,
// where for these losses it is simple and does not vanish.
func (g *grader) atSums() bool { return g.custom == nil && g.loss != SquaredError }

// grade returns the batch's summed loss, and writes its gradient.
func (g *grader) grade(outputs *Tensor, batch *Batch, gradient []float32) (float64, error) {
	if g.custom != nil {
		return g.custom(*outputs, batch, gradient), nil
	}
	if g.loss == CTC {
		return g.ctc.grade(outputs, batch.Sequences, gradient)
	}
	targets, err := g.targets(outputs, batch)
	if err != nil {
		return 0, err
	}
	kernel.Combine(gradient, 1, outputs.Data, -1, targets)
	if g.loss == SquaredError {
		return kernel.Dot(gradient, gradient), nil
	}
	loss := 0.0
	for i, target := range targets {
		if target != 0 {
			loss -= float64(target) * safeLog(outputs.Data[i])
		}
		if g.logistic && target != 1 {
			loss -= float64(1-target) * safeLog(1-outputs.Data[i])
		}
	}
	return loss, nil
}

func safeLog(p float32) float64 { return math.Log(max(float64(p), 1e-18)) }

func (g *grader) targets(outputs *Tensor, batch *Batch) ([]float32, error) {
	if len(batch.Targets) == len(outputs.Data) {
		return batch.Targets, nil
	}
	if len(batch.Classes) != outputs.pixels() {
		return nil, fmt.Errorf("the net gives %v outputs, but %d samples came with %d targets and %d classes",
			outputs.Shape, outputs.Count, len(batch.Targets), len(batch.Classes))
	}
	g.oneHot = kernel.Grow(g.oneHot, len(outputs.Data))
	clear(g.oneHot)
	if g.smoothing > 0 {
		for i := range g.oneHot {
			g.oneHot[i] = g.smoothing / float32(outputs.Channels)
		}
	}
	for i, class := range batch.Classes {
		if class < 0 || class >= outputs.Channels {
			return nil, fmt.Errorf("the net has %d outputs, but a sample is of class %d", outputs.Channels, class)
		}
		g.oneHot[i*outputs.Channels+class] += 1 - g.smoothing
	}
	return g.oneHot, nil
}
