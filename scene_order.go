package numlens

import (
	"cmp"
	"slices"

	"github.com/numlens/numlens/internal/locate"
	"github.com/numlens/numlens/internal/picture"
)

// worth is the number of digits that a reading can be expected to have right, all doubts counted.
func (n reading) worth() float64 { return float64(n.digits()) * n.probability() * (1 - n.doubted) }

// distinct keeps, of the readings that lie on each other, the one that explains most.
func distinct(readings []reading) []reading {
	return locate.Distinct(readings, func(n reading) picture.Quad { return n.quad }, reading.worth)
}

// inReadingOrder sorts readings into rows from top to bottom, and each row from left to right,
// with the picture turned so that most of them stand upright.
func inReadingOrder(readings []reading) []reading {
	heading := commonHeading(readings)
	along := func(n reading) float64 { return n.quad.At(0.5, 0.5).Dot(heading) }
	down := func(n reading) float64 { return n.quad.At(0.5, 0.5).Dot(heading.Normal()) }
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(down(a), down(b)) })
	for first, end := 0, 1; first < len(readings); end++ {
		if end < len(readings) {
			a, b := readings[end-1], readings[end]
			if down(b)-down(a) < 0.4*min(a.quad.Height(), b.quad.Height()) {
				continue
			}
		}
		slices.SortStableFunc(readings[first:end], func(a, b reading) int { return cmp.Compare(along(a), along(b)) })
		first = end
	}
	return readings
}

// commonHeading returns the direction in which most digits read. Those across it have no say.
func commonHeading(readings []reading) picture.Point {
	var heading picture.Point
	for _, leastCosine := range []float64{-2, 0.7, 0.98} {
		var sum picture.Point
		for _, n := range readings {
			if own := n.quad.Heading(); own.Dot(heading) > leastCosine {
				sum = sum.Add(own.Mul(float64(n.digits()*n.digits()) * n.probability()))
			}
		}
		if sum.Length() > 0 {
			heading = sum.Unit()
		}
	}
	return heading
}
