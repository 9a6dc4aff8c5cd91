package picture

import (
	"image"
	"math/rand/v2"
)

// VaryLine fills dst with the line network's input for the line under q, as another
// picture of it might look: framed, slanted, bent, lit, blurred and speckled afresh.
func VaryLine(dst *Plane, src *image.Gray, q Quad, random *rand.Rand) {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	side := q.Height() / q.Width() // a height, as a share of the width
	q = q.Part(-side*between(-0.04, 0.2), -between(-0.08, 0.14), 1+side*between(-0.04, 0.2), 1+between(-0.08, 0.14))
	slant, tilt := side*between(-0.14, 0.14), between(-0.07, 0.07)
	bend(dst, src, Quad{q.At(slant, tilt), q.At(1+slant, -tilt), q.At(1-slant, 1-tilt), q.At(-slant, 1+tilt)}, between(0, 1.3), random)

	// A curve on the grey levels makes strokes thinner or bolder.
	curve := float32(between(-0.9, 0.9))
	for i, value := range dst.Pix {
		dst.Pix[i] = value + curve*value*(1-value)
	}
	if random.IntN(4) == 0 {
		dst.Blur(between(0.4, 1))
	}
	NormaliseLine(dst)
	gain, noise := float32(between(0.85, 1.15)), float32(max(between(-0.5, 0.7), 0))
	if random.IntN(12) == 0 {
		gain = -gain
	}
	for i, value := range dst.Pix {
		dst.Pix[i] = gain*value + noise*(random.Float32()-0.5)
	}
}

// bend is Sample with a smooth random shift of about so many of dst's pixels.
func bend(dst *Plane, src *image.Gray, q Quad, pixels float64, random *rand.Rand) {
	const cell = 11 // pixels between independent shifts
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	shifts, coarse := s.planes[:2], &s.planes[2]
	for i := range shifts {
		coarse.Reset(dst.Width/cell+1, dst.Height/cell+1)
		for k := range coarse.Pix {
			coarse.Pix[k] = float32(random.NormFloat64() * pixels * q.Height() / float64(dst.Height))
		}
		shifts[i].Reset(dst.Width, dst.Height)
		Resize(&shifts[i], coarse)
	}
	c := byteChannel(src.Pix, src.Rect.Size(), 1, src.Stride)
	for y := range dst.Height {
		v := (float64(y) + 0.5) / float64(dst.Height)
		start, end := q.At(0, v), q.At(1, v)
		row, across, down := dst.Row(y), shifts[0].Row(y), shifts[1].Row(y)
		for x := range row {
			p := start.towards(end, (float64(x)+0.5)/float64(dst.Width))
			row[x] = c.unit * c.interpolate(float32(p.X)+across[x], float32(p.Y)+down[x])
		}
	}
}
