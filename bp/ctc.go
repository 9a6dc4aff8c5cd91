package bp

import (
	"fmt"
	"math"

	"github.com/numlens/numlens/internal/kernel"
)

// negligible is the share of a column below which a state is dropped, before it can underflow.
const negligible = 1e-250

// An aligner computes the CTC loss by the forward-backward algorithm. It works
// on probabilities rescaled at each column, which spares a logarithm at every state.
type aligner struct {
	states  []int     // the sequence, with a blank before, between and after
	forward []float64 // [column][state]
	ahead   []float64 // the backward probabilities of one column
}

func (a *aligner) grade(outputs *Tensor, sequences [][]int, gradient []float32) (loss float64, err error) {
	if len(sequences) != outputs.Count {
		return 0, fmt.Errorf("CTC needs a sequence for each sample, but %d samples came with %d", outputs.Count, len(sequences))
	}
	for i, sequence := range sequences {
		a.states = append(a.states[:0], 0)
		for _, class := range sequence {
			if class < 1 || class >= outputs.Channels {
				return 0, fmt.Errorf("a sequence holds class %d, but the net's run from 1 to %d", class, outputs.Channels-1)
			}
			a.states = append(a.states, class, 0)
		}
		y, d := outputs.Sample(i), gradient[i*outputs.Size():][:outputs.Size()]
		if logP := a.sweepForward(y, outputs.Channels); math.IsInf(logP, -1) {
			clear(d) // too few columns to spell it: nothing to learn
		} else {
			loss -= logP
			a.sweepBack(d, y, outputs.Channels)
		}
	}
	return loss, nil
}

// skips reports whether state s can follow s-2, passing over the blank between.
func (a *aligner) skips(s int) bool { return s >= 2 && a.states[s] != a.states[s-2] }

// sweepForward returns the log of the sequence's probability.
func (a *aligner) sweepForward(y []float32, classes int) (logP float64) {
	states, columns := len(a.states), len(y)/classes
	a.forward = kernel.Grow(a.forward, (columns+1)*states)
	before := a.forward[columns*states:]
	clear(before)
	before[0] = 1
	for t := range columns {
		now, total := a.forward[t*states:][:states], 0.0
		// States too early to reach the end in time are left out, so that they cannot swamp the rest.
		first := max(0, states-2*(columns-t))
		clear(now[:first])
		for s := first; s < states; s++ {
			sum := before[s]
			if s > 0 {
				sum += before[s-1]
			}
			if a.skips(s) {
				sum += before[s-2]
			}
			now[s] = sum * float64(y[t*classes+a.states[s]])
			total += now[s]
		}
		if total == 0 {
			return math.Inf(-1)
		}
		for s := range now {
			if now[s] /= total; now[s] < negligible {
				now[s] = 0
			}
		}
		logP, before = logP+math.Log(total), now
	}
	return logP
}

// sweepBack sets d to y less the probability, given the sequence, of each class in each column.
func (a *aligner) sweepBack(d, y []float32, classes int) {
	states := len(a.states)
	a.ahead = kernel.Grow(a.ahead, states)
	for s := range a.ahead {
		a.ahead[s] = 1 // sweepForward left only the two final states in the last column
	}
	copy(d, y)
	for t := len(y)/classes - 1; t >= 0; t-- {
		here, total := a.forward[t*states:][:states], 0.0
		for s, p := range here {
			total += p * a.ahead[s]
		}
		for s, class := range a.states {
			if here[s] == 0 {
				a.ahead[s] = 0
				continue
			}
			a.ahead[s] /= total
			d[t*classes+class] -= float32(here[s] * a.ahead[s])
			a.ahead[s] *= float64(y[t*classes+class])
		}
		for s := range states - 1 {
			a.ahead[s] += a.ahead[s+1]
			if s+2 < states && a.skips(s+2) {
				a.ahead[s] += a.ahead[s+2]
			}
		}
	}
}
