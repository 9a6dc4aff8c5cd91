package bp

import (
	"math"
	"slices"

	"github.com/numlens/numlens/internal/kernel"
)

// A search is the state of a full-batch method: the net's weights with their
// error and gradient, and a way to try a move and take it back.
type search struct {
	*run
	loss     float64
	slope    []float32 // the gradient at the accepted weights
	accepted []float32
}

func newSearch(r *run) search {
	s := search{run: r, loss: r.learn(), accepted: slices.Clone(r.net.weights)}
	s.slope = slices.Clone(s.trialSlope())
	return s
}

// moveBy sets the net's weights to the accepted ones plus a move, and reports whether any changed.
func (s *search) moveBy(length float64, direction []float32) bool {
	kernel.Combine(s.net.weights, 1, s.accepted, float32(length), direction)
	return !slices.Equal(s.net.weights, s.accepted)
}

// trialSlope is the gradient that learn last found. It may be called once for each call of that.
func (s *search) trialSlope() []float32 { return s.gradient(0, len(s.accepted)) }

func (s *search) accept(loss float64, slope []float32) {
	s.loss = loss
	copy(s.slope, slope)
	copy(s.accepted, s.net.weights)
	s.trackStatistics(s.steps)
}

func (s *search) reject() { copy(s.net.weights, s.accepted) }

// done says why not to take another step, if the goal is met or the gradient is shorter than least.
func (s *search) done(least float64) Stop {
	switch {
	case s.errorOf(s.loss) < s.Goal:
		return StopGoal
	case math.Sqrt(kernel.Dot(s.slope, s.slope)) < least:
		return StopGradient
	}
	return ""
}

// descent is trainbp and its three kin.
type descent struct {
	search
	move           []float32
	pace, momentum *float64 // the rate and the momentum as they now stand
}

func newDescent(r *run) *descent {
	return &descent{newSearch(r), r.vector("move"), r.scalar("rate", r.Rate), r.scalar("momentum", 0)}
}

func (d *descent) step() (float64, Stop) {
	const tolerated, faster, slower = 1.04, 1.05, 0.7
	if stop := d.done(0); stop != "" {
		return d.loss, stop
	}
	adaptive := d.Method == TrainBPA || d.Method == TrainBPX
	if d.Method == TrainBP {
		*d.pace = float64(d.scheduledRate())
	}
	coasting := *d.momentum > 0
	kernel.Combine(d.move, float32(*d.momentum), d.move, float32(-(1-*d.momentum)**d.pace), d.slope)
	if !d.moveBy(1, d.move) {
		return d.loss, StopStalled
	}
	loss := d.learn()
	if d.Method != TrainBP && !(loss <= tolerated*d.loss) {
		d.reject()
		if !adaptive && !coasting {
			return d.loss, StopStalled // the next step would be this one again
		}
		clear(d.move) // it may be infinite
		*d.momentum = 0
		if adaptive {
			*d.pace *= slower
		}
	} else {
		if adaptive && loss < d.loss {
			*d.pace *= faster
		}
		if d.Method == TrainBPM || d.Method == TrainBPX {
			*d.momentum = d.Momentum
		}
		d.accept(loss, d.trialSlope())
	}
	d.rate = *d.pace
	return d.loss, ""
}
