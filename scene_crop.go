package numlens

import (
	"math"
	"slices"

	"github.com/numlens/numlens/internal/locate"
	"github.com/numlens/numlens/internal/picture"
)

// readAsCrop reads the whole area as one line, either way up, if it may be a crop of one.
// It reports whether that explains the picture about as well as the numbers that were found in it.
func (s scene) readAsCrop(layout locate.Layout, found []reading) ([]reading, bool) {
	if !s.mayBeCrop(layout) {
		return nil, false
	}
	q := picture.Rect(s.area)
	whole := s.readLine(s.img, q)
	if !s.sure(whole) || !showWayUp(whole) {
		if turned := s.readLine(s.img, q.Turned(2)); explained(turned) > 1.3*explained(whole)+0.6 {
			whole = turned
		}
	}
	return whole, explained(found) < 1.2*explained(whole)+1
}

// mayBeCrop reports whether the area is too low for more than a line, or a level line fills much of it.
func (s scene) mayBeCrop(layout locate.Layout) bool {
	const lowest = 64 // pixels
	width, height := float64(s.area.Dx()), float64(s.area.Dy())
	if width > maxLineLength*height {
		return false
	}
	return height <= lowest || slices.ContainsFunc(layout.Lines, func(l locate.Line) bool {
		return l.Quad.Height() > 0.3*height && (math.Abs(l.Quad.Heading().X) > 0.97 || l.Quad.Width() < 1.3*l.Quad.Height())
	})
}
