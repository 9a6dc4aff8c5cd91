package numlens

import (
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// look is what was read in a quad.
type look struct {
	quad     picture.Quad
	readings []reading
}

// wideMargins show the digits that the detector missed at a line's ends, such as those beside a barcode.
var wideMargins = margins{0.27, 0.27, 3}

// otherMargins make up for a line that was located a little too small, large, high or low.
var otherMargins = []margins{{0.1, 0.1, 0.4}, {0.42, 0.42, 0.6}, {0.3, 0.1, 0.5}, {0.1, 0.3, 0.5}}

// lookCloser reads beyond the ends of a line that has digits, since a number that is cut short reads
// as surely as a whole one. While the result is unsure it tries other margins, and averages all looks.
func (s scene) lookCloser(first side) []reading {
	line := first.line
	if s.byDigits() || explained(first.readings) < 1.2 && promise(line) < 0.7 {
		return first.readings
	}
	lookAt := func(q picture.Quad) look { return look{q, s.readQuad(s.img, q, glance)} }
	looks := []look{{usualMargins.around(line.Quad), first.readings}}
	if q, ok := s.beyondEnds(first); ok {
		wide := lookAt(q)
		wide.readings = slices.DeleteFunc(wide.readings, func(n reading) bool { return !overlap(n.quad, line.Quad) })
		looks = append(looks, wide)
	}
	readings, span := agree(looks), line.Quad
	for i, m := range otherMargins {
		// A number that only the wide look saw whole needs a second opinion.
		grown := i == 0 && slices.ContainsFunc(readings, func(n reading) bool { return !shows(looks[0].quad, n.quad) })
		if !grown && (s.sure(readings) || explained(readings) < 0.6*float64(i+1)) {
			break
		}
		if i == 0 {
			span = stretchedOver(line.Quad, readings)
		}
		looks = append(looks, lookAt(m.around(span)))
		readings = agree(looks)
	}
	return readings
}

// beyondEnds returns a line with whatever ink lies near enough to continue its numbers, and whether there is any.
func (s scene) beyondEnds(first side) (picture.Quad, bool) {
	const rows, usual, reach = 12, 0.6, 1.2 // the last two in heights
	line := first.line.Quad
	strip := margins{0, 0, wideMargins.beside}.around(line)
	unit := line.Height() / strip.Width()
	plane := picture.NewPlane(int(rows/unit), rows)
	picture.Sample(plane, s.img, strip)
	left, _, right, _, _ := picture.Content(plane)
	from, to := extent(line, strip)
	start, end := from, to
	for _, n := range first.readings {
		numberFrom, numberTo := extent(n.quad, strip)
		if numberFrom < from+reach*unit && left < from-usual*unit {
			start = left
		}
		if numberTo > to-reach*unit && right > to+usual*unit {
			end = right
		}
	}
	wide := wideMargins.around(line).Part(max(start-usual*unit, 0), 0, min(end+usual*unit, 1), 1)
	return wide, start < from || end > to
}

// agree gives each reading the mean opinion of the looks that show all of it, and keeps the best in each place.
func agree(looks []look) (readings []reading) {
	for i, own := range looks {
		for _, n := range own.readings {
			n.candidates = slices.Clone(n.candidates)
			count := 1.0
			for j, other := range looks {
				if j != i && shows(other.quad, n.quad) {
					n.candidates = n.candidates.Mix(count/(count+1), samePlace(other.readings, n, own.quad).candidates, 1/(count+1))
					count++
				}
			}
			readings = append(readings, n)
		}
	}
	return distinct(readings)
}

// extent returns where a part starts and ends along a line, as shares of the line's length.
func extent(part, line picture.Quad) (from, to float64) {
	start, step := line.At(0, 0.5), line.Heading().Mul(1/line.Width())
	return part.At(0, 0.5).Sub(start).Dot(step), part.At(1, 0.5).Sub(start).Dot(step)
}

func overlap(part, line picture.Quad) bool {
	from, to := extent(part, line)
	return from < 1 && to > 0
}

// shows reports whether all of a reading lies within a line's ends, but for some of its margin.
func shows(line, part picture.Quad) bool {
	from, to := extent(part, line)
	slack := 0.1 * line.Height() / line.Width()
	return from > -slack && to < 1+slack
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
