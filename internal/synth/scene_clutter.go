package synth

import (
	"math"

	"github.com/numlens/numlens/internal/picture"
)

// Things hold no text, though they have strokes and rows as text has. Each is drawn from -1 to 1 both ways.
var things = []weighted[func(*layout)]{
	{3, drawBarsAlone}, {1, drawMatrixCode}, {3, drawDial}, {4, drawEmblem}, {3, drawRepeats}, {3, drawBoard}, {3, drawDoodle}, {1.5, drawGrid}, {2, drawHugeCharacter},
	{12, drawShape},
}

func (s *Synthesiser) thingSticker(d dice) *sticker {
	area := box{-1, -1, 1, 1}
	l := &layout{canvas: newCanvas(area, 64), dice: d, Synthesiser: s}
	pickWeighted(d, things)(l)
	return newSticker(&l.canvas, area, func(ink *picture.Plane) {
		if d.chance(0.25) {
			relief(d, ink)
		}
	})
}

func onCircle(turns, radius float32) point {
	sin, cos := math.Sincos(2 * math.Pi * float64(turns))
	return point{radius * float32(cos), radius * float32(sin)}
}

func (l *layout) anywhere() point { return point{l.between(-0.9, 0.9), l.between(-0.9, 0.9)} }

func drawBarsAlone(l *layout) {
	half := l.between(0.25, 0.9)
	l.drawBars(box{-0.95, -half, 0.95, half}, l.between(0.016, 0.04))
}

func drawMatrixCode(l *layout) {
	n := l.count(10, 29)
	side := 1.9 / float32(n)
	for i := range n * n {
		if x, y := float32(i%n)*side-0.95, float32(i/n)*side-0.95; l.chance(0.5) {
			l.fill(box{x, y, x + side, y + side}, 1)
		}
	}
}

func drawDial(l *layout) {
	for range l.count(1, 3) {
		radius := l.between(0.5, 0.9)
		l.ring(box{-radius, -radius, radius, radius}, l.logBetween(0.008, 0.06), l.between(0.4, 1))
	}
	ticks, inner, width := l.count(6, 60), l.between(0.55, 0.8), l.logBetween(0.008, 0.03)
	for i := range ticks {
		turns := float32(i) / float32(ticks)
		l.stroke(onCircle(turns, inner), onCircle(turns, 0.88), width, 1)
	}
	if f, size := l.plainPrint(), l.between(0.15, 0.28); l.chance(0.4) { // the figures of a scale are not a number to read
		for i := range 10 {
			at := onCircle(float32(i)/10, inner-size/2)
			f.draw(&l.canvas, '0'+rune(i), spot{point: point{at.x - size/3, at.y - size/2}, size: size})
		}
	}
	l.stroke(point{}, onCircle(l.Float32(), inner), l.logBetween(0.02, 0.1), l.between(0.4, 1))
	l.stroke(point{}, point{}, l.between(0, 0.35), l.between(0.4, 1))
}

// drawShape draws what is most like a 0 or a 1 without being one: a hole, a button, a slot or a scratch.
func drawShape(l *layout) {
	size, rim, inside := l.logBetween(0.15, 0.75), l.logBetween(0.02, 0.12), l.sometimes(0.5, -1, 1)
	switch l.IntN(4) {
	case 0:
		l.stroke(point{}, point{}, size, inside)
		l.ring(boxOf(point{}).grown(size, size), rim/2, 1)
	case 1:
		l.ring(boxOf(point{}).grown(size, size*l.between(0.85, 1)), rim/2, 1)
		l.stroke(point{}, point{}, l.sometimes(0.4, 0.1, 0.6)*size, 1)
	case 2:
		slot := boxOf(point{}).grown(size, size*l.logBetween(0.1, 1))
		l.fill(slot, inside)
		l.surround(slot, rim, 1)
	default:
		end := onCircle(l.Float32(), size)
		l.stroke(end, point{-end.x, -end.y}, rim/2, 1)
	}
}

// drawEmblem draws a logo, a pad, a screw or a cog.
func drawEmblem(l *layout) {
	switch l.IntN(3) {
	case 0:
		l.stroke(point{}, point{}, l.between(0.3, 0.9), 1)
	case 1:
		l.ring(box{-0.85, -0.85, 0.85, 0.85}, l.logBetween(0.02, 0.12), 1)
		l.plainPrint().draw(&l.canvas, pick(l.dice, []rune("RCEMS ")), spot{point: point{-0.4, -0.45}, size: 0.9})
		return
	}
	spokes, radius := l.count(0, 8), l.logBetween(0.04, 0.2)
	for i := range spokes {
		turns := float32(i) / float32(spokes)
		l.stroke(onCircle(turns, 0.75), onCircle(turns+float32(spokes%3)/float32(spokes), 0.25*float32(spokes%4)), radius, 1)
	}
	for range l.count(1, 4) {
		l.fill(boxOf(l.anywhere(), l.anywhere()), float32(l.IntN(2)))
	}
}

// drawRepeats draws rows of one plain shape: holes, keys, tiles, stitches, slots or a pattern on cloth.
func drawRepeats(l *layout) {
	across, down, shape := l.logBetween(0.1, 0.4), l.logBetween(0.15, 0.7), l.IntN(4)
	width, height, lean := across*l.between(0.1, 0.4), down*l.between(0.05, 0.4), l.normal(0.05)
	rows := l.count(2, 12)
	for y := -0.7; y < 0.8 && rows > 0; y, rows = y+float64(down), rows-1 {
		for x := float32(-0.85); x < 0.85; x += across {
			at := point{x, float32(y)}
			switch b := boxOf(at).grown(width, height); shape {
			case 0:
				l.fill(b, 1)
			case 1:
				l.stroke(at, at, min(width, down/2.2), 1)
			case 2:
				l.surround(boxOf(at).grown(width, width), 0.02, 1)
			default:
				l.stroke(point{x - lean - 0.04, b.top}, point{x + lean + 0.04, b.bottom}, width/2, 1)
			}
		}
	}
}

// drawBoard draws the tracks, holes and pads of a circuit board.
func drawBoard(l *layout) {
	for range l.count(2, 9) {
		path, turns := []point{l.anywhere()}, float32(l.IntN(8))/8
		for range 3 {
			step, last := onCircle(turns, l.between(0.1, 0.7)), path[len(path)-1]
			path, turns = append(path, point{last.x + step.x, last.y + step.y}), turns+l.sign()/8
		}
		l.polyline(path, l.logBetween(0.008, 0.025), l.between(0.2, 0.7))
		if size := l.between(0.03, 0.12); l.chance(0.5) {
			l.fill(boxOf(path[0]).grown(size, size), 1)
		} else {
			l.ring(boxOf(path[0]).grown(size/2, size/2), size/5, l.between(0.4, 1))
		}
	}
}

// drawDoodle draws creases, scratches, cables, grass or a drawing.
func drawDoodle(l *layout) {
	reach := l.logBetween(0.08, 0.8)
	for range l.count(1, int(5/reach)) {
		path := []point{l.anywhere()}
		for range l.count(1, 3) {
			last := path[len(path)-1]
			path = append(path, point{last.x + l.normal(reach), last.y + l.normal(reach)})
		}
		l.polyline(spline(path), l.logBetween(0.006, 0.04), l.between(0.3, 1))
	}
}

func drawGrid(l *layout) {
	half := l.logBetween(0.005, 0.02)
	for x := float32(-0.95); x < 1; x += l.between(0.15, 1) {
		l.fill(box{x - half, -0.95, x + half, 0.95}, 1)
	}
	for y, step := float32(-0.95), l.logBetween(0.1, 0.6); y < 1; y += step {
		l.fill(box{-0.95, y - half, 0.95, y + half}, 1)
	}
}

// drawHugeCharacter draws a character that is far too large for the level, with its neighbours' edges.
func drawHugeCharacter(l *layout) {
	var f face = l.dotFace()
	if l.chance(0.7) {
		f = pick(l.dice, []face{l.plainPrint(), l.segmentFace(), l.newHand()})
	}
	l.aside(f, digitRun(l.dice, 3), spot{point: point{-1.5, -2}, size: 4})
}

// backdrop returns what lies behind the text, around 0: a texture, or a heap of
// shapes of all sizes that hide each other, as things in a photograph do.
func backdrop(d dice, side int) *picture.Plane {
	if d.chance(0.35) {
		return ground(d, side, side)
	}
	p := picture.NewPlane(side, side)
	smallest, angle, disorder := d.logBetween(1.5, 24), d.between(0, math.Pi), d.sometimes(0.6, 0, 1)
	for size := float32(side); size > smallest; size *= 0.7 {
		for range int(d.between(0.1, 0.5)*float32(side*side)/(size*size*max(20/size, 1))) + 1 {
			at := point{d.between(0, float32(side)), d.between(0, float32(side))}
			long := d.logBetween(1, 6)
			shape := newPose(at, angle+d.normal(disorder)+float32(d.IntN(2))*math.Pi/2, size/2, 1, d.normal(0.2))
			shape.paint(p, box{-long, -1 / long, long, 1 / long}, d.normal(0.6), d.between(0.5, 1))
		}
	}
	if d.chance(0.65) { // bent, the shapes are less like boxes
		cell, straight := d.logBetween(8, 60), p
		dx, dy, reach := noiseField(d, side, side, cell, cell), noiseField(d, side, side, cell, cell), cell*d.between(0.1, 0.4)
		p = picture.NewPlane(side, side)
		for i := range p.Pix {
			p.Pix[i] = straight.At(float32(i%side)+reach*dx.Pix[i], float32(i/side)+reach*dy.Pix[i])
		}
	}
	p.Blur(float64(d.sometimes(0.6, 0.4, 2)))
	addScaled(p, mottle(d, side, side), d.sometimes(0.5, 0, 0.4))
	return p
}
