package recipe

import (
	"slices"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
)

// A Prediction is a net's answer for one sample.
type Prediction struct {
	Class      int
	Confidence float64 // that class's share of the outputs
}

// Predict classifies every sample of a set.
func Predict(net *bp.Net, set *dataset.Set, threads int) []Prediction {
	outputs := bp.Predict(net, set, threads)
	predictions := make([]Prediction, set.Len())
	for i := range predictions {
		scores := outputs.Sample(i)
		best := &predictions[i]
		best.Class = max(slices.Index(scores, slices.Max(scores)), 0)
		var total float64
		for _, score := range scores {
			total += float64(max(score, 0))
		}
		if total > 0 {
			// Squared error trains each output alone, so all may be low: then the net is unsure.
			best.Confidence = float64(scores[best.Class]) / max(total, 1)
		}
	}
	return predictions
}

// An Assessment is how a net did on labelled samples.
type Assessment struct {
	Net         *bp.Net
	Set         *dataset.Set
	Predictions []Prediction
	Wrong       []int // the samples that it got wrong
}

// Assess tests a net.
func Assess(net *bp.Net, set *dataset.Set, threads int) *Assessment {
	a := &Assessment{Net: net, Set: set, Predictions: Predict(net, set, threads)}
	for i, prediction := range a.Predictions {
		if prediction.Class != set.Class(i) {
			a.Wrong = append(a.Wrong, i)
		}
	}
	return a
}

// Right returns the number of samples that the net got right.
func (a *Assessment) Right() int { return a.Set.Len() - len(a.Wrong) }

// Accuracy returns the share of the samples that the net got right.
func (a *Assessment) Accuracy() float64 { return float64(a.Right()) / float64(a.Set.Len()) }
