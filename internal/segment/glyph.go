package segment

import (
	"image"
	"math"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// Glyph is one character.
type Glyph struct {
	Bounds image.Rectangle
	// Mark is one of . , - : or 0 for a character that has to be classified.
	Mark   rune
	labels []int32 // of its blobs
	piece  int     // the height of the tallest of them
}

// IsDigit reports whether the glyph has a digit's size, and is no mark.
func (g Glyph) IsDigit() bool { return g.Mark == 0 }

// Ink makes dst the ink of one glyph, without that of its neighbours.
func (p *Page) Ink(dst *picture.Plane, g Glyph) {
	r := g.Bounds.Inset(-1).Intersect(image.Rect(0, 0, p.ink.Width, p.ink.Height))
	dst.Reset(r.Dx(), r.Dy())
	dst.Paste(&p.ink, -r.Min.X, -r.Min.Y)
	for y := range dst.Height {
		for x, label := range p.labels[(r.Min.Y+y)*p.ink.Width+r.Min.X:][:dst.Width] {
			if label != 0 && !slices.Contains(g.labels, label) {
				dst.Row(y)[x] = 0
			}
		}
	}
}

// glyphs turns the blobs of a number, sorted from the left, into its characters.
func (p *Page) glyphs(blobs []*blob) (glyphs []Glyph) {
	joined := join(blobs)
	height := 0
	for _, g := range joined {
		height = max(height, g.Bounds.Dy())
	}
	tall := func(g Glyph) bool { return 2*g.Bounds.Dy() > height && 4*g.piece > height }
	first := slices.IndexFunc(joined, tall)
	if first < 0 {
		return nil
	}
	line := joined[first].Bounds // the nearest digit
	for _, g := range joined {
		if tall(g) {
			line, glyphs = g.Bounds, append(glyphs, p.split(g)...)
		} else if g.Mark = markOf(g, line); g.Mark != 0 {
			glyphs = append(glyphs, g)
		}
	}
	return glyphs
}

// join puts blobs that stand over each other together: the pieces of a broken digit, or a colon's dots.
func join(blobs []*blob) (glyphs []Glyph) {
	for _, b := range blobs {
		if len(glyphs) > 0 {
			g := &glyphs[len(glyphs)-1]
			overlap := min(g.Bounds.Max.X, b.Max.X) - b.Min.X
			bothWhole := 3*min(b.Dy(), g.piece) > 2*g.Bounds.Union(b.Rectangle).Dy()                      // as slanted digits are
			flag := b.Dx() > b.Dy() && 4*(b.middle()-g.Bounds.Min.Y) < g.Bounds.Dy() && overlap > -b.Dy() // as a 5 has
			if 2*overlap > min(g.Bounds.Dx(), b.Dx()) && !bothWhole || flag {
				g.Bounds, g.labels, g.piece = g.Bounds.Union(b.Rectangle), append(g.labels, b.label), max(g.piece, b.Dy())
				continue
			}
		}
		glyphs = append(glyphs, Glyph{Bounds: b.Rectangle, labels: []int32{b.label}, piece: b.Dy()})
	}
	return glyphs
}

// markOf tells a small glyph by its shape and its place beside a digit. It returns 0 for a speck.
func markOf(g Glyph, digit image.Rectangle) rune {
	share := func(pixels int) float64 { return float64(pixels) / float64(digit.Dy()) }
	top, bottom := share(g.Bounds.Min.Y-digit.Min.Y), share(g.Bounds.Max.Y-digit.Min.Y)
	width, height := share(g.Bounds.Dx()), bottom-top
	switch {
	case max(width, height) < 0.08:
		return 0
	case len(g.labels) == 2 && height > 0.4 && width < 0.35:
		return ':'
	case width > 1.6*height && width > 0.2 && top > 0.3 && bottom < 0.8:
		return '-'
	case top < 0.65 || width > 0.4:
		return 0
	case bottom > 1.1 && height > 1.3*width:
		return ','
	}
	return '.'
}

// split cuts touching digits apart, where the ink is thinnest near even steps.
func (p *Page) split(g Glyph) (parts []Glyph) {
	const widest, usualWidth = 1.2, 0.7 // of one digit, in heights
	length := float64(g.Bounds.Dx()) / float64(g.Bounds.Dy())
	if length <= widest {
		return []Glyph{g}
	}
	var ink picture.Plane
	p.Ink(&ink, g)
	count := int(math.Round(length / usualWidth))
	step, part := ink.Width/count, g
	for i := 1; i < count; i++ {
		cut, least := 0, float32(math.Inf(1))
		for x := i*ink.Width/count - step/3; x <= i*ink.Width/count+step/3; x++ {
			var sum float32
			for y := range ink.Height {
				sum += ink.Row(y)[x]
			}
			if sum < least {
				cut, least = x, sum
			}
		}
		part.Bounds.Max.X = g.Bounds.Min.X + cut - 1
		parts = append(parts, part)
		part.Bounds.Min.X = part.Bounds.Max.X + 1
	}
	part.Bounds.Max.X = g.Bounds.Max.X
	return append(parts, part)
}
