package bp

import (
	"math"
	"slices"

	"github.com/numlens/numlens/internal/kernel"
)

// stochastic runs the methods that take one step for each mini-batch, whatever comes of it.
type stochastic struct {
	*run
	update func(worker int) // moves the worker's part of the weights
	direct bool             // the layers move their own weights

	now           float32 // this step's rate
	mean, squares []float32
	adam          kernel.AdamStep
}

func newStochastic(r *run) *stochastic {
	s := &stochastic{run: r}
	switch r.Method {
	case TrainBP:
		s.direct = r.Batch == 1 && !slices.ContainsFunc(r.net.spec.Layers, func(l Layer) bool { return l.Kind == Conv })
		s.update = s.byRange(s.plainRange)
	case SGD:
		s.mean, s.update = r.vector("momentum"), s.byRange(s.momentumRange)
	case Adam:
		s.mean, s.squares, s.update = r.vector("momentum"), r.vector("squares"), s.byRange(s.adamRange)
	case Muon:
		s.mean, s.squares = r.vector("momentum"), r.vector("squares")
		s.update = newMuon(s).update
	}
	return s
}

func (s *stochastic) step() (float64, Stop) {
	s.now = s.scheduledRate()
	if s.direct {
		s.workers[0].descent = s.now
		return s.learn(), ""
	}
	loss := s.learn()
	if s.err == nil && finite(loss) {
		s.prepareAdam()
		s.crew.run(s.update)
		s.trackStatistics(s.steps)
	}
	return loss, ""
}

// byRange shares the weights out among the workers, in pieces small enough
// to stay in the cache between summing the gradient and using it.
func (s *stochastic) byRange(update func(first, end int)) func(int) {
	const piece = 2048
	return func(worker int) {
		first, end := part(worker, len(s.workers), len(s.net.weights)/kernel.Lanes)
		for first, end = first*kernel.Lanes, end*kernel.Lanes; first < end; first += piece {
			update(first, min(first+piece, end))
		}
	}
}

func (s *stochastic) plainRange(first, end int) {
	kernel.AddScaled(s.net.weights[first:end], -s.now, s.gradient(first, end))
}

// keep is the share of a weight that weight decay leaves.
func (s *stochastic) keep() float32 { return 1 - s.now*float32(s.WeightDecay) }

func (s *stochastic) momentumRange(first, end int) {
	weights, velocity := s.net.weights[first:end], s.mean[first:end]
	kernel.Combine(velocity, float32(s.Momentum), velocity, 1/float32(s.Batch), s.gradient(first, end))
	kernel.Combine(weights, s.keep(), weights, -s.now, velocity)
}

func (s *stochastic) prepareAdam() {
	if s.squares == nil {
		return
	}
	keepMean, keepSquares := s.Momentum, 0.999
	if s.Method == Muon {
		keepMean, keepSquares = 0.9, 0.99
	}
	// The moments start at zero, which these corrections make up for.
	steps, batch := float64(s.steps+1), float64(s.Batch)
	meanShare, rootShare := 1-math.Pow(keepMean, steps), math.Sqrt(1-math.Pow(keepSquares, steps))
	s.adam = kernel.AdamStep{
		KeepM: float32(keepMean), TakeM: float32((1 - keepMean) / batch),
		KeepV: float32(keepSquares), TakeV: float32((1 - keepSquares) / (batch * batch)),
		KeepW: s.keep(), Rate: s.now * float32(rootShare/meanShare), Epsilon: float32(1e-8 * rootShare),
	}
	if s.Method == Muon {
		s.adam.KeepW = 1 // Adam has only the biases, gains and outer layers here
	}
}

func (s *stochastic) adamRange(first, end int) {
	kernel.Adam(s.net.weights[first:end], s.gradient(first, end), s.mean[first:end], s.squares[first:end], s.adam)
}
