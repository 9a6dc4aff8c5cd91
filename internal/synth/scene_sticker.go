package synth

import (
	"math"
	"unicode"

	"github.com/numlens/numlens/internal/picture"
)

// sticker is ink that is drawn once and pasted into many scenes, at any size and angle.
type sticker struct {
	area    box        // in the canvas's units
	sizes   []inkBytes // each half as fine as the one before
	phrases []phrase   // none if it is not text
}

// phrase is a stretch of text without a wide gap, on the line from y = 0 to 1.
type phrase struct {
	left, right float32
	numbers     [][2]float64 // as in locate.Truth
}

// inkBytes holds ink in a quarter of a plane's memory, with a bare pixel all round.
type inkBytes struct {
	width, height int
	scale         float32 // pixels to the unit
	pix           []int8
}

const fullInk = 80 // leaves room for levels beyond 1

// newSticker cuts an area out of a canvas. finish, if not nil, may change the ink.
func newSticker(c *canvas, area box, finish func(*picture.Plane)) *sticker {
	corner := c.pixel(point{area.left, area.top})
	ink := picture.NewPlane(int(area.width()*c.scale)+1, int(area.height()*c.scale)+1)
	ink.Paste(c.ink, -int(corner.x+0.5), -int(corner.y+0.5))
	if finish != nil {
		finish(ink)
	}
	s := &sticker{area: area}
	for scale := c.scale; len(s.sizes) < 5; scale /= 2 {
		size := inkBytes{ink.Width + 2, ink.Height + 2, scale, make([]int8, (ink.Width+2)*(ink.Height+2))}
		for y := range ink.Height {
			for x, v := range ink.Row(y) {
				size.pix[(y+1)*size.width+x+1] = int8(clamp(v, -1.5, 1.5) * fullInk)
			}
		}
		s.sizes = append(s.sizes, size)
		half := picture.NewPlane((ink.Width+1)/2, (ink.Height+1)/2)
		picture.Warp(half, ink, picture.Box(0, 0, float64(2*half.Width), float64(2*half.Height)))
		ink = half
	}
	return s
}

// phrasesOf parts a line at its wide gaps, and notes where the numbers are.
func phrasesOf(characters []Character, scale, origin float32) (phrases []phrase) {
	const wideGap = 1.3
	var inNumber bool
	for _, c := range characters {
		if c.Rune == ' ' {
			continue
		}
		left, right := c.Left/scale+origin, c.Right/scale+origin
		if len(phrases) == 0 || left-phrases[len(phrases)-1].right > wideGap {
			phrases, inNumber = append(phrases, phrase{left: left}), false
		}
		p := &phrases[len(phrases)-1]
		p.right = right
		switch {
		case unicode.IsDigit(c.Rune) && inNumber:
			p.numbers[len(p.numbers)-1][1] = float64(right)
		case unicode.IsDigit(c.Rune):
			p.numbers, inNumber = append(p.numbers, [2]float64{float64(left), float64(right)}), true
		case unicode.IsLetter(c.Rune):
			inNumber = false
		}
	}
	for _, p := range phrases {
		for i, n := range p.numbers {
			left, length := float64(p.left), float64(p.right-p.left)
			p.numbers[i] = [2]float64{(n[0] - left) / length, (n[1] - left) / length}
		}
	}
	return phrases
}

// pose places a canvas's units in a scene's pixels.
type pose struct{ origin, across, down point }

// newPose is a turn, then a slant and a widening such as perspective gives.
func newPose(origin point, angle, size, stretch, slant float32) pose {
	sin, cos := math.Sincos(float64(angle))
	x, y := size*float32(cos), size*float32(sin)
	return pose{origin, point{stretch * x, stretch * y}, point{slant*x - y, slant*y + x}}
}

func (p pose) at(x, y float32) point {
	return point{p.origin.x + x*p.across.x + y*p.down.x, p.origin.y + x*p.across.y + y*p.down.y}
}

// moved returns the pose with another origin and unit, both in its own units.
func (p pose) moved(x, y, size float32) pose {
	return pose{p.at(x, y), point{size * p.across.x, size * p.across.y}, point{size * p.down.x, size * p.down.y}}
}

func (p pose) determinant() float32 { return p.across.x*p.down.y - p.across.y*p.down.x }

// height is the unit in pixels, measured at a right angle to the line.
func (p pose) height() float32 {
	return p.determinant() / sqrt(p.across.x*p.across.x+p.across.y*p.across.y)
}

// cover visits the part of each row of dst that lies in b, with its first pixel's place and the step to the next.
func (p pose) cover(dst *picture.Plane, b box, visit func(row []float32, at, step point)) {
	bounds := boxOf(p.at(b.left, b.top), p.at(b.right, b.top), p.at(b.right, b.bottom), p.at(b.left, b.bottom))
	inverse := 1 / p.determinant()
	step := point{p.down.y * inverse, -p.across.y * inverse}
	for y := max(int(bounds.top), 0); y < min(int(bounds.bottom)+1, dst.Height); y++ {
		dx, dy := 0.5-p.origin.x, float32(y)+0.5-p.origin.y
		at := point{dx*step.x - dy*p.down.x*inverse, dx*step.y + dy*p.across.x*inverse}
		from, to := float32(0), float32(dst.Width)
		for _, edge := range [...][3]float32{{b.left - at.x, b.right - at.x, step.x}, {b.top - at.y, b.bottom - at.y, step.y}} {
			enter, leave := edge[0]/(edge[2]+1e-12), edge[1]/(edge[2]+1e-12)
			from, to = max(from, min(enter, leave)+1), min(to, max(enter, leave)+1)
		}
		if from < to {
			first := float32(int(from))
			visit(dst.Row(y)[int(from):int(to)], point{at.x + first*step.x, at.y + first*step.y}, step)
		}
	}
}

// paste lays the sticker on dst in ink of this grey.
func (s *sticker) paste(dst *picture.Plane, p pose, grey float32) {
	ink := &s.sizes[0]
	for i := 1; i < len(s.sizes) && ink.scale > 1.5*p.height(); i++ {
		ink = &s.sizes[i]
	}
	pixel, pix, width := 0.5/ink.scale, ink.pix, ink.width
	p.cover(dst, s.area.grown(pixel, pixel), func(row []float32, at, step point) {
		u, v := (at.x-s.area.left)*ink.scale+0.5, (at.y-s.area.top)*ink.scale+0.5
		du, dv := step.x*ink.scale, step.y*ink.scale
		for x := range row {
			if column, line := int(u), int(v); uint(column) < uint(width-1) && uint(line) < uint(ink.height-1) {
				i := line*width + column
				if a, b, c, d := pix[i], pix[i+1], pix[i+width], pix[i+width+1]; a|b|c|d != 0 {
					right := u - float32(column)
					level := mix(mix(float32(a), float32(b), right), mix(float32(c), float32(d), right), v-float32(line))
					row[x] = mix(row[x], grey, level*(1.0/fullInk))
				}
			}
			u, v = u+du, v+dv
		}
	})
}

// paint lays a box of grey on dst, with smooth edges.
func (p pose) paint(dst *picture.Plane, b box, grey, opacity float32) {
	sharpness := p.height()
	p.cover(dst, b, func(row []float32, at, step point) {
		for x := range row {
			share := clamp(sharpness*(b.width()/2-abs(at.x-(b.left+b.right)/2)), 0, 1) *
				clamp(sharpness*(b.height()/2-abs(at.y-(b.top+b.bottom)/2)), 0, 1)
			row[x] = mix(row[x], grey, opacity*share)
			at = point{at.x + step.x, at.y + step.y}
		}
	})
}
