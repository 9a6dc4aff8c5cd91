package synth

// hand is one writer with one pen.
type hand struct {
	dice
	form      func(digit int) shape // gives the writer's way of making a digit
	habits    [10]shape             // the last form of each digit
	letters   *font
	slant     float32
	breadth   float32 // of the digits, against their forms'
	zeroSize  float32
	tremor    float32 // how much digits differ in shape, size and place
	joins     float32 // the odds that the pen stays down between digits
	shrinking float32 // of the digits along the line
	radius    float32
	pressure  float32 // how much the pen's width and darkness vary

	drift     float32 // of the baseline
	exit      point   // where the pen left the last digit
	lastDigit rune
}

var handMarks = map[rune][]shape{
	'.': {{{{0.08, 0.92}, {0.11, 0.95}}}, {{{0.06, 0.86}, {0.12, 0.9}, {0.08, 0.93}}}, {{{0.15, 0.96}, {0.16, 0.96}}}},
	',': {{{{0.16, 0.88}, {0.13, 1.05}, {0.02, 1.22}}}, {{{0.12, 0.9}, {0.05, 1.25}}}},
	'-': {{{{0.05, 0.55}, {0.5, 0.52}}}, {{{0.05, 0.65}, {0.5, 0.63}, {0.9, 0.58}}}},
	':': {{{{0.1, 0.3}, {0.12, 0.33}}, {{0.1, 0.8}, {0.12, 0.83}}}},
	'/': {{{{0.65, -0.25}, {0, 1.3}}}},
	'~': {{{{0.1, 0.05}, {0.5, 0}}}, {{{0.2, -0.05}, {0.1, 0.2}}}, {{{0.1, 0.7}, {0.3, 0.5}, {0.25, 0.75}, {0.45, 0.55}, {0.45, 0.72}, {0.9, 0.5}}}, {{{0.1, 0.95}, {0.7, 0.92}}}},
	'=': {{{{0.1, 0.35}, {0.55, 0.32}}, {{0.1, 0.6}, {0.6, 0.58}}}, {{{0.1, 0.1}, {0.5, 0.05}}, {{0.15, 0.3}, {0.5, 0.27}}}, {{{0.1, 0.4}, {0.5, 0.35}, {0.15, 0.62}, {0.7, 0.55}}}},
}

func (l *layout) newHand() *hand {
	h := &hand{
		dice:     l.dice,
		letters:  l.fonts.pick(l.dice, scriptFont),
		slant:    l.normal(0.13) + l.sometimes(0.5, 0, 0.5),
		breadth:  l.logBetween(0.75, 1.5),
		zeroSize: 1 - l.sometimes(0.45, 0, 0.48),
		tremor:   l.between(0.3, 1.5),
		joins:    l.sometimes(0.33, 0.2, 0.9),
		radius:   l.logBetween(0.024, 0.08) + l.sometimes(0.05, 0, 0.04),
		pressure: l.between(0, 0.35),
	}
	switch source := l.Float32(); {
	case source < 0.04:
		h.form = func(digit int) shape { return h.letter(rune('0' + digit)) }
	case source < 0.45 || len(l.collections) == 0:
		h.form = func(digit int) shape { return pick(h.dice, allographs()[digit]).shaken(h.dice, 0.04).curved() }
	default:
		h.slant *= 0.7 // the examples have a slant of their own
		writer := pick(l.dice, pickWeighted(l.dice, l.collections))
		h.form = func(digit int) shape { return pick(h.dice, writer[digit])() }
	}
	return h
}

func (h *hand) pitch() float32 { return 0.62 * h.breadth }

func (h *hand) letter(r rune) shape {
	if g := h.letters.glyph(r); g != nil {
		return g.strokes()
	}
	return nil
}

func (h *hand) shapeOf(r rune) shape {
	if forms, ok := handMarks[r]; ok {
		lift := h.sometimes(0.5, 0, 0.15)
		return pick(h.dice, forms).shaken(h.dice, 0.015).moved(func(p point) point { return point{p.x, p.y - lift} })
	}
	if !isDigit(r) {
		return h.letter(r)
	}
	if h.habits[r-'0'] == nil || h.chance(0.5) {
		h.habits[r-'0'] = h.form(int(r - '0'))
	}
	return h.habits[r-'0']
}

func (h *hand) draw(c *canvas, r rune, at spot) float32 {
	s := h.distorted(h.shapeOf(r))
	if len(s) == 0 {
		return 0
	}
	size := at.size * (1 + h.normal(0.08*h.tremor)) * (1 - h.shrinking*at.x)
	if r == '0' {
		size *= h.zeroSize
		s = s.moved(func(p point) point { return point{p.x / sqrt(h.zeroSize), p.y} }) // small zeros are round
	}
	b := s.bounds()
	space := max(0.24-b.width(), 0) + 2*h.radius + abs(h.normal(0.05*h.tremor))
	left, taken := at.place(b.width()*size + space)
	h.drift = 0.6*h.drift + h.normal(0.045*h.tremor)
	top := at.y + h.drift + (at.size-size)*0.7
	s = s.moved(func(p point) point {
		y := top + p.y*size
		return point{left + space/2 + (p.x-b.left)*size + h.slant*(at.y+0.5-y), y}
	})
	for _, path := range s {
		h.follow(c, path)
	}
	h.join(c, r, s)
	return taken
}

// distorted bends a shape smoothly, as a hand never repeats itself.
func (h *hand) distorted(s shape) shape {
	breadth, lean, tilt := h.breadth*(1+h.normal(0.1*h.tremor)), h.normal(0.08*h.tremor), h.normal(0.1*h.tremor)
	swayX, swayY, waist := h.normal(0.03*h.tremor), h.normal(0.025*h.tremor), h.normal(0.04*h.tremor)
	phaseX, phaseY := h.Float32(), h.Float32()
	return s.moved(func(p point) point {
		return point{
			p.x*breadth + lean*p.y + swayX*wave(p.y+phaseX),
			p.y + tilt*(p.x-0.3) + swayY*wave(p.x+phaseY) + waist*wave(p.y/2),
		}
	})
}

// follow runs the pen along a path.
func (h *hand) follow(c *canvas, path []point) {
	phase, pace := h.Float32(), h.between(0.03, 0.1)
	for i := 1; i < len(path); i++ {
		lift := h.pressure * (1 + wave(phase+pace*float32(i))) / 2
		c.stroke(path[i-1], path[i], h.radius*(1.1-lift), 1-1.3*lift)
	}
}

// join may link a digit to the one before: zeros along their tops, others from where the pen left off.
func (h *hand) join(c *canvas, r rune, s shape) {
	b, last := s.bounds(), s[len(s)-1]
	entry, exit := s[0][0], last[len(last)-1]
	if r == '0' {
		entry = point{mix(b.left, b.right, 0.55), b.top + h.radius}
		exit = point{mix(b.left, b.right, 0.4), b.top + 0.15*b.height()}
	}
	reach, odds := entry.x-h.exit.x, h.joins/3
	if r == '0' && h.lastDigit == '0' {
		odds = 1.5 * h.joins
	}
	if isDigit(r) && isDigit(h.lastDigit) && reach > 0 && reach < 1.2 && abs(entry.y-h.exit.y) < 0.8 && h.chance(odds) {
		sag := h.exit.towards(entry, 0.5)
		sag.y += h.between(0, 0.1)
		c.polyline(spline([]point{h.exit, sag, entry}), h.radius*0.75, h.between(0.5, 0.9))
	}
	h.exit, h.lastDigit = exit, r
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func drawHandwriting(l *layout) {
	h := l.newHand()
	h.shrinking = l.sometimes(0.2, 0, 0.4) / max(l.room, 2)
	l.tracking = l.between(-0.18, 0.22) + l.sometimes(0.15, 0, 0.6)
	n, closer := l.capacity(h), ""
	if n > 3 && l.chance(0.24) { // amounts are closed so that nothing can be added
		n, closer = n-1, pick(l.dice, []string{".-", ".-", "-", " -", ",-", "=", "=", " =", ".=", ".", ".", "~", ".~"})
	}
	text := l.anyText(l.dice, n, 0.03, 0.03)
	if n > 3 && l.chance(0.15) {
		text = thousands(l.dice, n)
	}
	l.set(h, text+closer, lineStart)
	if l.chance(0.15) {
		l.addRules()
	}
	l.addSurroundings(h, 0.07)
}
