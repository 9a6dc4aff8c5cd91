package synth

import "strings"

// litSegments names each character's segments, a to f clockwise from the top and g in the middle.
var litSegments = map[rune]string{
	'0': "abcdef", '1': "bc", '2': "abdeg", '3': "abcdg", '4': "bcfg", '5': "acdfg", '6': "acdefg", '7': "abc",
	'8': "abcdefg", '9': "abcdfg", '-': "g",
	'A': "abcefg", 'C': "adef", 'E': "adefg", 'F': "aefg", 'H': "bcefg", 'L': "def", 'P': "abefg", 'r': "eg", 'n': "ceg", 't': "defg",
}

// otherSegments are the forms that some makers prefer.
var otherSegments = map[rune]string{'6': "cdefg", '7': "abcf", '9': "abcfg"}

// segmentEnds places a to g in a cell of size 1.
var segmentEnds = [7][2]point{
	{{0, 0}, {1, 0}}, {{1, 0}, {1, 0.5}}, {{1, 0.5}, {1, 1}}, {{0, 1}, {1, 1}}, {{0, 0.5}, {0, 1}}, {{0, 0}, {0, 0.5}}, {{0, 0.5}, {1, 0.5}},
}

// segmentFace is a seven-segment display, or print that imitates one.
type segmentFace struct {
	dice
	width, spacing float32
	half           point   // of the thickness of upright (x) and level (y) segments
	gap            float32 // between the ends of segments
	slant          float32
	round          bool    // ends are round, not pointed
	variants       string  // the characters that take their other form
	oneShift       float32 // moves a 1 from the right of its cell towards the left
	narrowOne      bool    // a 1 takes only its own width
	pointCell      float32 // the width that a decimal point adds
	ghost          float32 // the level of unlit segments
	uneven, jitter float32
}

func (l *layout) segmentFace() *segmentFace {
	half := l.logBetween(0.028, 0.085)
	f := &segmentFace{
		dice:      l.dice,
		width:     l.between(0.36, 0.56) + half,
		spacing:   l.between(0.08, 0.36),
		half:      point{half * l.between(0.85, 1.15), half},
		gap:       l.between(-0.05, 0.03),
		slant:     l.sometimes(0.55, 0.03, 0.24),
		round:     l.chance(0.3),
		pointCell: l.sometimes(0.5, 0, 0.25),
		uneven:    l.sometimes(0.3, 0, 0.45),
	}
	for _, r := range "679" {
		if l.chance(0.2) {
			f.variants += string(r)
		}
	}
	return f
}

func (f *segmentFace) pitch() float32 { return f.width + f.spacing }

func (f *segmentFace) draw(c *canvas, r rune, at spot) float32 {
	switch r {
	case '.', ',':
		f.dot(c, at, point{(f.pointCell - f.spacing) / 2, 1 - f.half.y}, r == ',')
		return f.pointCell * at.size
	case ':':
		f.dot(c, at, point{0.15 - f.spacing/2, 0.3}, false)
		f.dot(c, at, point{0.15 - f.spacing/2, 0.72}, false)
		return 0.3 * at.size
	}
	lit, ok := litSegments[r]
	if !ok {
		return 0
	}
	if strings.ContainsRune(f.variants, r) {
		lit = otherSegments[r]
	}
	taken := f.pitch()
	if r == '1' && f.narrowOne {
		taken = 2*f.half.x + f.spacing + 0.1
		at.x -= (f.pitch() - taken) * at.size
	} else if r == '1' {
		at.x -= f.oneShift * (f.width - 2*f.half.x) * at.size
	}
	f.light(c, lit, at)
	return taken * at.size
}

// light draws a cell with these segments lit.
func (f *segmentFace) light(c *canvas, lit string, at spot) {
	for i, ends := range segmentEnds {
		level := f.ghost
		if strings.ContainsRune(lit, rune('a'+i)) {
			level = 1 - f.between(0, f.uneven)
		}
		if level == 0 {
			continue
		}
		var p [2]point
		for j, end := range ends {
			p[j] = f.slanted(at, point{
				mix(f.half.x, f.width-f.half.x, end.x) + f.normal(f.jitter),
				mix(f.half.y, 1-f.half.y, end.y) + f.normal(f.jitter),
			})
		}
		half := f.half.y
		if ends[0].x == ends[1].x {
			half = f.half.x
		}
		f.segment(c, p[0], p[1], half*at.size, level)
	}
}

func (f *segmentFace) slanted(at spot, p point) point {
	return point{at.x + (p.x+f.slant*(0.5-p.y))*at.size, at.y + p.y*at.size}
}

func (f *segmentFace) dot(c *canvas, at spot, p point, tail bool) {
	centre, radius := f.slanted(at, p), max(f.half.y, 0.045)*at.size
	c.stroke(centre, centre, radius*1.1, 1)
	if tail {
		c.stroke(centre, point{centre.x - 0.07, centre.y + 0.22}, radius*0.7, 1)
	}
}

// segment draws a bar between two corners of a cell.
func (f *segmentFace) segment(c *canvas, a, b point, half, level float32) {
	length := sqrt((b.x-a.x)*(b.x-a.x) + (b.y-a.y)*(b.y-a.y))
	if f.round {
		inset := clamp((half+f.gap)/length, 0, 0.42)
		c.stroke(a.towards(b, inset), b.towards(a, inset), half, level)
		return
	}
	left, top, right, bottom := c.touch(boxOf(a, b).grown(half, half))
	middle, way := c.pixel(a.towards(b, 0.5)), point{(b.x - a.x) / length, (b.y - a.y) / length}
	tip, side := (length/2-f.gap)*c.scale, half*c.scale
	for y := top; y < bottom; y++ {
		row, dy := c.ink.Row(y), float32(y)+0.5-middle.y
		for x := left; x < right; x++ {
			dx := float32(x) + 0.5 - middle.x
			along, across := abs(dx*way.x+dy*way.y), abs(dx*way.y-dy*way.x)
			row[x] = max(row[x], level*clamp(0.5+min(side-across, 0.7*(tip-along-across)), 0, 1))
		}
	}
}

// meterReading has leading zeros.
func meterReading(d dice, n int) string {
	zeros := d.IntN(min(n, 4))
	return strings.Repeat("0", zeros) + digitRun(d, n-zeros)
}

func displayText(d dice, n int) string {
	switch kind := d.Float32(); {
	case kind < 0.25 || n < 2:
		return digitRun(d, n)
	case kind < 0.42:
		return meterReading(d, n)
	case kind < 0.52:
		return meterReading(d, n-1) + "." + digitRun(d, 1)
	case kind < 0.8:
		return decimal(d, n)
	case kind < 0.86:
		return "-" + decimal(d, n-1)
	case kind < 0.92:
		return groups(d, n+1, pick(d, []string{":", ":", ":", "-"}))
	case kind < 0.95:
		return spacedGroups(d, n)
	case kind < 0.98:
		return decimal(d, n-1) + pick(d, []string{"C", "F", "A", "H", "P", "L"})
	}
	return pick(d, []string{"Err", "HELP", "CAL", "FEEt", "EnF", "PAn"})
}

// drawDisplay draws an LCD or LED display.
func drawDisplay(l *layout) {
	if l.chance(0.12) {
		f := l.printFace(segmentFont)
		f.weight = 0
		l.set(f, digitRun(l.dice, l.capacity(f)), lineStart)
	} else {
		l.setSegments()
	}
	for range l.IntN(3) {
		l.addSmallPrint()
	}
	if l.chance(0.18) && l.room > 2 {
		l.addIndicators()
	}
	if l.chance(0.3) { // room for a unit, or unused places
		l.extent.right += l.between(0, min(1.2, l.room/4))
	}
	if l.chance(0.5) {
		l.addBezel()
	} else if l.chance(0.1) {
		l.addBorder()
	}
	if l.chance(0.08) {
		l.addScribble()
	}
}

// addIndicators draws a stack of small letters and icons before the digits.
func (l *layout) addIndicators() {
	f, size := l.plainPrint(), l.between(0.22, 0.42)
	l.extent.left -= size + l.between(0.15, 0.7)
	for y := l.between(-0.3, 0.2); y < 1; y += size * l.between(1.2, 2) {
		if f.level = 1; l.chance(0.3) {
			l.fill(box{l.extent.left, y, l.extent.left + size, y + size}.grown(0.05, 0.05), 1)
			f.level = 0
		}
		f.draw(&l.canvas, 'A'+l.Int32N(26), spot{point: point{l.extent.left, y}, size: size})
	}
}

// addBezel draws a display's case, which often stands out far more than faint digits do.
func (l *layout) addBezel() {
	e := l.extent
	window := box{e.left - l.logBetween(0.1, 1.5), e.top - l.logBetween(0.06, 0.5), e.right + l.logBetween(0.1, 1.5), e.bottom + l.logBetween(0.06, 0.5)}
	level := l.logBetween(0.4, 3)
	l.surround(window, 3, level*pick(l.dice, []float32{1, 1, -1}))
	if rim := l.sometimes(0.5, 0.05, 0.2); rim > 0 {
		l.surround(window.grown(rim, rim), 3, l.between(-level, level))
	}
}

func (l *layout) setSegments() {
	f := l.segmentFace()
	f.ghost = l.sometimes(0.22, 0.03, 0.25) * (1 - f.uneven)
	n, at := l.capacity(f), lineStart
	for ; f.ghost > 0 && n > 1 && l.chance(0.35); n-- {
		f.light(&l.canvas, "", at)
		l.extent = l.extent.union(l.touched)
		at.x += f.pitch()
	}
	if n < 3 || l.chance(0.66) {
		l.set(f, displayText(l.dice, n), at)
		return
	}
	decimals := pick(l.dice, []int{1, 1, 1, 2})
	at = l.set(f, meterReading(l.dice, n-decimals)+pick(l.dice, []string{".", ".", ""}), at)
	at.size = l.between(0.38, 0.8)
	at.y = 1 - at.size + l.sometimes(0.3, 0, 0.15)
	if at.size < 0.62 && l.chance(0.7) {
		l.aside(l.plainPrint(), pick(l.dice, units), spot{point: point{at.x - 0.05, at.y - 0.5}, size: l.between(0.25, 0.38)})
	}
	f.half = point{f.half.x * 1.25, f.half.y * 1.25}
	l.set(f, digitRun(l.dice, decimals), at)
}

// drawSilkScreen draws segment digits in ink, as in the date codes of circuit boards.
func drawSilkScreen(l *layout) {
	f := l.segmentFace()
	f.round, f.jitter, f.gap, f.slant = l.chance(0.75), l.sometimes(0.6, 0, 0.015), l.between(-0.06, 0.075), l.sometimes(0.2, 0, 0.12)
	if l.chance(0.2) { // too much ink
		f.half, f.width = point{l.between(0.09, 0.13), l.between(0.08, 0.11)}, l.between(0.58, 0.7)
	}
	f.oneShift, f.narrowOne = pick(l.dice, []float32{0, 0, 0, 0.5, 1}), l.chance(0.2)
	l.tracking = l.sometimes(0.3, 0, 0.25)
	text := []rune(digitRun(l.dice, l.capacity(f)))
	for i := range text {
		if l.chance(0.2) { // the sparse digits are the hard ones
			text[i] = pick(l.dice, []rune("17"))
		}
	}
	at := l.set(f, string(text[:len(text)/2]), lineStart)
	if len(text) > 3 && l.chance(0.3) {
		at = l.set(f, " ", at)
	}
	l.set(f, string(text[len(text)/2:]), at)
	if l.chance(0.12) {
		l.addNeighbourLines(f)
	}
	if l.chance(0.1) {
		l.addBorder()
	}
}
