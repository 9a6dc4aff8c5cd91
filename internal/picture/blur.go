package picture

import (
	"math"

	"github.com/numlens/numlens/internal/kernel"
)

// Blur smooths the plane with a Gaussian of this deviation in pixels.
// Its cost grows with sigma; BoxBlur's does not.
func (p *Plane) Blur(sigma float64) {
	if sigma < 0.2 || len(p.Pix) == 0 {
		return
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	radius := int(math.Ceil(2.5 * sigma))
	s.line = sized(s.line, 2*radius+1+p.Width+2*radius)
	weights, padded := s.line[:2*radius+1], s.line[2*radius+1:]
	var total float32
	for i := range weights {
		d := float64(i-radius) / sigma
		weights[i] = float32(math.Exp(-d * d / 2))
		total += weights[i]
	}
	src := &s.upright
	src.CopyFrom(p)
	for y := range p.Height {
		clear(padded)
		for i, weight := range weights {
			kernel.AddScaled(padded[radius:radius+p.Width], weight/total, src.Row(min(max(y+i-radius, 0), p.Height-1)))
		}
		repeatEdges(padded, radius)
		clear(p.Row(y))
		for i, weight := range weights {
			kernel.AddScaled(p.Row(y), weight/total, padded[i:])
		}
	}
}

// BoxBlur gives each pixel the mean of those up to radiusX across and radiusY down from it.
// Beyond the edges, the edges repeat.
func (p *Plane) BoxBlur(radiusX, radiusY int) {
	if len(p.Pix) == 0 {
		return
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	src := &s.upright
	src.CopyFrom(p)
	row := func(y int) []float32 { return src.Row(min(max(y, 0), p.Height-1)) }
	s.line = sized(s.line, p.Width+2*radiusX)
	clear(s.line)
	columns := s.line[radiusX : radiusX+p.Width]
	for y := -radiusY - 1; y < radiusY; y++ {
		kernel.AddScaled(columns, 1, row(y))
	}
	share := 1 / float32((2*radiusX+1)*(2*radiusY+1))
	for y := range p.Height {
		entering, leaving, out := row(y+radiusY), row(y-radiusY-1), p.Row(y)
		for x := range columns {
			columns[x] += entering[x] - leaving[x]
		}
		repeatEdges(s.line, radiusX)
		var sum float32
		for _, value := range s.line[:2*radiusX] {
			sum += value
		}
		for x, value := range s.line[2*radiusX:] {
			out[x] = (sum + value) * share
			sum += value - s.line[x]
		}
	}
}

// repeatEdges fills the first and last margin values from their inner neighbours.
func repeatEdges(line []float32, margin int) {
	last := len(line) - 1
	for i := range margin {
		line[i], line[last-i] = line[margin], line[last-margin]
	}
}
