package numlens

import (
	"image"
	"math"

	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/picture"
)

// reading is a number as the network saw it, before pattern, check and threshold.
type reading struct {
	candidates decode.Candidates // at least one
	quad       picture.Quad
	doubted    float64 // the share of its confidence that is taken off
}

func (n reading) text() string         { return n.candidates[0].Text }
func (n reading) digits() int          { return decode.CountDigits(n.text()) }
func (n reading) probability() float64 { return n.candidates[0].Probability }

// doubt scales the confidence by a factor, for a cause that the network cannot see.
func (n *reading) doubt(factor float64) { n.doubted = 1 - (1-n.doubted)*factor }

// judge chooses a reading's text by the pattern and the check, and accepts or refuses it.
func (r *Reader) judge(n reading, bounds image.Rectangle) Number {
	choice, reason := r.choose(n.candidates)
	confidence := r.model.calibration.Confidence(choice) * (1 - n.doubted)
	confidence = math.Floor(confidence*1e4) / 1e4 // more places would claim too much
	if reason == "" && confidence < r.threshold() {
		reason = ReasonUnsure
	}
	return Number{choice.Text, confidence, reason == "", reason, boxOf(n.quad, bounds)}
}

func (r *Reader) judgeAll(readings []reading, bounds image.Rectangle) []Number {
	numbers := make([]Number, len(readings))
	for i, n := range readings {
		numbers[i] = r.judge(n, bounds)
	}
	return numbers
}

// choose returns the likeliest candidate that keeps the rules, or else the likeliest and the rule that it breaks.
func (r *Reader) choose(candidates decode.Candidates) (decode.Candidate, Reason) {
	if r.pattern == nil && r.check == nil {
		return candidates[0], ""
	}
	matches := func(text string) bool { return r.pattern == nil || r.pattern.MatchString(text) }
	if choice, ok := candidates.Choose(func(text string) bool { return matches(text) && (r.check == nil || r.check(text)) }); ok {
		return choice, ""
	}
	if _, ok := candidates.Choose(matches); ok {
		return candidates[0], ReasonCheck
	}
	return candidates[0], ReasonPattern
}

func (r *Reader) threshold() float64 {
	if r.minConfidence != nil {
		return *r.minConfidence
	}
	return r.model.calibration.Threshold
}
