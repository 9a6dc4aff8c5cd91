package numlens

import (
	"image"
	"math"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// view is a way of looking at a line. The zero value is the plain one.
type view struct {
	margin  float64 // added above and below, in heights
	stretch float64 // added to the width, as a share of it
	negate  bool
}

func (v view) reframe(q picture.Quad) picture.Quad {
	if v.margin == 0 {
		return q
	}
	return q.Part(0, -v.margin, 1, 1+v.margin)
}

// otherViews bring the characters of a first look nearer to the pitch that the
// network reads best. If they have that, or are too few to have one, any other width will do.
func otherViews(first []reading, q picture.Quad) [3]view {
	const bestPitch, change = 0.55, 0.2 // in heights, and the least that is worth a look
	stretch, characters, length := -change, 0, q.Width()/q.Height()
	for _, n := range first {
		characters += n.digits()
	}
	if characters > 2 {
		stretch = min(max(bestPitch*float64(characters)/(length*narrowing(length))-1, -0.25), 0.5)
		if math.Abs(stretch) < change {
			stretch = change
		}
	}
	return [...]view{{margin: -0.03, stretch: stretch}, {margin: 0.07, stretch: stretch / 2}, {stretch: stretch / 2, negate: true}}
}

// scrutinise looks again at an unsure line, and averages what the looks show.
func (r *Reader) scrutinise(w *workspace, img image.Image, q picture.Quad, first []reading) []reading {
	const longest = 200 // heights
	const lost = 0.3    // the probability below which the polarity may be wrong
	if r.sure(first) || q.Width() > longest*q.Height() {
		return first
	}
	looks, agreed := append(make([][]reading, 0, 4), first), first
	for _, v := range otherViews(first, q) {
		if r.sure(agreed) || v.negate && slices.ContainsFunc(agreed, func(n reading) bool { return n.probability() > lost }) {
			break
		}
		looks = append(looks, w.look(img, q, v))
		agreed = average(looks, q)
	}
	return agreed
}

// sure reports whether more looks would be wasted.
func (r *Reader) sure(readings []reading) bool {
	const certain = 0.85
	return len(readings) > 0 && !slices.ContainsFunc(readings, func(n reading) bool {
		choice, broken := r.choose(n.candidates)
		return broken != "" || choice.Probability < certain
	})
}

// average takes the numbers of the look that explains most digits, and mixes in what the others saw in their places.
func average(looks [][]reading, q picture.Quad) []reading {
	var best []reading
	most := 0.0
	for _, look := range looks {
		var digits float64
		for _, n := range look {
			digits += float64(n.digits()) * n.probability()
		}
		// A look that breaks one number in two finds each part easier than the whole.
		if digits /= float64(max(len(look), 1)+1) / 2; digits > most {
			best, most = look, digits
		}
	}
	averaged := slices.Clone(best)
	for i := range averaged {
		averaged[i].candidates = nil
	}
	for _, look := range looks {
		for i, n := range best {
			other := samePlace(look, n, q)
			coversNeighbour := i > 0 && other.covers(best[i-1], q) || i+1 < len(best) && other.covers(best[i+1], q)
			if !coversNeighbour { // else that one's digits would come in twice
				averaged[i].candidates = averaged[i].candidates.Mix(1, other.candidates, 1/float64(len(looks)))
			}
		}
	}
	return slices.DeleteFunc(averaged, func(n reading) bool { return len(n.candidates) == 0 })
}

// samePlace returns the reading that overlaps n most along the line q, or one without candidates if none does.
func samePlace(readings []reading, n reading, q picture.Quad) (same reading) {
	most := 0.0
	for _, other := range readings {
		if shared := n.overlap(other, q); shared > most {
			same, most = other, shared
		}
	}
	return same
}

func (n reading) covers(other reading, q picture.Quad) bool {
	return n.overlap(other, q) > 0.75*other.overlap(other, q)
}

// overlap is how far two readings run together along the line q, in a unit of its own.
func (n reading) overlap(other reading, q picture.Quad) float64 {
	direction := q[1].Sub(q[0])
	along := func(n reading, u float64) float64 {
		p := n.quad.At(u, 0.5)
		return p.X*direction.X + p.Y*direction.Y
	}
	return min(along(n, 1), along(other, 1)) - max(along(n, 0), along(other, 0))
}
