package numlens

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/locate"
)

// underBars is the digits of an EAN-13 or UPC-A barcode, perhaps without the outer ones.
var underBars = regexp.MustCompile(`^(?:(\d)[ -]+)?(\d{5} ?\d{5}|\d{6} ?\d{6})(?: (\d))?$`)

// completeProductCodes gives a barcode's number its outer digits, which are often printed
// smaller and too far off to belong to it. They are joined only if the check digit then agrees.
func (s scene) completeProductCodes(readings []reading) []reading {
	var codes []reading
	for i, n := range readings {
		parts := underBars.FindStringSubmatch(n.text())
		if parts == nil || !strings.Contains(n.text(), " ") {
			continue
		}
		code, ok := productCode(n, readings)
		if !ok {
			wide := s.glance(margins{0.05, 0.05, 2.6}.around(n.quad))
			for k := 0; k < len(wide) && !ok; k++ {
				code, ok = productCode(wide[k], slices.Concat(wide, readings))
			}
		}
		if ok {
			code.doubted = n.doubted
			codes = append(codes, code)
		} else if (parts[1] == "") != (parts[3] == "") && decode.CountDigits(parts[2]) == 10 {
			readings[i].doubt(0.5) // one outer digit without the other
		}
	}
	for _, code := range codes {
		readings = slices.DeleteFunc(readings, func(n reading) bool { return locate.LiesOn(n.quad, code.quad) })
	}
	return append(readings, distinct(codes)...)
}

// productCode reports whether a number, with the lone digits beside it where it lacks its own, passes as a barcode's.
func productCode(n reading, others []reading) (reading, bool) {
	parts := underBars.FindStringSubmatch(n.text())
	if parts == nil {
		return n, false
	}
	outer, probability, taken := []string{parts[1], parts[3]}, n.probability(), []reading{}
	if decode.CountDigits(parts[2]) == 12 {
		outer = outer[:1] // after an EAN-13 comes only a > that marks the margin
	}
	for end := range outer {
		if digit, ok := loneDigit(n, others, float64(2*end-1)); ok && outer[end] == "" {
			outer[end], probability, taken = digit.text(), probability*digit.probability(), append(taken, digit)
		}
	}
	text := strings.Join(slices.Insert(outer, 1, parts[2]), " ")
	const passesByChance = 0.1
	probability /= probability + passesByChance*(1-probability)
	code := reading{candidates: decode.Candidates{{Text: text, Probability: probability}}, quad: stretchedOver(n.quad, taken)}
	return code, strings.TrimSpace(text) == text && decode.ValidGTIN(strings.ReplaceAll(text, " ", ""))
}

// loneDigit returns the nearest lone digit before a number, if way is -1, or after it, if way is 1.
func loneDigit(n reading, readings []reading, way float64) (digit reading, ok bool) {
	nearest := 3.0 // heights
	for _, other := range readings {
		offset := other.quad.At(0.5, 0.5).Sub(n.quad.At(0.5, 0.5)).Mul(1 / n.quad.Height())
		gap := way*offset.Dot(n.quad.Heading()) - n.quad.Width()/n.quad.Height()/2
		if len(other.text()) == 1 && gap > 0 && gap < nearest && math.Abs(offset.Dot(n.quad.Heading().Normal())) < 0.7 {
			digit, ok, nearest = other, true, gap
		}
	}
	return digit, ok
}
