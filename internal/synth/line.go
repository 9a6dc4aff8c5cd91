package synth

import (
	"math/rand/v2"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

const (
	cleanOdds      = 0.1
	upsideDownOdds = 0.06 // of the lines that show which way is up
)

// Line returns a grey picture of one line, picture.LineHeight high and at least
// 16 pixels wide, and its text in decode.Alphabet. A line that is upside down
// counts as a word, and one that holds no text has none.
func (s *Synthesiser) Line(rng *rand.Rand, width int) (*picture.Plane, string) {
	d := dice{rng}
	st := pickWeighted(d, styles)
	for width < st.minWidth {
		st = pickWeighted(d, styles)
	}
	for {
		c := planCrop(d, st, width)
		l := s.newLayout(d, c.room(), max(1.15*c.digitHeight(), 20))
		if st.draw(l); l.extent.empty() {
			continue
		}
		view, ok := c.fit(d, l)
		if !ok {
			continue
		}
		line, text := c.take(d, l, view), label(l.text())
		if showsWayUp(text, st.telling) && d.chance(upsideDownOdds) {
			slices.Reverse(line.Pix)
			text = letterLabel
		}
		st.finish(d, line, c.digitHeight()/l.extent.height())
		return line, text
	}
}

// finish turns ink into a photograph of it.
func (st *style) finish(d dice, p *picture.Plane, digitHeight float32) {
	e := exposure{harshness: d.Float32(), contrast: d.between(0.25, 0.85), digitHeight: digitHeight}
	if d.chance(cleanOdds) {
		e.lay(d, p)
		store(p, 0)
		return
	}
	body := inkBody(p)
	e.harshness *= body
	if d.chance(st.worn * body) {
		wear(d, p)
		e.harshness *= 0.8
	}
	if d.chance(st.raised) {
		relief(d, p)
		e.harshness *= 0.7
	}
	if d.chance(st.patterned) {
		strength, showsThrough := body*d.between(0.08, 0.55), d.Float32()
		for i, v := range ground(d, p.Width, p.Height).Pix {
			p.Pix[i] += strength * v * mix(1-clamp(p.Pix[i], 0, 1), 1, showsThrough)
		}
		e.harshness *= 1 - strength/2
	}
	faint := d.chance(st.faint)
	if faint {
		e.contrast = d.logBetween(0.03, 0.2) / body
		for i, n := range noiseField(d, p.Width, p.Height, d.logBetween(20, 100), d.logBetween(20, 80)).Pix {
			p.Pix[i] *= clamp(1+0.35*n, 0.3, 1.5)
		}
	}
	e.lay(d, p)
	if d.chance(0.6) {
		shadeUnevenly(d, p, d.between(0, min(0.28, 1.5*body*e.contrast)))
	}
	if faint && d.chance(0.5) {
		addDirt(d, p, body*e.contrast*d.between(0.1, 0.55))
	}
	if faint && d.chance(0.6) {
		addReflections(d, p, body*e.contrast*d.between(0.1, 0.7))
	}
	if d.chance(0.06) || faint && d.chance(0.4) {
		addGlare(d, p, d.between(0.3, 1)*min(5*e.contrast, 0.85))
	}
	photograph(d, p, e)
}

// inkBody is 1 for solid strokes and less for hairlines and sparse dots, which bear less abuse.
func inkBody(ink *picture.Plane) float32 {
	const solid = 0.6
	var sum, squares float32
	for y := 1; y < ink.Height; y += 2 {
		upper, lower := ink.Row(y-1), ink.Row(y)
		for x := 2; x < len(upper); x += 3 {
			v := (upper[x-2] + upper[x-1] + upper[x] + lower[x-2] + lower[x-1] + lower[x]) / 6
			sum, squares = sum+abs(v), squares+v*v
		}
	}
	return clamp((squares+solid)/(sum+1)/solid, 0.35, 1)
}

// lay turns levels of ink into greys, dark on light or light on dark.
func (e exposure) lay(d dice, p *picture.Plane) {
	spare := 1 - e.contrast
	dark := spare * d.between(0.1, 0.9)
	paper, ink := dark+e.contrast, dark
	if d.chance(0.35) {
		paper, ink = ink, paper
	}
	for i, v := range p.Pix {
		p.Pix[i] = mix(paper, ink, v)
	}
}
