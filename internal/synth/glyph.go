package synth

import (
	"image"
	"slices"
	"sync"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/numlens/numlens/internal/picture"
)

const (
	glyphHeight = 36 // of a digit, in a glyph's pixels
	glyphMargin = 4  // pixels around the outline, for bolder weights to grow into
)

// glyph is a character as a distance field, from which any size and weight can be stamped.
// Lengths are in digit heights, from the top left of a digit.
type glyph struct {
	depth   *picture.Plane // distance inside the outline; negative outside
	bounds  box            // of the outline
	advance float32
	stem    float32      // half the width of the thickest stroke
	strokes func() shape // its centre lines, for drawing it with a pen or in dots
}

func newGlyph(outline sfnt.Segments, advance float32) *glyph {
	if len(outline) == 0 {
		return nil
	}
	b := outlineBox(outline)
	g := &glyph{
		depth:   distanceField(rasterise(outline, b.grown(glyphMargin, glyphMargin))),
		bounds:  box{b.left / glyphHeight, 1 + b.top/glyphHeight, b.right / glyphHeight, 1 + b.bottom/glyphHeight},
		advance: advance / glyphHeight,
	}
	g.stem = slices.Max(g.depth.Pix)
	g.strokes = sync.OnceValue(func() shape {
		return trace(g.depth, -0.2/glyphHeight).moved(func(p point) point {
			return point{(p.x - glyphMargin) / glyphHeight, (p.y-glyphMargin)/glyphHeight + g.bounds.top}
		})
	})
	return g
}

func toFixed(v float32) fixed.Int26_6   { return fixed.Int26_6(v * 64) }
func fromFixed(v fixed.Int26_6) float32 { return float32(v) / 64 }

func outlineBox(outline sfnt.Segments) box {
	b := outline.Bounds()
	return box{fromFixed(b.Min.X), fromFixed(b.Min.Y), fromFixed(b.Max.X), fromFixed(b.Max.Y)}
}

func rasterise(outline sfnt.Segments, area box) *image.Alpha {
	r := vector.NewRasterizer(int(area.width())+1, int(area.height())+1)
	for _, segment := range outline {
		var p [3]point
		for i, arg := range segment.Args {
			p[i] = point{fromFixed(arg.X) - area.left, fromFixed(arg.Y) - area.top}
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			r.MoveTo(p[0].x, p[0].y)
		case sfnt.SegmentOpLineTo:
			r.LineTo(p[0].x, p[0].y)
		case sfnt.SegmentOpQuadTo:
			r.QuadTo(p[0].x, p[0].y, p[1].x, p[1].y)
		case sfnt.SegmentOpCubeTo:
			r.CubeTo(p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y)
		}
	}
	cover := image.NewAlpha(r.Bounds())
	r.Draw(cover, cover.Rect, image.Opaque, image.Point{})
	return cover
}

// distanceField returns how far inside the covered area each pixel lies, in digit heights.
func distanceField(cover *image.Alpha) *picture.Plane {
	width, height := cover.Rect.Dx(), cover.Rect.Dy()
	inside, outside := picture.NewPlane(width, height), picture.NewPlane(width, height)
	for i, alpha := range cover.Pix {
		inside.Pix[i], outside.Pix[i] = float32(alpha)/255, 1-float32(alpha)/255
	}
	spreadDistance(inside)
	spreadDistance(outside)
	for i, in := range inside.Pix {
		if out := outside.Pix[i]; out > in {
			in = 1 - out
		}
		inside.Pix[i] = (in - 0.5) / glyphHeight
	}
	return inside
}

// spreadDistance gives each wholly covered pixel its chamfer distance from the bare ground.
func spreadDistance(p *picture.Plane) {
	const diagonal = 1.41
	for i, cover := range p.Pix {
		if cover > 0.99 {
			p.Pix[i] = glyphHeight
		}
	}
	for range 2 {
		for i := p.Width + 1; i < len(p.Pix); i++ {
			above := p.Pix[i-p.Width-1:]
			p.Pix[i] = min(p.Pix[i], min(p.Pix[i-1], above[1])+1, min(above[0], above[2])+diagonal)
		}
		slices.Reverse(p.Pix)
	}
}

// impression says how a glyph is stamped.
type impression struct {
	weight  float32 // added to each side of the strokes
	outline float32 // if not 0, only a rim this wide is inked
	level   float32
}

// stamp draws a glyph with the top left of its cell at a point.
func (c *canvas) stamp(g *glyph, at point, size float32, how impression) {
	b := g.bounds
	b = box{at.x + b.left*size, at.y + b.top*size, at.x + b.right*size, at.y + b.bottom*size}
	left, top, right, bottom := c.touch(b.grown(how.weight*size, how.weight*size))
	origin, sharpness := c.pixel(point{b.left, b.top}), size*c.scale
	step := glyphHeight / sharpness
	for y := top; y < bottom; y++ {
		row, v := c.ink.Row(y), (float32(y)+0.5-origin.y)*step+glyphMargin
		for x := left; x < right; x++ {
			depth := g.depth.At((float32(x)+0.5-origin.x)*step+glyphMargin, v) + how.weight
			if how.outline > 0 {
				depth = min(depth, how.outline-depth)
			}
			row[x] = mix(row[x], how.level, clamp(0.5+depth*sharpness, 0, 1))
		}
	}
}
