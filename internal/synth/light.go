package synth

import "github.com/numlens/numlens/internal/picture"

// shadeUnevenly multiplies a picture by light that varies smoothly, by about this share.
func shadeUnevenly(d dice, p *picture.Plane, share float32) {
	usual := 1 / (1 + 1.5*share) // so that the brightest parts seldom burn out
	for i, n := range noiseField(d, p.Width, p.Height, d.logBetween(25, 150), d.logBetween(20, 90)).Pix {
		p.Pix[i] *= usual * max(1+share*n, 0.4)
	}
}

// addGlare veils part of a picture with a reflection: a spot, a streak or a broad sheen.
func addGlare(d dice, p *picture.Plane, strength float32) {
	centre := point{d.between(0, float32(p.Width)), d.between(-0.2, 1.2) * float32(p.Height)}
	across, down, lean := 1/d.logBetween(2, 50), 1/d.logBetween(2, 40), d.normal(0.4)
	for y := range p.Height {
		row, dy := p.Row(y), float32(y)-centre.y
		for x := range row {
			u, v := (float32(x)-centre.x+lean*dy)*across, dy*down
			falloff := 1 + u*u + v*v
			row[x] = mix(row[x], 1, strength/(falloff*falloff))
		}
	}
}

// addReflections lays the surroundings, as glass mirrors them, over a picture.
func addReflections(d dice, p *picture.Plane, strength float32) {
	addScaled(p, noiseField(d, p.Width, p.Height, d.logBetween(6, 40), d.logBetween(5, 40)), strength)
}

// addDirt lays the film and specks of an unwashed window over a picture.
func addDirt(d dice, p *picture.Plane, strength float32) {
	addScaled(p, mottle(d, p.Width, p.Height), strength)
	cell, rarity, tone := d.between(1.2, 4), d.between(1.2, 2.2), d.sign()*d.between(2, 8)
	for i, n := range noiseField(d, p.Width, p.Height, cell*d.between(1, 2.5), cell).Pix {
		if n > rarity {
			p.Pix[i] += strength * tone * (n - rarity)
		}
	}
}
