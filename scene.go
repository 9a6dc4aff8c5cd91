package numlens

import (
	"context"
	"image"
	"slices"
	"sync"

	"github.com/numlens/numlens/internal/locate"
	"github.com/numlens/numlens/internal/spread"
)

var embeddedDetector = sync.OnceValues(func() (*locate.Detector, error) {
	detector, err := EmbeddedModel("detector")
	if err != nil {
		return nil, err
	}
	sifter, err := EmbeddedModel("sifter")
	if err != nil {
		return nil, err
	}
	return locate.New(detector.Net, sifter.Net), nil
})

const (
	// A line is read if it looks this much like a number, or is one of the likeliest few.
	likelyNumber, alwaysRead = 0.6, 4
	// mostSecondLook is the size in pixels of the largest picture that is searched twice.
	mostSecondLook = 1 << 19
)

// scene is the search for numbers in one picture.
type scene struct {
	*Reader
	img  image.Image
	area image.Rectangle
}

// readScene finds and reads the numbers in an area of a picture.
func (r *Reader) readScene(ctx context.Context, img image.Image, area image.Rectangle) ([]Number, error) {
	s := scene{r, img, area}
	layout, found, err := s.search(ctx, locate.FirstLook)
	if err != nil {
		return nil, err
	}
	if whole, ok := s.readAsCrop(layout, found); ok {
		found = whole
	} else if s.needsSecondLook(layout, found) {
		_, more, err := s.search(ctx, locate.SecondLook)
		if err != nil {
			return nil, err
		}
		found = distinct(append(found, more...))
	}
	return r.judgeAll(inReadingOrder(found), img.Bounds()), nil
}

// needsSecondLook reports whether something looks like a number, and yet none is convincing.
func (s scene) needsSecondLook(layout locate.Layout, found []reading) bool {
	return s.area.Dx()*s.area.Dy() <= mostSecondLook && !slices.ContainsFunc(found, s.convincing) &&
		len(layout.Lines) > 0
}

func (s scene) convincing(n reading) bool { return s.judge(n, s.area).Accepted }

// search locates lines, and reads those that may hold numbers, each the right way up.
func (s scene) search(ctx context.Context, look locate.Look) (layout locate.Layout, found []reading, err error) {
	detector, err := embeddedDetector()
	if err != nil {
		return layout, nil, err
	}
	if layout, err = detector.Find(ctx, s.img, s.area, look); err != nil {
		return layout, nil, err
	}
	byLine, err := spread.Map(ctx, worthReading(layout.Lines), func(l locate.Line) []reading {
		stands := layout.HeadingAround(l)
		return s.settle(s.bothWays(l, stands, s.glanceAt), stands)
	})
	found = s.completeProductCodes(distinct(slices.Concat(byLine...)))
	s.doubtChanceShapes(layout, found)
	return layout, slices.DeleteFunc(found, isClutter), err
}

func worthReading(lines []locate.Line) (worthy []locate.Line) {
	for i, line := range lines {
		if i < alwaysRead || line.Promise() > likelyNumber {
			worthy = append(worthy, line)
		}
	}
	return worthy
}
