package synth

// drawClutter draws what holds no number, though it may look as if it did.
func drawClutter(l *layout) {
	l.extent = box{0, 0, l.room, 1}
	switch l.IntN(8) {
	case 0:
		l.drawBars(box{l.between(-2, 0), l.between(-1.5, 0), l.room + l.between(0, 2), l.between(1.3, 2.5)}, l.logBetween(0.04, 0.2))
	case 1:
		l.drawScale()
	case 2:
		for range l.count(1, 4) {
			x, y, radius := l.between(0, l.room), l.between(-0.5, 1.5), l.between(1, 3)
			l.ring(boxOf(point{x, y}).grown(radius, radius), l.between(0.02, 0.15), l.between(0.4, 1))
		}
	case 3:
		for range l.count(1, 3+int(2*l.room)) {
			from := point{l.between(0, l.room), l.between(-0.3, 1.3)}
			l.stroke(from, point{from.x + l.normal(0.6), from.y + l.normal(0.2)}, l.logBetween(0.02, 0.25), l.between(0.3, 1))
		}
	case 4:
		l.setChinese()
	case 5:
		l.addBorder()
		l.addRules()
		l.addScribble()
	}
}

// drawScale draws the ticks of a ruler or dial, or a grating.
func (l *layout) drawScale() {
	step, lean, every := l.logBetween(0.15, 0.5), l.normal(0.2), pick(l.dice, []int{1, 2, 5})
	radius, short := step*l.between(0.08, 0.25), l.between(0.3, 0.8)
	for i := 0; float32(i)*step < l.area.width(); i++ {
		x, top := l.area.left+float32(i)*step, short
		if i%every == 0 {
			top = -0.6
		}
		l.stroke(point{x, 1.6}, point{x + lean*(1.6-top), top}, radius, 1)
	}
}

func (l *layout) setChinese() {
	const first, count = 0x4E30, 4000 // the characters before these are as plain as a dash
	f := l.printFace(fallbackFont)
	text := make([]rune, int(l.room/1.3)+1)
	for i := range text {
		for text[i] == 0 || f.font.glyph(text[i]) == nil && l.chance(0.9) {
			text[i] = rune(first + l.IntN(count))
		}
	}
	l.set(f, string(text), lineStart)
}
