// Package picture opens pictures and turns parts of them into the grey planes
// that networks take as input.
//
// Coordinates are continuous: pixel (x, y) covers the square from (x, y) to
// (x+1, y+1). Functions with a dst fill it at the size it already has.
package picture

import (
	"image"
	"slices"
)

// Plane is a grey picture, row by row, from 0 (black) to 1 (white).
// The zero value is an empty plane.
type Plane struct {
	Width, Height int
	Pix           []float32
}

// NewPlane returns a black plane.
func NewPlane(width, height int) *Plane {
	return &Plane{width, height, make([]float32, width*height)}
}

// Reset gives the plane a new size, reusing its memory. The pixels are left undefined.
func (p *Plane) Reset(width, height int) {
	p.Width, p.Height = width, height
	p.Pix = sized(p.Pix, width*height)
}

// Row returns the pixels of row y.
func (p *Plane) Row(y int) []float32 {
	return p.Pix[y*p.Width : (y+1)*p.Width]
}

// Quad returns the plane's outline.
func (p *Plane) Quad() Quad {
	return Box(0, 0, float64(p.Width), float64(p.Height))
}

// At interpolates the plane at a point. Beyond the edges, the edges repeat.
func (p *Plane) At(x, y float32) float32 {
	c := p.channel()
	return c.interpolate(x, y)
}

// Fill sets every pixel.
func (p *Plane) Fill(value float32) {
	for i := range p.Pix {
		p.Pix[i] = value
	}
}

// CopyFrom makes the plane a copy of src, reusing its memory.
func (p *Plane) CopyFrom(src *Plane) {
	p.Reset(src.Width, src.Height)
	copy(p.Pix, src.Pix)
}

// Paste copies src into the plane with its top left corner at (left, top).
// What falls outside is dropped, so a negative corner cuts a part out of src.
func (p *Plane) Paste(src *Plane, left, top int) {
	if left >= p.Width || -left >= src.Width {
		return
	}
	for y := max(top, 0); y < min(top+src.Height, p.Height); y++ {
		copy(p.Row(y)[max(left, 0):], src.Row(y - top)[max(-left, 0):])
	}
}

// Invert swaps black and white.
func (p *Plane) Invert() {
	for i, value := range p.Pix {
		p.Pix[i] = 1 - value
	}
}

// Image returns the plane as an 8-bit picture.
func (p *Plane) Image() *image.Gray {
	img := image.NewGray(image.Rect(0, 0, p.Width, p.Height))
	for i, value := range p.Pix {
		img.Pix[i] = uint8(255*min(max(value, 0), 1) + 0.5)
	}
	return img
}

func (p *Plane) channel() channel[float32] {
	return channel[float32]{pix: p.Pix, width: p.Width, height: p.Height, step: 1, stride: p.Width, unit: 1}
}

// sized returns a slice of length n with undefined content, in s's memory if it fits.
func sized[T any](s []T, n int) []T {
	return slices.Grow(s[:0], n)[:n]
}
