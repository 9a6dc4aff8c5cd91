// Package annotate makes copies of pictures with their readings drawn on.
package annotate

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/picture"
)

// Blue and orange stay apart for colour-blind eyes.
var (
	acceptedColour = image.NewUniform(color.RGBA{0x00, 0x62, 0xc4, 0xff})
	refusedColour  = image.NewUniform(color.RGBA{0xc4, 0x4a, 0x00, 0xff})
)

var labelFont = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(gobold.TTF) })

// A label is a reading set in type, and where it goes.
type label struct {
	text   string
	face   font.Face
	colour image.Image
	area   image.Rectangle
}

// drawOn returns a copy of img with each number's box and reading. The copy
// grows to the right and below if a reading would otherwise hide its number.
func drawOn(img image.Image, numbers []numlens.Number) (*image.RGBA, error) {
	labels, bounds := make([]label, len(numbers)), img.Bounds()
	for i, number := range numbers {
		var err error
		if labels[i], err = newLabel(number, img.Bounds()); err != nil {
			return nil, err
		}
		bounds = bounds.Union(labels[i].area)
	}
	canvas := image.NewRGBA(bounds)
	draw.Draw(canvas, bounds, image.White, image.Point{}, draw.Src)
	draw.Draw(canvas, img.Bounds(), img, img.Bounds().Min, draw.Src)
	for i, number := range numbers {
		outline(canvas, picture.Corners(number.Box), max(labels[i].area.Dy()/16, 1), labels[i].colour)
	}
	for _, l := range labels {
		draw.Draw(canvas, l.area, l.colour, image.Point{}, draw.Src)
		pen := font.Drawer{Dst: canvas, Src: image.White, Face: l.face, Dot: fixed.P(l.area.Min.X, l.area.Min.Y)}
		pen.Dot.Y += l.face.Metrics().Ascent
		pen.DrawString(l.text)
	}
	return canvas, nil
}

// newLabel puts a reading above its box, or below it if there is no room.
func newLabel(number numlens.Number, bounds image.Rectangle) (l label, err error) {
	l.text, l.colour = fmt.Sprintf(" %s ", number.Text), acceptedColour
	if !number.Accepted {
		l.text, l.colour = fmt.Sprintf(" %s? %s ", number.Text, number.Reason), refusedColour
	}
	typeface, err := labelFont()
	if err != nil {
		return l, err
	}
	size := max(min(0.6*picture.Corners(number.Box).Height(), float64(max(bounds.Dx(), bounds.Dy()))/30), 13)
	if l.face, err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: size, DPI: 72}); err != nil {
		return l, err
	}
	width, height := font.MeasureString(l.face, l.text).Ceil(), l.face.Metrics().Height.Ceil()

	box := number.Box.Bounds()
	at := image.Pt(max(min(box.Min.X, bounds.Max.X-width), bounds.Min.X), box.Min.Y-height)
	if at.Y < bounds.Min.Y {
		at.Y = box.Max.Y
	}
	l.area = image.Rect(0, 0, width, height).Add(at)
	return l, nil
}

// outline drags a square pen, of twice reach across, round a quad.
func outline(canvas draw.Image, quad picture.Quad, reach int, colour image.Image) {
	for i, from := range quad {
		edge := quad[(i+1)%4].Sub(from)
		steps := math.Ceil(edge.Length())
		for step := 0.0; step < steps; step++ {
			at := from.Add(edge.Mul(step / steps))
			x, y := int(math.Round(at.X)), int(math.Round(at.Y))
			draw.Draw(canvas, image.Rect(x-reach, y-reach, x+reach, y+reach), colour, image.Point{}, draw.Src)
		}
	}
}
