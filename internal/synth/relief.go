package synth

import "github.com/numlens/numlens/internal/picture"

// relief gives ink depth: a shadow, a rim, a glow, or the lit and dark sides of stamped and cast figures.
// Levels may then leave the range 0 to 1.
func relief(d dice, ink *picture.Plane) {
	var soft picture.Plane
	soft.CopyFrom(ink)
	soft.Blur(float64(d.between(0.5, 1.3)))
	turns, reach := d.Float32(), d.between(0.7, 2)
	dx, dy := reach*wave(turns), reach*wave(turns+0.25)
	var shade func(v, here, x, y float32) float32
	switch strength := d.between(0.4, 1.1); d.IntN(7) {
	case 0, 1: // a cast shadow, or the side of a thick figure
		strength *= pick(d, []float32{-1, -1, 0.6})
		shade = func(v, _, x, y float32) float32 { return mix(strength*soft.At(x+dx, y+dy), 1, v) }
	case 2: // a rim of the opposite tone
		shade = func(v, here, _, _ float32) float32 { return mix(-strength*min(3*here, 1), 1, v) }
	case 3: // a glow
		soft.BoxBlur(2, 2)
		shade = func(v, here, _, _ float32) float32 { return max(v, 1.2*strength*here) }
	default: // light from one side, on figures that may have no colour of their own
		colour := d.sometimes(0.7, 0.1, 0.9)
		shade = func(v, _, x, y float32) float32 {
			return colour*v + 1.5*strength*(soft.At(x+dx/2, y+dy/2)-soft.At(x-dx/2, y-dy/2))
		}
	}
	for i, v := range ink.Pix {
		ink.Pix[i] = shade(v, soft.Pix[i], float32(i%ink.Width)+0.5, float32(i/ink.Width)+0.5)
	}
}
