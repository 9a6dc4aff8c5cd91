package numlens_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/testpicture"
)

// sheet is white paper to write on.
type sheet struct {
	*image.Gray
	t *testing.T
}

func newSheet(t *testing.T, width, height int) sheet {
	return sheet{onSheet(new(image.Gray), image.Rect(0, 0, width, height)), t}
}

// write puts text around a point, with digits of a height, turned clockwise by so many degrees.
func (s sheet) write(text string, x, y, height, degrees float64) sheet {
	const drawnHeight = 29
	src := testpicture.Draw(s.t, text)
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	a, b, u, v := cos*height/drawnHeight, sin*height/drawnHeight, float64(src.Rect.Dx())/2, float64(src.Rect.Dy())/2
	xdraw.BiLinear.Transform(s.Gray, f64.Aff3{a, -b, x - a*u + b*v, b, a, y - b*u - a*v}, src, src.Rect.Inset(3), draw.Src, nil)
	return s
}

func (s sheet) want(name, want string) {
	s.t.Helper()
	if got := read(s.t, s.Gray); summary(got) != want {
		s.t.Errorf("%s: got %+v, want %q", name, got, want)
	}
}

func TestAnyAngleWithABoxThatStartsAtTheFirstDigit(t *testing.T) {
	for degrees := 0.0; degrees < 360; degrees += 22.5 {
		got := read(t, newSheet(t, 300, 240).write("47325", 140, 130, 24, degrees).Gray)
		if summary(got) != "47325" {
			t.Errorf("%g°: got %+v", degrees, got)
			continue
		}
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		const left, top = -48, -16
		corner := got[0].Box[0]
		if miss := math.Hypot(140+left*cos-top*sin-float64(corner[0]), 130+left*sin+top*cos-float64(corner[1])); miss > 12 {
			t.Errorf("%g°: the box %v starts %.0f pixels from its place", degrees, got[0].Box, miss)
		}
	}
}

func TestDigitsFromEightPixelsToTheWholeFrame(t *testing.T) {
	for _, height := range []float64{8, 11, 15, 22, 45, 90, 180} {
		newSheet(t, 640, 480).write("2847", 320, 200, height, 5).want(fmt.Sprint(height, " pixels"), "2847")
	}
}

func TestNumbersComeOnceEachInThePagesOwnOrder(t *testing.T) {
	for _, degrees := range []float64{0, 12, 90, 180} {
		s := newSheet(t, 520, 520)
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		for i, text := range []string{"Order 5173", "24.50", "Boxes", "7", "-3.2 kg", "31/12/2026"} {
			x, y := float64(i%2*240-120), float64(i/2*50-50)
			s.write(text, 260+x*cos-y*sin, 260+x*sin+y*cos, 16, degrees)
		}
		s.want(fmt.Sprint(degrees, "°"), "5173|24.50|7|-3.2|31/12/2026")
	}
}

func TestNumbersThatReadBothWaysStandAsThePictureDoes(t *testing.T) {
	for _, text := range []string{"6", "9", "66", "908"} {
		newSheet(t, 400, 300).write(text, 200, 150, 24, 0).want(text+" alone", text)
		for degrees, y := range map[float64]float64{0: 80, 180: 220} {
			s := newSheet(t, 400, 300).write(text, 200, 150, 24, degrees).write("Keep this way up", 200, y, 20, degrees)
			s.want(fmt.Sprint(text, " under words at ", degrees, "°"), text)
		}
	}
}

func TestALargeNumberDoesNotHideASmallOne(t *testing.T) {
	newSheet(t, 400, 200).write("4735", 200, 120, 90, 0).write("Bay 3", 70, 25, 16, 0).want("a placard", "3|4735")
}

func TestATableIsReadAcrossTheSeamsOfItsScan(t *testing.T) {
	s, rng := newSheet(t, 900, 700), rand.New(rand.NewPCG(1, 1))
	var want []string
	for i := range 60 {
		want = append(want, fmt.Sprint(10+rng.IntN(99990)))
		s.write(want[i], float64(90+i%6*140), float64(40+i/6*66), 18, 0)
	}
	got := strings.Split(summary(read(t, s.Gray, numlens.WithMinConfidence(0.5))), "|")
	if strings.Join(got, " ") != strings.Join(want, " ") {
		t.Errorf("got\n%v, want\n%v", got, want)
	}
}

func TestOuterDigitsJoinAProductCodeOnlyIfItsCheckAgrees(t *testing.T) {
	for last, want := range map[string]string{"2": "0 36000 29145 2", "3": "0|36000 29145|3"} {
		s := newSheet(t, 420, 200).write("36000  29145", 210, 100, 20, 0).write("0", 58, 100, 18, 0).write(last, 362, 100, 18, 0)
		if got := summary(read(t, s.Gray, numlens.WithMinConfidence(0.3))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWordsAndPatternsHoldNoNumber(t *testing.T) {
	words := newSheet(t, 480, 320)
	for i, text := range []string{"SOLD BY BOB OLSSON", "Illinois oil is good", "A lossless zigzag", "I go, so I lose"} {
		words.write(text, 240, float64(50+70*i), 20, 3)
	}
	fence, grain, rng := newSheet(t, 320, 240), newSheet(t, 320, 240), rand.New(rand.NewPCG(2, 2))
	for i := range grain.Pix {
		grain.Pix[i] = uint8(rng.IntN(256))
		if x, y := i%320, i/320; x%12 < 3 && y%60 < 45 {
			fence.SetGray(x, y, color.Gray{})
		}
	}
	shapes := newSheet(t, 480, 320)
	for i := range shapes.Pix {
		x, y := float64(i%480%160-80), float64(i/480%160-40-i%480/160%2*80)
		ring, stroke := math.Abs(math.Hypot(1.3*x, y)-30) < 3, math.Abs(x+y/8) < 3 && math.Abs(y) < 30
		if isRing := i%480/160%2 == i/480/160; isRing && ring || !isRing && stroke {
			shapes.Pix[i] = 0
		}
	}
	for name, s := range map[string]sheet{"words": words, "a fence": fence, "grain": grain, "rings and strokes": shapes} {
		for _, n := range read(t, s.Gray) {
			if n.Accepted {
				t.Errorf("%s: accepted %+v", name, n)
			}
		}
	}
}
