package synth

import (
	"math/rand/v2"
	"sync"

	"github.com/numlens/numlens/internal/picture"
)

// noiseBank holds normal deviates, since reading them is far cheaper than drawing them.
var noiseBank = sync.OnceValue(func() []float32 {
	d := dice{rand.New(rand.NewPCG(1, 1))}
	bank := make([]float32, 1<<16)
	for i := range bank {
		bank[i] = d.normal(1)
	}
	return bank
})

// whiteNoise returns n normal deviates, at most 65,535. They must not be changed.
func whiteNoise(d dice, n int) []float32 {
	bank := noiseBank()
	return bank[d.IntN(len(bank)-n):][:n]
}

// noiseField returns smooth noise around 0, of deviation about 0.8, whose blobs measure cellX by cellY pixels.
func noiseField(d dice, width, height int, cellX, cellY float32) *picture.Plane {
	field := picture.NewPlane(width, height)
	upper, lower := make([]float32, width), make([]float32, width)
	noiseCurve(d, upper, cellX)
	noiseCurve(d, lower, cellX)
	down := d.Float32()
	for y := range height {
		if down += 1 / max(cellY, 1); down >= 1 {
			down--
			upper, lower = lower, upper
			noiseCurve(d, lower, cellX)
		}
		row, share := field.Row(y), ease(down)
		for x := range row {
			row[x] = mix(upper[x], lower[x], share)
		}
	}
	return field
}

// noiseCurve fills curve with smooth noise that takes a new value every cell places.
func noiseCurve(d dice, curve []float32, cell float32) {
	step := 1 / max(cell, 1)
	knots, start := whiteNoise(d, int(float32(len(curve))*step)+3), d.Float32()
	for x := range curve {
		at := start + float32(x)*step
		i := int(at)
		curve[x] = mix(knots[i], knots[i+1], ease(at-float32(i)))
	}
}

func ease(t float32) float32 { return t * t * (3 - 2*t) }

// addScaled adds factor times src to dst, which has the same size.
func addScaled(dst, src *picture.Plane, factor float32) {
	for i, v := range src.Pix {
		dst.Pix[i] += factor * v
	}
}
