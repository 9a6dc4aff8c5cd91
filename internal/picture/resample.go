package picture

import (
	"math"
	"sync"

	"github.com/numlens/numlens/internal/kernel"
)

// Warp fills dst with the part of src under q, averaging where it shrinks.
// Beyond src's edges, the edges repeat.
func Warp(dst, src *Plane, q Quad) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	c := src.channel()
	c.resample(dst, q, s)
}

// Resize fills dst with the whole of src.
func Resize(dst, src *Plane) { Warp(dst, src, src.Quad()) }

// scratch is the working memory of one call.
type scratch struct {
	across, down filter
	line, row    []float32
	upright      Plane
	planes       [3]Plane
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// channel is one colour of a picture, in the memory where the picture keeps it.
type channel[T uint8 | float32] struct {
	pix           []T
	width, height int
	step, stride  int     // from a value to the one right of it, and below it
	unit          float32 // scales a value to 0..1
}

func (c *channel[T]) resample(dst *Plane, q Quad, s *scratch) {
	switch {
	case len(dst.Pix) == 0:
	case c.width == 0 || c.height == 0:
		clear(dst.Pix)
	case q[0].Y == q[1].Y && q[2].Y == q[3].Y && q[0].X == q[3].X && q[1].X == q[2].X:
		c.resampleBox(dst, q[0], q[2], s)
	case q[0].X == q[1].X && q[2].X == q[3].X && q[0].Y == q[3].Y && q[1].Y == q[2].Y:
		s.upright.Reset(dst.Height, dst.Width)
		c.resampleBox(&s.upright, q[0], q[2], s)
		transpose(dst, &s.upright)
	default:
		c.resampleQuad(dst, q)
	}
}

// resampleBox averages by area, down and then across. The corners may come in any order.
func (c *channel[T]) resampleBox(dst *Plane, from, to Point, s *scratch) {
	s.across.plan(from.X, to.X, dst.Width, c.width)
	s.down.plan(from.Y, to.Y, dst.Height, c.height)
	left, right := s.across.reach()
	s.line, s.row = sized(s.line, right-left), sized(s.row, right-left)
	for y := range dst.Height {
		clear(s.line)
		first, weights := s.down.taps(y)
		for i, weight := range weights {
			if weight != 0 {
				kernel.AddScaled(s.line, weight*c.unit, gather(s.row, c.pix[(first+i)*c.stride+left*c.step:], c.step))
			}
		}
		s.across.apply(dst.Row(y), s.line, left)
	}
}

// gather returns every step-th value, as many as room holds, which it may use.
func gather[T uint8 | float32](room []float32, values []T, step int) []float32 {
	if step == 1 {
		switch values := any(values).(type) {
		case []float32:
			return values[:len(room)]
		case []uint8:
			kernel.Widen(room, values, 1)
			return room
		}
	}
	for x := range room {
		room[x] = float32(values[x*step])
	}
	return room
}

// resampleQuad averages a grid of points under each pixel of dst.
func (c *channel[T]) resampleQuad(dst *Plane, q Quad) {
	across, down := gridPoints(q.Width()/float64(dst.Width)), gridPoints(q.Height()/float64(dst.Height))
	share := c.unit / float32(across*down)
	clear(dst.Pix)
	for line := range dst.Height * down {
		v := (float64(line) + 0.5) / float64(dst.Height*down)
		start := q.At(0, v)
		step := q.At(1, v).Sub(start).Mul(1 / float64(dst.Width*across))
		at := start.Add(step.Mul(0.5))
		row := dst.Row(line / down)
		if end := at.Add(step.Mul(float64(len(row) * across))); c.holds(at) && c.holds(end) {
			c.addInner(row, at, step, across, share)
			continue
		}
		for x := range row {
			var sum float32
			for range across {
				sum += c.interpolate(float32(at.X), float32(at.Y))
				at = at.Add(step)
			}
			row[x] += sum * share
		}
	}
}

// holds reports whether a point lies well inside the edges.
func (c *channel[T]) holds(p Point) bool {
	return p.X > 1 && p.Y > 1 && p.X < float64(c.width-1) && p.Y < float64(c.height-1)
}

// addInner is resampleQuad's inner loop where no edge is near, in fixed point, which is twice as fast.
func (c *channel[T]) addInner(row []float32, at, step Point, across int, share float32) {
	const one = 1 << 32
	x, y, dx, dy := int64((at.X-0.5)*one), int64((at.Y-0.5)*one), int64(step.X*one), int64(step.Y*one)
	pix, right, below := c.pix, c.step, c.stride
	for k := range row {
		var sum float32
		for range across {
			i, u, v := int(y>>32)*below+int(x>>32)*right, float32(x&(one-1))*(1.0/one), float32(y&(one-1))*(1.0/one)
			top, bottom := float32(pix[i]), float32(pix[i+below])
			top += u * (float32(pix[i+right]) - top)
			bottom += u * (float32(pix[i+below+right]) - bottom)
			sum += top + v*(bottom-top)
			x, y = x+dx, y+dy
		}
		row[k] += sum * share
	}
}

// gridPoints says how many interpolated points stand for so many source pixels.
// Each covers up to two pixels, and more than four add nothing that a network sees.
func gridPoints(pixels float64) int {
	return min(max(int(pixels/1.6)+1, 1), 4)
}

// interpolate is bilinear, and does not scale by c.unit.
func (c *channel[T]) interpolate(x, y float32) float32 {
	x, y = x-0.5, y-0.5
	column, row, right, below := int(x), int(y), c.step, c.stride
	if x < 0 || column < 0 || column >= c.width-1 {
		column, right = min(max(column, 0), c.width-1), 0
	}
	if y < 0 || row < 0 || row >= c.height-1 {
		row, below = min(max(row, 0), c.height-1), 0
	}
	i := row*c.stride + column*c.step
	x, y = x-float32(column), y-float32(row)
	top, bottom := float32(c.pix[i]), float32(c.pix[i+below])
	top += x * (float32(c.pix[i+right]) - top)
	bottom += x * (float32(c.pix[i+below+right]) - bottom)
	return top + y*(bottom-top)
}

func transpose(dst, src *Plane) {
	for y := range dst.Height {
		row := dst.Row(y)
		for x := range row {
			row[x] = src.Pix[x*src.Width+y]
		}
	}
}

// filter gives each output the mean of the inputs under a window. The window is
// never narrower than one input, which makes enlarging bilinear.
type filter struct {
	size    int // weights an output
	first   []int
	weights []float32
}

func (f *filter) plan(from, to float64, outputs, inputs int) {
	step := (to - from) / float64(outputs)
	window := min(max(math.Abs(step), 1), float64(inputs))
	f.size = min(int(math.Ceil(window))+1, inputs)
	f.first, f.weights = sized(f.first, outputs), sized(f.weights, outputs*f.size)
	for i := range outputs {
		start := min(max(from+(float64(i)+0.5)*step-window/2, 0), float64(inputs)-window)
		f.first[i] = min(int(start), inputs-f.size)
		first, weights := f.taps(i)
		for k := range weights {
			edge := float64(first + k)
			weights[k] = float32(max(min(edge+1, start+window)-max(edge, start), 0) / window)
		}
	}
}

func (f *filter) taps(output int) (first int, weights []float32) {
	return f.first[output], f.weights[output*f.size:][:f.size]
}

// reach returns the range of inputs in use.
func (f *filter) reach() (from, to int) {
	a, b := f.first[0], f.first[len(f.first)-1]
	return min(a, b), max(a, b) + f.size
}

// apply filters inputs, which start at number offset.
func (f *filter) apply(outputs, inputs []float32, offset int) {
	for i := range outputs {
		first, weights := f.taps(i)
		var sum float32
		for k, value := range inputs[first-offset:][:len(weights)] {
			sum += weights[k] * value
		}
		outputs[i] = sum
	}
}
