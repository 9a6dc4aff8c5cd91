package numlens

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"sync"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/locate"
)

var embeddedDetector = sync.OnceValues(func() (*locate.Detector, error) {
	data, err := modelFiles.ReadFile("models/detector.safetensors")
	if err != nil {
		return nil, err
	}
	file, err := bp.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("the embedded detector: %w", err)
	}
	return locate.New(file.Net), nil
})

const (
	// A line is read if it looks this much like a number, and so are the likeliest few of the others.
	likelyNumber = 0.4
	longShots    = 4
	// mostSecondLook is the size in pixels of the largest picture that is searched twice.
	mostSecondLook = 1 << 20
)

// scene is the search for numbers in one picture.
type scene struct {
	*Reader
	img  image.Image
	area image.Rectangle
}

// readScene finds and reads the numbers in an area of a picture.
func (r *Reader) readScene(ctx context.Context, img image.Image, area image.Rectangle) ([]Number, error) {
	detector, err := embeddedDetector()
	if err != nil {
		return nil, err
	}
	s := scene{r, img, area}
	var found []reading
	for _, look := range []locate.Look{locate.FirstLook, locate.SecondLook} {
		layout, err := detector.Find(ctx, img, area, look)
		if err != nil {
			return nil, err
		}
		more, err := s.readLayout(ctx, layout)
		if err != nil {
			return nil, err
		}
		found = distinct(append(found, more...))
		if look == locate.FirstLook {
			if whole, ok := s.readAsCrop(layout, found); ok {
				return r.judgeAll(whole, img.Bounds()), nil
			}
		}
		if slices.ContainsFunc(found, s.convincing) || area.Dx()*area.Dy() > mostSecondLook {
			break
		}
	}
	return r.judgeAll(inReadingOrder(found), img.Bounds()), nil
}

func (s scene) convincing(n reading) bool { return s.judge(n, s.area).Accepted }

// promise is how much a line looks like a number, from 0 to 1.
func promise(l locate.Line) float64 { return l.Text * l.Digits }

// readLayout reads the lines that may hold numbers, each the right way up.
func (s scene) readLayout(ctx context.Context, layout locate.Layout) ([]reading, error) {
	slices.SortStableFunc(layout.Lines, func(a, b locate.Line) int { return cmp.Compare(promise(b), promise(a)) })
	var lines []turnable
	stands, spare := layout.Heading, longShots
	for _, line := range layout.Lines {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if promise(line) < likelyNumber {
			if spare--; spare < 0 {
				break
			}
		}
		t := s.glanceBothWays(line, layout.Heading)
		lines, stands = append(lines, t), stands.Add(t.vote())
	}
	var found []reading
	for _, t := range lines {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		found = append(found, s.settle(t, stands)...)
	}
	return found, nil
}
