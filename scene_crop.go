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
	crop, filling, ok := s.asCrop(layout)
	if !ok {
		return nil, false
	}
	apart := func(n reading) bool {
		return s.convincing(n) && !locate.LiesOn(n.quad, margins{0.3, 0.3, 3}.around(filling.Quad))
	}
	if filling != nil && slices.ContainsFunc(found, apart) {
		return nil, false
	}
	stands := layout.Heading
	if filling != nil {
		stands = layout.HeadingAround(*filling)
	}
	whole, certainty := s.bothWays(crop, stands, func(l locate.Line) side { return side{l, s.readCrop(s.img, l.Quad)} }).choose(stands)
	for i := range whole.readings {
		whole.readings[i].doubt(certainty)
	}
	return whole.readings, explained(found) < 1.2*explained(whole.readings)+1
}

// asCrop returns the area as a line if it is too low for more than one, or if one fills much of it.
func (s scene) asCrop(layout locate.Layout) (crop locate.Line, filling *locate.Line, ok bool) {
	const lowest = 64 // pixels
	crop.Quad = picture.Rect(s.area)
	if crop.Quad.Width() > maxLineLength*crop.Quad.Height() {
		return crop, nil, false
	}
	i := slices.IndexFunc(layout.Lines, func(l locate.Line) bool {
		return l.Quad.Height() > 0.3*crop.Quad.Height() && (math.Abs(l.Quad.Heading().X) > 0.97 || l.Quad.Width() < 1.3*l.Quad.Height())
	})
	if i < 0 {
		return crop, nil, s.area.Dy() <= lowest
	}
	filling = &layout.Lines[i]
	crop.Upright = filling.Upright * filling.Quad.Heading().X
	return crop, filling, true
}
