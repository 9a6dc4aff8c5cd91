package picture

import (
	"image"
	"image/color"
)

// oriented shows a stored picture turned or mirrored, without moving its pixels.
type oriented struct {
	stored image.Image // its bounds start at (0, 0)
	orientation
}

// orientation leads from a place in the picture as shown to the place where it is stored.
type orientation struct{ transpose, mirrorX, mirrorY bool }

// exifOrientations is indexed by the value of EXIF's and TIFF's orientation tag.
var exifOrientations = [...]orientation{
	2: {mirrorX: true},
	3: {mirrorX: true, mirrorY: true},
	4: {mirrorY: true},
	5: {transpose: true},
	6: {transpose: true, mirrorY: true},
	7: {transpose: true, mirrorX: true, mirrorY: true},
	8: {transpose: true, mirrorX: true},
}

// orient returns the picture as a viewer shows it, given its orientation tag.
func orient(stored image.Image, tag int) image.Image {
	if tag < 2 || tag >= len(exifOrientations) {
		return stored
	}
	return &oriented{stored, exifOrientations[tag]}
}

func (o *oriented) ColorModel() color.Model { return o.stored.ColorModel() }

func (o *oriented) Bounds() image.Rectangle {
	size := o.stored.Bounds().Size()
	if o.transpose {
		size.X, size.Y = size.Y, size.X
	}
	return image.Rectangle{Max: size}
}

func (o *oriented) At(x, y int) color.Color {
	p := o.storedPoint(Point{float64(x) + 0.5, float64(y) + 0.5})
	return o.stored.At(int(p.X), int(p.Y))
}

func (o *oriented) storedPoint(p Point) Point {
	size := o.stored.Bounds().Size()
	if o.transpose {
		p.X, p.Y = p.Y, p.X
	}
	if o.mirrorX {
		p.X = float64(size.X) - p.X
	}
	if o.mirrorY {
		p.Y = float64(size.Y) - p.Y
	}
	return p
}

func (o *oriented) storedQuad(q Quad) Quad {
	for i, p := range q {
		q[i] = o.storedPoint(p)
	}
	return q
}
