package synth

// printFace is a font as printed, painted, cast, stamped or shown on a screen.
type printFace struct {
	dice
	font, fallback *font
	impression
	jitter  float32 // of each character's place and size
	uneven  float32 // how much of a character's ink may be missing
	stencil float32 // half the width of the bridges
}

var printKinds = []weighted[fontKind]{{50, plainFont}, {25, serifFont}, {19, displayFont}, {6, scriptFont}}

func (l *layout) printFace(kind fontKind) *printFace {
	f := &printFace{dice: l.dice, font: l.fonts.pick(l.dice, kind), fallback: l.fonts.pick(l.dice, fallbackFont)}
	stem := f.font.glyph('0').stem
	f.level = 1
	f.weight = max(l.sometimes(0.5, -0.3*stem, clamp(0.15-stem, 0, 0.055)), 0.025-stem)
	return f
}

func (l *layout) plainPrint() *printFace { return l.printFace(plainFont) }

func (f *printFace) pitch() float32 { return f.font.glyph('0').advance + 1.5*f.weight }

func (f *printFace) draw(c *canvas, r rune, at spot) float32 {
	if r == '-' && f.chance(0.3) {
		r = pick(f.dice, []rune("−–"))
	}
	g := f.font.glyph(r)
	if g == nil {
		if g = f.fallback.glyph(r); g == nil {
			return 0
		}
	}
	size, how := at.size*(1+f.normal(f.jitter/2)), f.impression
	how.level *= 1 - f.between(0, f.uneven)
	if r == '.' && f.chance(0.1) { // the smallest mark is the first to fade
		how.level *= f.between(0.12, 0.6)
	}
	left, taken := at.place((g.advance + 1.5*f.weight) * size)
	top := at.y + f.normal(f.jitter)
	c.stamp(g, point{left, top}, size, how)
	if f.stencil > 0 && g.bounds.width() > 0.5 {
		middle := left + size*(g.bounds.left+g.bounds.right)/2
		c.fill(box{middle - f.stencil, top + size*g.bounds.top - f.weight, middle + f.stencil, top + size*g.bounds.bottom + f.weight}, 0)
	}
	return taken
}

func drawPrint(l *layout) {
	f := l.printFace(pickWeighted(l.dice, printKinds))
	f.jitter, f.uneven, f.stencil = l.sometimes(0.15, 0, 0.06), l.sometimes(0.12, 0, 0.6), l.sometimes(0.04, 0.02, 0.05)
	if l.chance(0.035) {
		f.weight, f.outline = 0.045, l.between(0.035, 0.06)
	}
	l.tracking = l.between(-0.05, 0.08) + l.sometimes(0.3, 0, 0.5)
	text := l.anyText(l.dice, l.capacity(f), 0.2, 0.24)
	if label(text) == text && l.chance(0.12) {
		l.cell = f.pitch() // as a till prints, with a whole cell for a point
	}
	l.set(f, text, lineStart)
	if l.chance(0.015) { // the split of a flap display
		l.fill(box{l.area.left, 0.48, l.area.right, l.between(0.51, 0.56)}, l.between(-0.3, 0.3))
	}
	l.addSurroundings(f, 0.15)
}
