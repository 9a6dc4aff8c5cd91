package numlens

import (
	"math"
	"slices"
	"strings"

	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/picture"
)

// joinProductCodes gives a barcode's number its first and last digit, which are often printed
// smaller and too far off to belong to it. They are joined only if the check digit then agrees.
func joinProductCodes(readings []reading) []reading {
	var joined []reading
	for _, n := range readings {
		if n.digits() < 10 || n.digits() > 12 || !strings.Contains(n.text(), " ") || decode.ValidGTIN(bare(n)) {
			continue
		}
		before, after := outerDigits(n, readings)
		for _, parts := range [][]reading{slices.Concat(before, []reading{n}, after), append(before, n), append([]reading{n}, after...)} {
			if whole := concatenate(parts, n.quad); decode.ValidGTIN(bare(whole)) {
				whole.doubted = n.doubted
				joined = append(joined, whole)
				break
			}
		}
	}
	for _, whole := range joined {
		readings = slices.DeleteFunc(readings, func(n reading) bool { return liesOn(n.quad, whole.quad) })
	}
	return append(readings, joined...)
}

func bare(n reading) string { return strings.ReplaceAll(n.text(), " ", "") }

// outerDigits returns the nearest lone digit before a number and the nearest after it, where there is one.
func outerDigits(n reading, readings []reading) (before, after []reading) {
	const farthest = 3.5 // heights
	nearest := [2]float64{farthest, farthest}
	for _, other := range readings {
		offset := other.quad.At(0.5, 0.5).Sub(n.quad.At(0.5, 0.5)).Mul(1 / n.quad.Height())
		along := offset.Dot(n.quad.Heading())
		gap := math.Abs(along) - n.quad.Width()/n.quad.Height()/2
		if len(other.text()) > 1 || gap < 0 || math.Abs(offset.Dot(n.quad.Heading().Normal())) > 0.7 {
			continue
		}
		if along < 0 && gap < nearest[0] {
			before, nearest[0] = []reading{other}, gap
		} else if along > 0 && gap < nearest[1] {
			after, nearest[1] = []reading{other}, gap
		}
	}
	return before, after
}

// concatenate makes one reading of several on a line.
func concatenate(parts []reading, line picture.Quad) reading {
	var texts []string
	probability := 1.0
	for _, n := range parts {
		texts, probability = append(texts, n.text()), probability*n.probability()
	}
	return reading{
		candidates: decode.Candidates{{Text: strings.Join(texts, " "), Probability: probability}},
		quad:       stretchedOver(line, parts),
	}
}
