package segment

import (
	"image"
	"strings"
	"testing"

	"github.com/numlens/numlens/internal/picture"
)

type canvas struct{ *picture.Plane }

func (c canvas) paint(x, y, width, height int, value float32) {
	patch := picture.NewPlane(width, height)
	patch.Fill(value)
	c.Paste(patch, x, y)
}

func (c canvas) ring(x, y, width, height int) {
	c.paint(x, y, width, height, 0)
	c.paint(x+3, y+3, width-6, height-6, 1)
}

// write draws "0" as a ring 30 high, "8" as two that touch, "=" as a broken one, and marks.
func (c canvas) write(x, y int, text string) {
	for _, r := range text {
		switch r {
		case '0':
			c.ring(x, y, 20, 30)
		case '8':
			c.ring(x, y, 20, 30)
			c.paint(x+20, y+14, 2, 2, 0)
			x += 22
			c.ring(x, y, 20, 30)
		case '=':
			c.ring(x, y, 20, 30)
			c.paint(x, y+14, 20, 3, 1)
		case '-':
			c.paint(x+4, y+15, 12, 3, 0)
		case ':':
			c.paint(x+8, y+8, 4, 4, 0)
			fallthrough
		case '.':
			c.paint(x+8, y+26, 4, 4, 0)
		}
		x += 25
	}
}

func TestCutGroupsCharactersIntoNumbers(t *testing.T) {
	c := canvas{picture.NewPlane(500, 200)}
	c.Fill(1)
	c.ring(2, 2, 496, 196)
	c.write(20, 24, "-00.0")
	c.write(300, 20, "0:0=")
	c.write(30, 100, "80    0")
	for _, light := range []bool{false, true} {
		if light {
			c.Invert()
		}
		page := Cut(c.Plane, 10)
		var got []string
		for _, glyphs := range page.Numbers {
			var text []rune
			for _, g := range glyphs {
				text = append(text, g.Mark)
			}
			got = append(got, strings.ReplaceAll(string(text), "\x00", "d"))
		}
		if got := strings.Join(got, " "); got != "-dd.d ddd d d:dd" {
			t.Fatalf("light ink %v: got %q", light, got)
		}
		if got := Bounds(page.Numbers[3]); got != image.Rect(300, 20, 395, 50) {
			t.Errorf("light ink %v: got bounds %v", light, got)
		}
	}
}
