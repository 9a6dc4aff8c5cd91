package synth

// addSurroundings draws what a crop catches around a line, each thing at these odds.
func (l *layout) addSurroundings(f face, odds float32) {
	if l.extent.empty() {
		return
	}
	if l.chance(odds) {
		l.addNeighbourLines(f)
	}
	if l.chance(odds * 0.7) {
		l.addCutCharacter(f)
	}
	if l.chance(odds) {
		l.addBorder()
	}
	if l.chance(odds * 0.7) {
		l.addRules()
	}
	if l.chance(odds * 0.3) {
		l.addSmallPrint()
	}
	if l.chance(odds * 0.5) {
		l.addScribble()
	}
}

func (l *layout) addNeighbourLines(f face) {
	const mostShown = 0.55
	gap, sides := l.between(0.08, 0.45), l.count(1, 3)
	line := func(top float32) {
		text := l.anyText(l.dice, l.count(1, l.capacity(f)+2), 0.3, 0.2)
		l.aside(f, text, spot{point: point{l.between(-1.2, 0.8), top}, size: 1})
	}
	if sides&1 != 0 {
		line(l.extent.top - gap - 1)
		l.limit.top = l.extent.top - gap - mostShown
	}
	if sides&2 != 0 {
		line(l.extent.bottom + gap)
		l.limit.bottom = l.extent.bottom + gap + mostShown
	}
}

// addCutCharacter puts a character at one end, of which a crop may show only an edge.
func (l *layout) addCutCharacter(f face) {
	r, gap := pick(l.dice, []rune("023568ACEGKRSXeacs")), l.tracking+l.between(0.05, 0.4)
	at, shown := spot{size: 1, cell: f.pitch()}, 0.36*f.pitch()
	if l.chance(0.5) {
		at.x = l.extent.right + gap
		l.limit.right = at.x + shown
	} else {
		at.x = l.extent.left - gap - at.cell
		l.limit.left = at.x + at.cell - shown
	}
	f.draw(&l.canvas, r, at)
}

// addBorder draws the rim of a plate, label or window, or the oval of a plaque.
func (l *layout) addBorder() {
	level := l.between(0.3, 1.2)
	if l.chance(0.15) {
		l.ring(l.extent.grown(0.2*l.extent.width()+l.between(0.1, 0.5), l.between(0.3, 0.6)), l.between(0.02, 0.07), level)
		return
	}
	e := l.extent
	inner := box{e.left - l.logBetween(0.1, 1.5), e.top - l.logBetween(0.06, 0.8), e.right + l.logBetween(0.1, 1.5), e.bottom + l.logBetween(0.06, 0.8)}
	if l.chance(0.5) {
		l.surround(inner, l.between(0.03, 0.15), level)
	} else {
		l.surround(inner, 3, level*pick(l.dice, []float32{1, 1, -0.6}))
	}
}

// addRules draws the lines of a form or of ruled paper.
func (l *layout) addRules() {
	half, level := l.between(0.012, 0.04), l.between(0.3, 1)
	rule := func(y float32) {
		for x := l.area.left; x < l.area.right; x += 2 {
			l.stroke(point{x, y}, point{x + 2, y}, half, level)
		}
	}
	switch y := l.extent.bottom + l.between(-0.12, 0.3); {
	case l.chance(0.15):
		for x, step := l.area.left, l.between(0.15, 0.4); x < l.area.right; x += step {
			l.stroke(point{x, y + 0.15}, point{x + step/3, y + 0.15}, half, level)
		}
	case l.chance(0.25):
		rule(l.extent.top - l.between(0.05, 0.4))
		fallthrough
	default:
		rule(y)
	}
}

var units = []string{"kWh", "kW h", "kW", "m3", "MAX", "V", "°C", "kg", "AM", "Hz"}

// addSmallPrint draws a unit or caption, too small to belong to the line.
func (l *layout) addSmallPrint() {
	f, size := l.plainPrint(), l.between(0.2, 0.48)
	text := pick(l.dice, []string{pick(l.dice, units), l.word(l.dice, l.count(2, 6))})
	at := point{l.extent.right + l.between(0.08, 0.4), l.between(-0.1, 1.1-size)}
	if l.chance(0.5) {
		at = point{l.between(-0.5, l.extent.right), pick(l.dice, []float32{l.extent.top - size - 0.08, l.extent.bottom + 0.08})}
	}
	for _, r := range text {
		at.x += f.draw(&l.canvas, r, spot{point: at, size: size})
	}
}

// addScribble draws a scratch, a crack or a stray pen stroke, thinner and longer than the digits' strokes.
func (l *layout) addScribble() {
	x, drift := l.between(-0.5, l.extent.right+0.5), l.normal(1.2)
	controls := []point{{x - drift, -1}, {x + l.normal(0.3), l.between(0, 1)}, {x + drift, 2}}
	l.polyline(spline(controls), l.between(0.008, 0.03), l.between(0.3, 0.9))
}
