package synth

import (
	"bytes"
	"image"
	"image/jpeg"

	"github.com/numlens/numlens/internal/picture"
)

// exposure describes a picture to the camera, which scales its faults so as to leave it legible.
type exposure struct {
	harshness   float32 // from 0, a perfect picture, to 1
	contrast    float32 // between ink and ground
	digitHeight float32 // in pixels
}

// photograph adds the faults of lens, sensor and file, and leaves 256 greys from 0 to 1.
func photograph(d dice, p *picture.Plane, e exposure) {
	softness := e.harshness * e.digitHeight
	coarse := false
	switch kind := d.Float32(); {
	case kind < 0.4:
		p.Blur(float64(softness * d.between(0.015, 0.085)))
	case kind < 0.47:
		p.BoxBlur(int(softness*d.between(0.04, 0.12)), 0)
	case kind < 0.5:
		p.BoxBlur(0, int(softness*d.between(0.04, 0.12)))
	case kind < 0.7:
		coarse = true
	}
	sensor := p
	if coarse {
		const fewestPixels = 6.5 // that a digit can be high
		shrink := min(d.logBetween(fewestPixels, 18)/e.digitHeight, 1)
		sensor = picture.NewPlane(int(float32(p.Width)*shrink+1), int(float32(p.Height)*shrink+1))
		picture.Resize(sensor, p)
		e.harshness /= 2
	}
	if d.chance(0.7) {
		addNoise(d, sensor, e.contrast*e.harshness*d.logBetween(0.015, 0.17))
	}
	if d.chance(0.15) {
		sharpen(sensor, d.between(0.5, 2))
	}
	quality := 0
	if d.chance(0.25*e.harshness) && e.contrast > 0.12 {
		quality = d.count(25, 75)
	}
	store(sensor, quality)
	if coarse {
		picture.Resize(p, sensor)
	}
}

func addNoise(d dice, p *picture.Plane, deviation float32) {
	if d.chance(0.4) {
		cell := d.between(1.3, 3)
		addScaled(p, noiseField(d, p.Width, p.Height, cell, cell), deviation)
		return
	}
	for y := range p.Height {
		row := p.Row(y)
		for x, n := range whiteNoise(d, p.Width) {
			row[x] += deviation * n
		}
	}
}

// sharpen leaves the haloes that phones and scanners do.
func sharpen(p *picture.Plane, amount float32) {
	var soft picture.Plane
	soft.CopyFrom(p)
	soft.BoxBlur(1, 1)
	for i, v := range soft.Pix {
		p.Pix[i] += amount * (p.Pix[i] - v)
	}
}

// store rounds a picture to bytes and, unless quality is 0, passes it through a JPEG file.
func store(p *picture.Plane, quality int) {
	grey := image.NewGray(image.Rect(0, 0, p.Width, p.Height))
	for i, v := range p.Pix {
		grey.Pix[i] = uint8(clamp(v, 0, 1)*255 + 0.5)
		p.Pix[i] = float32(grey.Pix[i]) * (1.0 / 255)
	}
	var file bytes.Buffer
	if quality == 0 || jpeg.Encode(&file, grey, &jpeg.Options{Quality: quality}) != nil {
		return
	}
	if decoded, err := jpeg.Decode(&file); err == nil {
		picture.Sample(p, decoded, p.Quad())
	}
}
