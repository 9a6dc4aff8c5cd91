package picture

import (
	"math"
	"sync"
)

// LineHeight is the height in pixels of the line network's input.
const LineHeight = 32

const (
	groundRadius   = 12    // wider than any stroke, so that strokes stay solid
	contrastRadius = 20    // about a digit either way
	contrastShare  = 0.3   // of the whole line's contrast: the least that a part is credited with
	leastContrast  = 0.001 // keeps rounding errors on an even ground small
	softLimit      = 3     // glare cannot go beyond this many mean deviations
	rimShare       = 5     // the top and bottom fifths hold frames, so they have no say in contrast and polarity
)

var groundPlanes = sync.Pool{New: func() any { return new(Plane) }}

// NormaliseLine turns a grey line, LineHeight high, into the line network's
// input: the ground is near 0 under any light and the ink, be it dark or light,
// is positive and of even strength. Where ink and ground cover equal areas the
// sign may come out wrong, so the network is trained on negated lines too.
func NormaliseLine(p *Plane) {
	ground := groundPlanes.Get().(*Plane)
	defer groundPlanes.Put(ground)
	subtractGround(p, ground)
	ground.Reset(p.Width, 1)
	gains := columnGains(ground, p)
	var skew float32
	for y := range p.Height {
		row, rowSkew := p.Row(y), float32(0)
		for x, gain := range gains {
			v := row[x] * gain
			v /= float32(math.Sqrt(float64(1 + v*v*(1.0/(softLimit*softLimit)))))
			row[x] = v
			rowSkew += v * v * v
		}
		if rim := p.Height / rimShare; y >= rim && y < p.Height-rim {
			skew += rowSkew
		}
	}
	if skew < 0 {
		for i, v := range p.Pix {
			p.Pix[i] = -v
		}
	}
}

// subtractGround takes from each pixel the mean of those around it. Nothing beyond the
// edges counts: were the edges repeated, a thin dark frame would outweigh the digits.
func subtractGround(p, ground *Plane) {
	ground.Reset(p.Width+2, p.Height+2)
	ground.Fill(0)
	ground.Paste(p, 1, 1)
	ground.BoxBlur(groundRadius, groundRadius)
	shareInside := func(at, length int) float32 {
		return float32(min(at, groundRadius)+1+min(length-1-at, groundRadius)) * (1.0 / (2*groundRadius + 1))
	}
	for y := range p.Height {
		row, means, down := p.Row(y), ground.Row(y + 1)[1:], shareInside(y, p.Height)
		for x := range row {
			row[x] -= means[x] / (down * shareInside(x, p.Width))
		}
	}
}

// columnGains returns, in the memory of a plane one row high, the factor that
// brings the mean deviation around each of p's columns to about 1.
func columnGains(row, p *Plane) []float32 {
	row.Fill(0)
	rim := p.Height / rimShare
	for y := rim; y < p.Height-rim; y++ {
		for x, v := range p.Row(y) {
			row.Pix[x] += abs(v)
		}
	}
	var total float32
	for _, sum := range row.Pix {
		total += sum
	}
	height := float32(p.Height - 2*rim)
	least := contrastShare*total/float32(p.Width) + leastContrast*height
	row.BoxBlur(contrastRadius, 0)
	for x, sum := range row.Pix {
		row.Pix[x] = height / (sum + least)
	}
	return row.Pix
}
