package synth

import "github.com/numlens/numlens/internal/picture"

var wears = []weighted[func(dice, *picture.Plane)]{{3, fade}, {3, roughen}, {2, flake}, {2, streak}, {1, bleed}}

// wear damages ink in one of the ways in which print and paint fail.
func wear(d dice, ink *picture.Plane) { pickWeighted(d, wears)(d, ink) }

// fade thins the ink in patches.
func fade(d dice, ink *picture.Plane) {
	cell, depth := d.logBetween(1.5, 16), d.between(0.15, 0.4)
	for i, n := range noiseField(d, ink.Width, ink.Height, cell, cell).Pix {
		ink.Pix[i] *= clamp(0.8+depth*n, 0.2, 1)
	}
}

// roughen makes edges ragged, as a thermal head, a screen or a copier does.
func roughen(d dice, ink *picture.Plane) {
	cell, depth, threshold := d.between(1, 3), d.between(0.1, 0.3), d.between(0.3, 0.5)
	ink.Blur(float64(d.between(0.4, 0.9)))
	for i, n := range noiseField(d, ink.Width, ink.Height, cell, cell).Pix {
		v := ink.Pix[i]
		ink.Pix[i] = 0.15*v + 0.85*clamp(0.5+3*(v*(1+1.6*depth*n)-threshold), 0, 1)
	}
}

// flake takes specks out of the ink and scatters others on the ground.
func flake(d dice, ink *picture.Plane) {
	cell, holes, specks := d.between(1.2, 3.5), d.between(0.5, 1.3), d.between(1.4, 2.6)
	for i, n := range noiseField(d, ink.Width, ink.Height, cell, cell).Pix {
		ink.Pix[i] = max(ink.Pix[i]*clamp(2*(holes-n)+0.5, 0, 1), clamp(2*(-n-specks), 0, 0.8))
	}
}

// streak drops thin columns or rows, as dead heating elements and scan lines do.
func streak(d dice, ink *picture.Plane) {
	cellX, cellY, depth := d.between(1, 1.8), float32(200), d.between(0.3, 0.7)
	if d.chance(0.4) {
		cellX, cellY = cellY, cellX
	}
	for i, n := range noiseField(d, ink.Width, ink.Height, cellX, cellY).Pix {
		ink.Pix[i] *= clamp(0.9+depth*n, 0.05, 1)
	}
}

// bleed spreads the ink, rounding corners and closing gaps.
func bleed(d dice, ink *picture.Plane) {
	ink.Blur(float64(d.between(0.6, 1.2)))
	gain := d.between(1.5, 2.6)
	for i, v := range ink.Pix {
		ink.Pix[i] = clamp(gain*v-0.25, min(v, 0), 1)
	}
}
