package numlens

import (
	"cmp"
	"slices"

	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/score"
)

// verdict is how a model read an example.
type verdict struct {
	*example
	score.Outcome
	probability float64 // the network's, of what it read
	support     float64 // the network's probability of the label
}

type verdicts []verdict

func (t *tuner) examine(r *Reader, examples []*example, how effort) verdicts {
	all := make(verdicts, len(examples))
	t.each(len(examples), func(i int) {
		e, v := examples[i], &all[i]
		readings := r.readQuad(e.patch, e.quad, how)
		numbers := make([]score.Reading, len(readings))
		v.probability = 1
		for k, number := range r.judgeAll(readings, e.patch.Rect) {
			numbers[k] = score.Reading{Text: number.Text, Confidence: number.Confidence, Accepted: number.Accepted}
			v.probability *= readings[k].probability()
		}
		v.example, v.Outcome = e, score.Judge(e.Text, numbers, true)
		switch {
		case v.Right():
			v.support = v.probability
		case len(readings) == 1:
			for _, candidate := range readings[0].candidates {
				if score.Key(candidate.Text) == v.Outcome.Label {
					v.support += candidate.Probability
				}
			}
		}
	})
	return all
}

func (all verdicts) outcomes() []score.Outcome {
	outcomes := make([]score.Outcome, len(all))
	for i, v := range all {
		outcomes[i] = v.Outcome
	}
	return outcomes
}

func (all verdicts) score() Score {
	tally := score.Sum(all.outcomes())
	return Score{tally.Right, tally.Passed, tally.Misread}
}

// noWorseThan compares the digits too, since learning which marks the labels leave out can hide a loss there.
func (all verdicts) noWorseThan(others verdicts) bool {
	a, b := score.Sum(all.outcomes()), score.Sum(others.outcomes())
	return a.Right >= b.Right && a.DigitsRight >= b.DigitsRight
}

// contradicted returns the verdicts that give their label next to no chance, the surest first.
func (all verdicts) contradicted() verdicts {
	const noChance = 0.02
	habit := max(len(all)/10, 2)
	all = slices.DeleteFunc(slices.Clone(all), func(v verdict) bool {
		return v.Right() || v.Outcome.Text == "" || v.support > noChance*v.probability
	})
	// Marks that many labels leave out are a habit to be learnt.
	otherDigits := slices.DeleteFunc(slices.Clone(all), verdict.DigitsRight)
	if len(all)-len(otherDigits) > habit {
		all = otherDigits
	}
	slices.SortStableFunc(all, func(a, b verdict) int { return cmp.Compare(b.probability, a.probability) })
	return all
}

func (all verdicts) doubtful() []DoubtfulLabel {
	const likely = 0.4
	doubtful := []DoubtfulLabel{}
	for _, v := range all.contradicted() {
		if v.probability > likely {
			doubtful = append(doubtful, DoubtfulLabel{v.File, v.Row, v.example.Text, v.Outcome.Text, v.Confidence})
		}
	}
	return doubtful
}

// calibrate fits confidence and threshold to a tuned model's verdicts, unless they are too few.
func calibrate(start decode.Calibration, before, after verdicts) (decode.Calibration, bool) {
	const fewest = 30
	var trials []decode.Trial
	for i, v := range after {
		// Where both models read the same other digits, and the tuned one surely, the label is the mistake.
		mistyped := !v.Right() && v.probability > 0.9 && score.Digits(v.Outcome.Text) == score.Digits(before[i].Outcome.Text)
		if v.Outcome.Text != "" && !mistyped {
			trials = append(trials, decode.Trial{Text: v.Outcome.Text, Probability: v.probability, Right: v.Right()})
		}
	}
	if len(trials) < fewest {
		start.Offset-- // a network is surer after tuning on few pictures than it has a right to be
		return start, false
	}
	fitted := start.Fit(trials)
	fitted.Threshold = fitted.ThresholdFor(trials, 0.008)
	return fitted, true
}
