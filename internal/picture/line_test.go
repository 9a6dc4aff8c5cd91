package picture_test

import (
	"math"
	"testing"

	"github.com/numlens/numlens/internal/picture"
)

func isStroke(x, y int) bool { return x%12 < 3 && y >= 6 && y < 26 }

func normalisedStrokes(grey func(x, y int, stroke bool) float32) *picture.Plane {
	p := picture.NewPlane(120, picture.LineHeight)
	for i := range p.Pix {
		x, y := i%p.Width, i/p.Width
		p.Pix[i] = grey(x, y, isStroke(x, y))
	}
	picture.NormaliseLine(p)
	return p
}

func TestNormaliseLineMakesInkPositive(t *testing.T) {
	either := func(stroke bool, ink, ground float32) float32 {
		if stroke {
			return ink
		}
		return ground
	}
	for name, grey := range map[string]func(x, y int, stroke bool) float32{
		"dark on light": func(_, _ int, stroke bool) float32 { return either(stroke, 0, 1) },
		"light on dark": func(_, _ int, stroke bool) float32 { return either(stroke, 1, 0) },
		"faint":         func(_, _ int, stroke bool) float32 { return either(stroke, 0.47, 0.5) },
		"in a shadow":   func(x, _ int, stroke bool) float32 { return either(stroke, 0.4, 1) * (0.2 + float32(x)/150) },
		"in a bright frame": func(_, y int, stroke bool) float32 {
			return either(y == 0, 1, either(stroke, 0.3, 0.5))
		},
	} {
		p := normalisedStrokes(grey)
		for x, v := range p.Row(picture.LineHeight / 2) {
			if isStroke(x, picture.LineHeight/2) != (v > 0.7) {
				t.Errorf("%s: column %d is %.2f", name, x, v)
				break
			}
		}
	}
}

func TestNormaliseLineLeavesABlankBlank(t *testing.T) {
	for _, v := range normalisedStrokes(func(int, int, bool) float32 { return 0.8 }).Pix {
		if !(math.Abs(float64(v)) < 0.01) {
			t.Fatalf("a blank line has the value %v", v)
		}
	}
}
