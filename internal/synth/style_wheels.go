package synth

import "strings"

// counter is a row of number wheels behind a window.
type counter struct {
	*layout
	face   *printFace
	window box
	pitch  float32 // between wheels
	step   float32 // from a digit down to the next on its wheel; negative if that is above
	red    wheelLevels
}

// wheelLevels are the greys of the red wheels that show fractions.
type wheelLevels struct{ drum, digit float32 }

func drawWheels(l *layout) {
	kind := plainFont
	if l.chance(0.1) {
		kind = serifFont
	}
	c := counter{layout: l, face: l.printFace(kind), step: l.between(1.12, 1.55)}
	c.red = pick(l.dice, []wheelLevels{{0, 0.55}, {0.35, 1}, {0.8, 0}, {1, 0.3}})
	c.pitch = c.face.pitch() + l.between(0.12, 0.7)
	if l.chance(0.35) {
		c.step = -c.step
	}
	digits := digitRun(l.dice, max(int(1.3*l.room/c.pitch+0.5), 2))
	digits = digits[:min(len(digits), int((l.area.right-1)/c.pitch))]
	if zeros := l.IntN(len(digits)); l.chance(0.3) { // most counters have far to go
		digits = strings.Repeat("0", zeros) + digits[zeros:]
	}
	if ending := pick(l.dice, []string{"9", "99", "0", "00"}); l.chance(0.15) {
		digits = digits[:len(digits)-len(ending)] + ending
	}
	spare := l.between(0.08, 0.42)
	c.window = box{0, -spare, c.pitch * float32(len(digits)), 1 + spare}
	c.shadeDrums()
	redFrom := len(digits) - int(l.sometimes(0.25, 1, 3.5))
	for i, roll := range c.rolls(digits) {
		c.drawWheel(i, digits[i], roll, i >= redFrom)
	}
	c.divide(len(digits))
	l.surround(c.window, 3, pick(l.dice, []float32{1, 1, 0.7, 0.4, 0.1, -0.3}))
	if l.chance(0.55) {
		rim := l.logBetween(0.03, 0.25)
		l.surround(c.window.grown(rim, rim), 3, l.between(-0.2, 0.6))
	}
	l.extent = c.window.grown(-l.between(0, 0.1), -l.between(0, spare/2))
}

// rolls returns how far each wheel has turned past its digit, in steps. No wheel is
// quite half way, and a wheel passing between 9 and 0 carries its left neighbour with it.
func (c counter) rolls(digits string) []float32 {
	const most = 0.46
	rolls := make([]float32, len(digits))
	shared, play := c.normal(0.06)+c.sometimes(0.2, -0.2, 0.2), c.between(0, 0.06)
	turn := c.sometimes(0.65, -most, most)
	for i := len(digits) - 1; i >= 0; i-- {
		rolls[i] = clamp(turn+shared+c.normal(play), -most, most)
		if carries := turn > 0 && digits[i] == '9' || turn < 0 && digits[i] == '0'; !carries {
			turn = 0
		}
	}
	return rolls
}

// shadeDrums darkens the wheels where they curve away.
func (c counter) shadeDrums() {
	const bands = 12
	depth, brightest := c.between(0, 0.5), c.between(0.3, 0.7)
	for i := range bands {
		from, to := float32(i)/bands, float32(i+1)/bands
		band := box{c.window.left, mix(c.window.top, c.window.bottom, from), c.window.right, mix(c.window.top, c.window.bottom, to) + 0.05}
		c.fill(band, 2.5*depth*(from-brightest)*(from-brightest))
	}
}

func (c counter) drawWheel(index int, digit byte, roll float32, red bool) {
	left := float32(index) * c.pitch
	cell := box{left, c.window.top, left + c.pitch, c.window.bottom}
	if red {
		c.fill(cell, c.red.drum)
		c.face.level = c.red.digit
	}
	for turn := -1; turn <= 1; turn++ {
		shown := '0' + (rune(digit-'0')+rune(turn)+10)%10
		c.face.draw(&c.canvas, shown, spot{point{left, (float32(turn) - roll) * c.step}, 1, c.pitch})
	}
	c.record(rune(digit), cell.grown((c.face.pitch()-c.pitch)/2, 0))
}

// divide draws the gaps between wheels, and the notches that drive them.
func (c counter) divide(wheels int) {
	half := min(c.logBetween(0.012, 0.2), (c.pitch-c.face.pitch())/2+0.02)
	level, notch := pick(c.dice, []float32{1, 1, 0.7, 0.4, -0.3}), c.sometimes(0.5, 0.08, 0.18)*c.sign()
	for i := range wheels + 1 {
		x := float32(i)*c.pitch + c.normal(0.015)
		c.fill(box{x - half, c.window.top, x + half, c.window.bottom}, level*c.between(0.6, 1))
		for y := c.window.top - c.between(0, 0.5); notch != 0 && y < c.window.bottom; y += c.between(0.4, 0.7) {
			c.stroke(point{x + notch, y}, point{x + notch + c.normal(0.02), y + c.between(0.08, 0.3)}, c.between(0.015, 0.045), c.between(0.2, 1))
		}
	}
}
