package numlens

import (
	"image"
	"math/rand/v2"
	"slices"

	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/picture"
)

// spliceOdds is the share of the lessons that are new lines, spliced from the examples'
// characters. The network cannot learn those by heart, and has to look at each character.
const spliceOdds = 0.65

// findCuts sets e.cuts if the starting model sees as many characters in the example as its label has.
func (t *tuner) findCuts(e *example) {
	w := t.start.model.borrow()
	defer t.start.model.giveBack(w)
	w.look(e.patch, e.quad, view{})
	marked := slices.ContainsFunc(e.classes, func(class int) bool { return !decode.IsDigit(class) })
	middles := w.decoder.Places(w.columns, marked)
	if len(middles) != len(e.classes) || len(middles) < 2 {
		return
	}
	at := func(i int) float64 { return float64(middles[i]) / float64(w.columns.Len()) }
	last := len(middles) - 1
	e.cuts = []float64{max(at(0)-0.6*(at(1)-at(0)), 0)}
	for i := range last {
		e.cuts = append(e.cuts, (at(i)+at(i+1))/2)
	}
	e.cuts = append(e.cuts, min(at(last)+0.6*(at(last)-at(last-1)), 1))
}

// splice makes an example about so many pixels wide from runs of others' characters.
// It starts as a real line does, and may end as one does.
func splice(examples []*example, width int, random *rand.Rand) *example {
	var whole picture.Plane
	line, spliced := picture.NewPlane(2*width, picture.LineHeight), &example{}
	end := 0
	for end < width*85/100 {
		e := examples[random.IntN(len(examples))]
		first := random.IntN(len(e.classes))
		left := e.cuts[first]
		if end == 0 {
			first, left = 0, 0
		}
		beyond := min(first+1+random.IntN(2), len(e.classes))
		right := e.cuts[beyond]
		if beyond == len(e.classes) && end > width/2 {
			right = 1
		}
		// Normalising gives all pieces the same ground and strength. It needs their surroundings.
		side := 1 / e.length()
		from, to := max(left-side, 0), min(right+side, 1)
		whole.Reset(max(int((to-from)*float64(lineWidth(e.length()))), 1), picture.LineHeight)
		picture.Sample(&whole, e.patch, e.quad.Part(from, 0.06-0.16*random.Float64(), to, 0.94+0.16*random.Float64()))
		picture.NormaliseLine(&whole)
		pixel := func(share float64) int { return int((share - from) / (to - from) * float64(whole.Width)) }
		start := min(pixel(left), whole.Width-1)
		count := max(pixel(right)-start, 1)
		if end+count > line.Width {
			break
		}
		for y := range line.Height {
			for x, ink := range whole.Row(y)[start:][:count] {
				line.Row(y)[end+x] = 0.5 - ink/6.4
			}
		}
		end, spliced.classes = end+count, append(spliced.classes, e.classes[first:beyond]...)
	}
	end = max(end, 1)
	spliced.patch = line.Image().SubImage(image.Rect(0, 0, end, line.Height)).(*image.Gray)
	spliced.quad = picture.Rect(spliced.patch.Rect)
	return spliced
}
