package numlens

import (
	"math"
	"slices"
	"strings"

	"github.com/numlens/numlens/internal/locate"
)

// plausibility is the chance that a reading is of digits at all. Many a stroke
// and ring reads as a 1 or a 0, so the fewer the digits, the more the detector's view counts.
func plausibility(line locate.Line, n reading) float64 {
	looks := min(line.PromiseOf(n.quad)/0.7, 1)
	return 1 - (1-looks)*math.Pow(0.4, float64(n.digits()-1))
}

// doubtRingsAndStrokes doubts each lone 0 or 1 in a busy picture, unless words or other numbers keep it company.
func (s scene) doubtRingsAndStrokes(layout locate.Layout, found []reading) {
	const mostInBarePicture, leastWords = 1, 3 // sightings; digit heights of text
	if layout.Sightings <= mostInBarePicture || slices.ContainsFunc(found, func(n reading) bool { return !isRingOrStroke(n) && s.convincing(n) }) {
		return
	}
	for i, n := range found {
		if isRingOrStroke(n) && math.Abs(n.quad.Heading().Dot(layout.Heading)) < leastWords {
			found[i].doubt(0.5)
		}
	}
}

func isRingOrStroke(n reading) bool {
	return n.digits() < 3 && !strings.ContainsAny(n.text(), "23456789")
}

// isClutter reports whether a reading is too unlikely to be worth reporting, even as refused.
func isClutter(n reading) bool {
	const leastShort, leastLong = 0.3, 0.02 // digits that can be expected to be right
	return n.worth() < leastLong || n.worth() < leastShort && n.digits() < 3
}
