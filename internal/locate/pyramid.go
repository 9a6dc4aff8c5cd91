package locate

import (
	"image"
	"math"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

const (
	// mostHeld is the size in pixels of the largest level that is held whole.
	// Larger ones are taken from the picture a window at a time.
	mostHeld = 1 << 20
	// tallestLegible is the height of the largest digits that the network sees well.
	tallestLegible = 22
)

// level is a part of a picture, shrunk.
type level struct {
	img    image.Image
	origin picture.Point
	scale  float64         // picture pixels to one of the level's
	bounds image.Rectangle // from 0, 0
	held   *picture.Plane  // nil if the level is not held whole
}

// pyramid is levels of an area, each half the size of the one before,
// down to one on which digits that fill the area are legible.
type pyramid []*level

func newPyramid(img image.Image, area image.Rectangle, firstScale float64) (levels pyramid) {
	for scale := firstScale; ; scale *= 2 {
		shrink := func(side int) int { return max(int(math.Round(float64(side)/scale)), 1) }
		size := image.Pt(shrink(area.Dx()), shrink(area.Dy()))
		l := &level{img: img, origin: picture.Rect(area)[0], scale: scale, bounds: image.Rectangle{Max: size}}
		if len(levels) > 0 && size.X*size.Y <= mostHeld {
			plane := picture.NewPlane(size.X, size.Y)
			if finer := levels[len(levels)-1].held; finer != nil {
				picture.Warp(plane, finer, picture.Rect(image.Rectangle{Max: size.Mul(2)}))
			} else {
				l.window(plane, l.bounds)
			}
			l.held = plane
		}
		levels = append(levels, l)
		if min(size.X, size.Y) <= tallestLegible {
			return levels
		}
	}
}

// sample fills dst with a part of the picture, from the coarsest level that is fine enough.
func (p pyramid) sample(dst *picture.Plane, q picture.Quad) {
	for _, l := range slices.Backward(p) {
		if l.held != nil && 0.9*l.scale < q.Height()/float64(dst.Height) {
			for i, corner := range q {
				q[i] = corner.Sub(l.origin).Mul(1 / l.scale)
			}
			picture.Warp(dst, l.held, q)
			return
		}
	}
	picture.Sample(dst, p[0].img, q)
}

func (l *level) inPicture(p picture.Point) picture.Point { return l.origin.Add(p.Mul(l.scale)) }

// window makes dst a part of the level.
func (l *level) window(dst *picture.Plane, part image.Rectangle) {
	dst.Reset(part.Dx(), part.Dy())
	if l.held != nil {
		dst.Paste(l.held, -part.Min.X, -part.Min.Y)
		return
	}
	q := picture.Rect(part)
	for i, corner := range q {
		q[i] = l.inPicture(corner)
	}
	picture.Sample(dst, l.img, q)
}
