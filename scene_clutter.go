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

// doubtChanceShapes doubts what a busy picture may show by chance: a lone digit a little, and a ring or a stroke much.
func (s scene) doubtChanceShapes(layout locate.Layout, found []reading) {
	const mostInBarePicture = 1
	if layout.Sightings > mostInBarePicture {
		s.doubtWithoutCompany(layout, found, isLoneDigit, 0.9)
		s.doubtWithoutCompany(layout, found, isRingOrStroke, 0.6)
	}
}

// doubtWithoutCompany doubts the suspects, unless words or a convincing number of another kind are in the picture.
func (s scene) doubtWithoutCompany(layout locate.Layout, found []reading, suspect func(reading) bool, factor float64) {
	const leastWords = 3 // digit heights of text
	if slices.ContainsFunc(found, func(n reading) bool { return !suspect(n) && !isRingOrStroke(n) && s.convincing(n) }) {
		return
	}
	for i, n := range found {
		if suspect(n) && math.Abs(n.quad.Heading().Dot(layout.Heading)) < leastWords {
			found[i].doubt(factor)
		}
	}
}

func isLoneDigit(n reading) bool { return n.digits() == 1 }

func isRingOrStroke(n reading) bool {
	return n.digits() < 3 && !strings.ContainsAny(n.text(), "23456789")
}

// isClutter reports whether a reading is too unlikely to be worth reporting, even as refused.
func isClutter(n reading) bool {
	const leastShort, leastLong = 0.3, 0.02 // digits that can be expected to be right
	return n.worth() < leastLong || n.worth() < leastShort && n.digits() < 3
}
