package numlens

import (
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// lookCloser looks again at a line that is unsure and yet promising, or whose reading and look disagree on its ends.
func (s scene) lookCloser(first side) []reading {
	line, readings := first.line, slices.DeleteFunc(slices.Clone(first.readings), func(n reading) bool { return !overlap(n.quad, first.line.Digits) })
	if s.byDigits() {
		return readings
	}
	span := line.Quad
	if _, beyond := mismatch(readings, line.Digits); beyond > slack && line.Quad.Width() > line.Digits.Width()+1 {
		// Seen in part, a word beside a number can pass for more digits.
		span = line.Digits
		switch bare := s.glance(usualMargins.around(span)); {
		case !s.sure(readings):
			readings = bare
		case explained(bare) > explained(readings): // it has cut into a letter
			span = line.Quad
		default:
			readings = average([][]reading{readings, bare}, span)
		}
	}
	if line.Promise() < worthScrutiny {
		return readings
	}
	if short, _ := mismatch(readings, line.Digits); short > slack {
		return average([][]reading{readings, s.glance(looseMargins.around(span))}, span)
	}
	w := s.model.borrow()
	defer s.model.giveBack(w)
	return s.scrutinise(w, s.img, usualMargins.around(span), readings)
}

const (
	// worthScrutiny is the promise below which a line gets no second glance.
	worthScrutiny = 0.7
	// slack is how far, in heights, a reading's ends may lie from those of what looks like digits.
	slack = 0.7
)

// looseMargins take in the digits that a line's outline may have cut.
var looseMargins = margins{0.3, 0.3, 0.9}

// mismatch returns how far, in heights, readings stop short of what looks like digits, and how far they go beyond it.
func mismatch(readings []reading, digits picture.Quad) (short, beyond float64) {
	length := digits.Width() / digits.Height()
	if len(readings) == 0 {
		return length, 0
	}
	from, _ := extent(readings[0].quad, digits)
	_, to := extent(readings[len(readings)-1].quad, digits)
	return max(from, 1-to) * length, max(-from, to-1)*length + 0.3
}

func overlap(part, line picture.Quad) bool {
	from, to := extent(part, line)
	return from < 1 && to > 0
}

// extent returns where a part starts and ends along a line, as shares of the line's length.
func extent(part, line picture.Quad) (from, to float64) {
	start, step := line.At(0, 0.5), line.Heading().Mul(1/line.Width())
	return part.At(0, 0.5).Sub(start).Dot(step), part.At(1, 0.5).Sub(start).Dot(step)
}

// stretchedOver lengthens a line so that it holds some readings.
func stretchedOver(line picture.Quad, readings []reading) picture.Quad {
	left, right := 0.0, 1.0
	for _, n := range readings {
		from, to := extent(n.quad, line)
		left, right = min(left, from), max(right, to)
	}
	return line.Part(left, 0, right, 1)
}
