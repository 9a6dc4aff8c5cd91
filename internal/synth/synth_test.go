package synth

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/picture"
)

// testSynthesiser needs no files: it has one font for every kind, and no collections.
func testSynthesiser(t testing.TB) *Synthesiser {
	t.Helper()
	f, ok := parseFont(goregular.TTF)
	if !ok {
		t.Fatal("Go Regular was refused")
	}
	s := &Synthesiser{fonts: fontShelf{}}
	for _, kind := range []fontKind{plainFont, serifFont, displayFont, scriptFont, segmentFont, fallbackFont} {
		s.fonts[kind] = []weighted[[]*font]{{1, []*font{f}}}
	}
	return s
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func TestLinesAreGreyPicturesWithTextThatFits(t *testing.T) {
	s, rng := testSynthesiser(t), seeded(1)
	seen := map[int]bool{}
	for range 1500 {
		width := 16 + 4*rng.IntN(50)
		line, text := s.Line(rng, width)
		if line.Width != width || line.Height != picture.LineHeight {
			t.Fatalf("asked for width %d, got %dx%d", width, line.Width, line.Height)
		}
		if low, high := slices.Min(line.Pix), slices.Max(line.Pix); low < -0.001 || high > 1.001 || low != low {
			t.Fatalf("%q has greys from %v to %v", text, low, high)
		}
		labels := decode.Labels(text)
		if columns := 2*len(labels) - len(slices.Compact(slices.Clone(labels))); columns > width/4 {
			t.Fatalf("%q needs %d columns, more than width %d has", text, columns, width)
		}
		for _, class := range labels {
			seen[class] = true
		}
	}
	if len(seen) != decode.Classes-1 {
		t.Errorf("only %d classes were drawn", len(seen))
	}
}

func TestASeedRepeats(t *testing.T) {
	s := testSynthesiser(t)
	for seed := range uint64(50) {
		first, firstText := s.Line(seeded(seed), 96)
		second, secondText := s.Line(seeded(seed), 96)
		if firstText != secondText || !slices.Equal(first.Pix, second.Pix) {
			t.Fatalf("seed %d gave two pictures: %q and %q", seed, firstText, secondText)
		}
	}
}

func TestEveryDigitIsWhereTheDrawingSays(t *testing.T) {
	s, d := testSynthesiser(t), dice{seeded(2)}
	for _, st := range styles {
		for range 40 {
			drawing := s.draw(d, st.value, 24, 6)
			for _, c := range drawing.Characters {
				if !isDigit(c.Rune) {
					continue
				}
				part := picture.NewPlane(int(c.Right-c.Left)+4, int(drawing.Bottom-drawing.Top)+4)
				part.Paste(drawing.Ink, 2-int(c.Left), 2-int(drawing.Top))
				if slices.Max(part.Pix)-slices.Min(part.Pix) < 0.15 {
					t.Fatalf("%s: no ink for %q from %v to %v", drawing.Style, c.Rune, c.Left, c.Right)
				}
			}
		}
	}
}

func TestLabel(t *testing.T) {
	for text, want := range map[string]string{
		"0047.5": "0047.5", "LOT 4711": "a 4711", "No.5": "a.5", "$4.00": "a4.00", "www.example.com": "a",
		"two words": "a", "12 kg 3": "12 a 3", "−3": "-3", " 1  2 ": "1 2", "": "",
	} {
		if got := label(text); got != want {
			t.Errorf("label(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOnlyTellingDigitsShowTheWayUp(t *testing.T) {
	for text, want := range map[string]bool{"1806": false, "1306": true, "7": false, "1000000007": false} {
		if got := showsWayUp(text, "347"); got != want {
			t.Errorf("showsWayUp(%q) = %v", text, got)
		}
	}
}

func TestWordsCannotPassForNumbers(t *testing.T) {
	s, d := testSynthesiser(t), dice{seeded(3)}
	numberLike := regexp.MustCompile(`^[OoIl]+$|[0-9]`)
	for i := range 3000 {
		if text := s.words(d, 1+i%20); numberLike.MatchString(text) {
			t.Fatalf("%q could be read as a number", text)
		}
	}
}

func TestTraceFollowsTheMiddleOfAStroke(t *testing.T) {
	c := newCanvas(box{0, 0, 40, 40}, 1)
	c.ring(box{10, 5, 30, 35}, 3, 1)
	traced := trace(c.ink, 0.5)
	redrawn := newCanvas(c.area, 1)
	for _, path := range traced {
		redrawn.polyline(path, 3, 1)
	}
	var differing, inked float32
	for i, v := range c.ink.Pix {
		differing, inked = differing+abs(v-redrawn.ink.Pix[i]), inked+v
	}
	if differing > 0.25*inked {
		t.Errorf("the redrawn ring differs in %v of %v pixels", differing, inked)
	}
}

func TestWheelsThatRollTogetherAgree(t *testing.T) {
	c := counter{layout: &layout{dice: dice{seeded(4)}}}
	var carried, idle float32
	for range 500 {
		if rolls := c.rolls("1299"); rolls[3] > 0.3 {
			carried, idle = carried+abs(rolls[3]-rolls[1]), idle+abs(rolls[3]-rolls[0])
		}
	}
	if idle == 0 || carried > idle/4 {
		t.Errorf("the 2 of 1299 lags the last wheel by %v in all, and the 1 by %v", carried, idle)
	}
}

func TestMissingFontsNameTheirPackages(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go.ttf"), goregular.TTF, 0o600); err != nil {
		t.Fatal(err)
	}
	if shelf, err := loadFonts(dir, "# a comment\nplain 1 go go.*\n"); err != nil || len(shelf[plainFont]) != 1 {
		t.Errorf("got %v, %v", shelf, err)
	}
	if _, err := New(Sources{Fonts: dir}); err == nil || !strings.Contains(err.Error(), " fonts-dseg ") {
		t.Errorf("got %v", err)
	}
}
