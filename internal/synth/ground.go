package synth

import "github.com/numlens/numlens/internal/picture"

var grounds = []weighted[func(dice, int, int) *picture.Plane]{
	{5, mottle}, {2, grain}, {4, guilloche}, {2, halftone}, {2, patches}, {1.5, tracks}, {1, squaredPaper},
}

// ground returns a texture around 0 whose features are about 1 strong, and mostly positive like ink.
func ground(d dice, width, height int) *picture.Plane {
	return pickWeighted(d, grounds)(d, width, height)
}

// mottle is stone, plaster, dirt or a photograph out of focus.
func mottle(d dice, width, height int) *picture.Plane {
	p := picture.NewPlane(width, height)
	for range 2 {
		cell := d.logBetween(1, 14)
		addScaled(p, noiseField(d, width, height, cell*d.between(1, 2), cell), d.between(0.2, 0.45))
	}
	return p
}

// grain is wood or brushed metal.
func grain(d dice, width, height int) *picture.Plane {
	along, across := d.between(15, 80), d.logBetween(1, 4)
	if d.chance(0.3) {
		along, across = across, along
	}
	p := picture.NewPlane(width, height)
	addScaled(p, noiseField(d, width, height, along, across), 0.5)
	return p
}

// guilloche is the wavy lines of cheques, tickets and banknotes.
func guilloche(d dice, width, height int) *picture.Plane {
	p := picture.NewPlane(width, height)
	for family := range d.count(1, 2) {
		period, turns := d.logBetween(2.2, 7), d.normal(0.05)+float32(family)*d.Float32()
		dx, dy := wave(turns)/period, wave(turns+0.25)/period
		cell := d.logBetween(8, 50)
		sway, swaying := noiseField(d, width, height, cell, 40), d.between(0, 0.3)*cell/period
		for y := range height {
			row, offsets := p.Row(y), sway.Row(y)
			for x := range row {
				crest := 0.5 + wave(dx*float32(x)+dy*float32(y)+swaying*offsets[x])/2
				row[x] = max(row[x], crest*crest)
			}
		}
	}
	return p
}

// halftone is a screen of dots, a weave or a display's pixels.
func halftone(d dice, width, height int) *picture.Plane {
	p := noiseField(d, width, height, 1.2, 1.2)
	period, turns, speckle := d.logBetween(2.3, 7), d.sometimes(0.5, 0, 0.25), d.between(0, 0.35)
	sine, cosine, polarity := wave(turns)/period, wave(turns+0.25)/period, d.sign()/4
	for y := range height {
		row := p.Row(y)
		for x := range row {
			u, v := cosine*float32(x)+sine*float32(y), cosine*float32(y)-sine*float32(x)
			row[x] = speckle*row[x] + polarity*(1+wave(u))*(1+wave(v))
		}
	}
	return p
}

// patches are areas of flat colour with sharp edges, as on packaging, or hard shadows.
func patches(d dice, width, height int) *picture.Plane {
	p := noiseField(d, width, height, d.logBetween(15, 90), d.logBetween(15, 90))
	sharpness := d.logBetween(3, 30)
	for i, n := range p.Pix {
		p.Pix[i] = clamp(n*sharpness, -0.8, 0.8)
	}
	return p
}

// tracks are the copper tracks and holes of a circuit board, each with a lit and a dark side.
func tracks(d dice, width, height int) *picture.Plane {
	area := box{0, 0, float32(width), float32(height)}
	lit, dark := newCanvas(area, 1), newCanvas(area, 1)
	radius, shift := d.between(0.5, 2.5), d.between(1, 3)
	for range d.count(2, 5) {
		bend := point{d.between(0, area.right), d.between(0, area.bottom)}
		path := []point{{0, bend.y}, bend, {bend.x + 30, bend.y + 30*d.sign()}}
		if d.chance(0.25) {
			path = []point{{bend.x, 0}, {bend.x, area.bottom}}
		}
		lit.polyline(path, radius, 1)
		dark.polyline(shape{path}.moved(func(p point) point { return point{p.x + shift, p.y + shift} })[0], radius, 1)
		hole, size := point{d.between(0, area.right), d.between(0, area.bottom)}, d.between(1.5, 3.5)
		dark.stroke(hole, hole, size, 1.5)
		lit.ring(boxOf(hole).grown(size, size), 0.6, d.between(0, 2))
	}
	p := picture.NewPlane(width, height)
	addScaled(lit.ink, dark.ink, -d.between(0.5, 1.5))
	p.Paste(lit.ink, 0, 0)
	return p
}

// squaredPaper also stands for tiles and the joints of bricks.
func squaredPaper(d dice, width, height int) *picture.Plane {
	p := picture.NewPlane(width, height)
	side := d.count(8, 30)
	left, top := d.IntN(side), d.IntN(side)
	for i := range p.Pix {
		if i%width%side == left || i/width%side == top {
			p.Pix[i] = 1
		}
	}
	p.Blur(0.4)
	return p
}
