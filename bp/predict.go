package bp

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A Predictor runs a net. It keeps the memory for that, so each goroutine needs its own.
type Predictor struct{ pass *pass }

// Predictor makes a Predictor that follows the net's current weights. A net
// with batch normalisation or dropout runs faster [Net.Folded].
func (n *Net) Predictor() *Predictor {
	p := newPass(n)
	p.shares = true
	return &Predictor{p}
}

// Predict returns the net's outputs, which last until the next call. It allocates
// only for an input larger than any before. It panics on a shape that [Net.Output] refuses.
func (p *Predictor) Predict(inputs Tensor) Tensor {
	outputs, err := p.pass.forward(inputs)
	if err != nil {
		panic("bp: " + err.Error())
	}
	return *outputs
}

// Predict returns the outputs for all the samples, which must be of one shape.
// A threads of 0 uses every core. It panics on a shape that [Net.Output] refuses.
func Predict(n *Net, samples Samples, threads int) Tensor {
	var all Tensor
	var sized sync.Once
	predictAll(n, samples, threads, func(_ *Batch, first int, outputs *Tensor) {
		sized.Do(func() { all.Resize(samples.Len(), outputs.Shape) })
		copy(all.Data[first*all.Size():], outputs.Data)
	})
	return all
}

// Accuracy is the share of the samples whose largest output is that of their
// class, or of their largest target. It takes and panics as [Predict] does.
func Accuracy(n *Net, samples Samples, threads int) float64 {
	var right atomic.Int64
	largest := func(values []float32) int { return slices.Index(values, slices.Max(values)) }
	predictAll(n, samples, threads, func(batch *Batch, _ int, outputs *Tensor) {
		for i := range outputs.Count {
			var class int
			if len(batch.Classes) > 0 {
				class = batch.Classes[i]
			} else {
				class = largest(batch.Targets[i*outputs.Size():][:outputs.Size()])
			}
			if largest(outputs.Sample(i)) == class {
				right.Add(1)
			}
		}
	})
	return float64(right.Load()) / float64(max(1, samples.Len()))
}

func predictAll(n *Net, samples Samples, threads int, visit func(batch *Batch, first int, outputs *Tensor)) {
	if len(n.statistics) > 0 {
		n = n.Folded()
	}
	t := newTeam(n, samples.Len(), threads, grader{}, false)
	defer t.stop()
	_, err := t.sweep(samples, func(w *worker, first int, outputs *Tensor) error {
		visit(&w.batch, first, outputs)
		return nil
	})
	if err != nil {
		panic("bp: " + err.Error())
	}
}
