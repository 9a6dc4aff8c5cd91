package numlens_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	xdraw "golang.org/x/image/draw"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/testpicture"
)

func read(t *testing.T, img image.Image, options ...numlens.Option) []numlens.Number {
	t.Helper()
	reader, err := numlens.New(options...)
	if err != nil {
		t.Fatal(err)
	}
	numbers, err := reader.Read(t.Context(), img)
	if err != nil {
		t.Fatal(err)
	}
	return numbers
}

// summary lists the numbers, each refused one with its reason.
func summary(numbers []numlens.Number) string {
	var texts []string
	for _, n := range numbers {
		if !n.Accepted {
			n.Text += "?" + string(n.Reason)
		}
		texts = append(texts, n.Text)
	}
	return strings.Join(texts, "|")
}

// wantBothWays reads a picture as a crop and as a whole picture.
func wantBothWays(t *testing.T, name string, img image.Image, want string) {
	t.Helper()
	if got := read(t, img, numlens.WithLine()); summary(got) != want {
		t.Errorf("%s, as a line: got %+v, want %q", name, got, want)
	}
	if got := read(t, img); summary(got) != want {
		t.Errorf("%s, as a whole picture: got %+v, want %q", name, got, want)
	}
}

func open(t *testing.T, path string) image.Image {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	img, err := numlens.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func scaled(src image.Image, height int) *image.Gray {
	dst := image.NewGray(image.Rect(0, 0, src.Bounds().Dx()*height/src.Bounds().Dy(), height))
	xdraw.BiLinear.Scale(dst, dst.Rect, src, src.Bounds(), draw.Src, nil)
	return dst
}

// onSheet puts a picture, where it is, on a white sheet with these bounds.
func onSheet(src image.Image, sheet image.Rectangle) *image.Gray {
	dst := image.NewGray(sheet)
	draw.Draw(dst, sheet, image.White, image.Point{}, draw.Src)
	draw.Draw(dst, src.Bounds(), src, src.Bounds().Min, draw.Src)
	return dst
}

func coloured(src *image.Gray, ink, ground color.Color) image.Image {
	dst := image.NewRGBA(src.Rect)
	draw.Draw(dst, dst.Rect, image.NewUniform(ink), image.Point{}, draw.Src)
	draw.DrawMask(dst, dst.Rect, image.NewUniform(ground), image.Point{}, (*image.Alpha)(src), image.Point{}, draw.Over)
	return dst
}

func TestCleanTexts(t *testing.T) {
	long := strings.Repeat("31415926535897932384", 10)
	for _, text := range []string{"7", "6", "9", "1", "007", "1100229", "0.05", "1,234,567.89", "-40", "31/12/2026", "10:45", long} {
		wantBothWays(t, text, testpicture.Draw(t, text), text)
	}
	for text, want := range map[string]string{"−3.5": "-3.5", "LOT 4711": "4711", "No. 12 of 340": "12|340", "Welcome": "", "": ""} {
		wantBothWays(t, text, testpicture.Draw(t, text), want)
	}
}

func TestAnySizeColourAndMargin(t *testing.T) {
	const text = "2048.75"
	clean := testpicture.Draw(t, text)
	for name, img := range map[string]image.Image{
		"digits 8 pixels high": scaled(clean, 13),
		"800 pixels high":      scaled(clean, 800),
		"white on black":       coloured(clean, color.White, color.Black),
		"red on as bright":     coloured(clean, color.RGBA{255, 0, 0, 255}, color.RGBA{0, 130, 0, 255}),
		"faint":                coloured(clean, color.Gray{120}, color.Gray{140}),
		"no margin":            clean.SubImage(image.Rect(13, 8, clean.Rect.Dx()-13, 39)),
		"wide margins":         onSheet(clean, clean.Rect.Inset(-40)),
		"corner of a sheet":    onSheet(clean, image.Rect(-20, -600, 900, 70)),
	} {
		wantBothWays(t, name, img, text)
	}
}

func TestWallsOfFormBoxesAreNoDigits(t *testing.T) {
	const text, box = "41709", 44
	form := onSheet(new(image.Gray), image.Rect(0, 0, box*len(text)+14, 62))
	for i, digit := range text {
		cell := image.Rect(6+i*box, 4, 8+(i+1)*box, 58)
		draw.Draw(form, cell, image.Black, image.Point{}, draw.Src)
		draw.Draw(form, cell.Inset(2), onSheet(testpicture.Draw(t, string(digit)), cell.Sub(cell.Min).Inset(-4)), image.Pt(2, -2), draw.Src)
	}
	wantBothWays(t, "boxes", form, text)
}

func TestEveryPictureFormReadsAlike(t *testing.T) {
	paths, _ := filepath.Glob("internal/picture/testdata/forms/*")
	for _, path := range append(paths, "internal/picture/testdata/clean.png") {
		wantBothWays(t, path, open(t, path), "47.10")
	}
}

func TestExamples(t *testing.T) {
	wantBothWays(t, "handwriting", open(t, "examples/handwriting.png"), "27183")
	wantBothWays(t, "display", open(t, "examples/display.png"), "-28.5")
	for name, want := range map[string]string{"label.jpg": "4711", "meter.jpg": "00472", "barcode.png": "2001234567893"} {
		if got := summary(read(t, open(t, "examples/"+name))); strings.ReplaceAll(got, " ", "") != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestRulesAndThreshold(t *testing.T) {
	for _, c := range []struct {
		text   string
		option numlens.Option
		want   string
	}{
		{"1234", numlens.WithPattern(`\d{4}`), "1234"},
		{"1234", numlens.WithPattern(`\d{5}`), "1234?pattern"},
		{"4006381333931", numlens.WithCheck(numlens.GTIN), "4006381333931"},
		{"4006381333937", numlens.WithCheck(numlens.GTIN), "4006381333937?check"},
		{"79927398713", numlens.WithCheck("Luhn"), "79927398713"},
		{"1234", numlens.WithMinConfidence(1), "1234?unsure"},
	} {
		if got := summary(read(t, testpicture.Draw(t, c.text), numlens.WithLine(), c.option)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestWrongOptions(t *testing.T) {
	for i, option := range []numlens.Option{
		numlens.WithPattern(`(`), numlens.WithPattern(`[a-z]+`), numlens.WithCheck("crc"),
		numlens.WithMinConfidence(90), numlens.WithRegion(image.Rectangle{}),
	} {
		if _, err := numlens.New(option); !errors.Is(err, numlens.ErrOption) {
			t.Errorf("option %d: got %v", i, err)
		}
	}
	if _, err := numlens.New(numlens.WithModelFile("go.mod")); err == nil || errors.Is(err, numlens.ErrOption) {
		t.Errorf("a file that is no model gave %v", err)
	}
}

func TestRegionKeepsThePicturesCoordinates(t *testing.T) {
	img := testpicture.Draw(t, "12        345")
	right := image.Rect(100, 0, 1000, 1000)
	got := read(t, img, numlens.WithLine(), numlens.WithRegion(right))
	if summary(got) != "345" || got[0].Box[0][0] < 130 || got[0].Box[0][0] > 155 || got[0].Box[2][0] < img.Rect.Dx()-22 {
		t.Errorf("got %+v", got)
	}
	reader, _ := numlens.New(numlens.WithRegion(right.Add(image.Pt(500, 0))))
	if _, err := reader.Read(t.Context(), img); err == nil {
		t.Error("a region outside the picture gave no error")
	}
}

func TestExtremeShapesGiveNothing(t *testing.T) {
	for _, size := range []image.Point{{0, 0}, {1, 1}, {2, 300}, {20_000, 8}, {8, 20_000}} {
		wantBothWays(t, size.String(), image.NewGray(image.Rectangle{Max: size}), "")
	}
	reader, _ := numlens.New(numlens.WithLine())
	if _, err := reader.Read(t.Context(), image.NewGray(image.Rect(0, 0, 20_000, 1))); err == nil {
		t.Error("a line past the limit gave no error")
	}
}

func TestReadStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	reader, _ := numlens.New()
	if _, err := reader.Read(ctx, testpicture.Draw(t, "5")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentReadsAgree(t *testing.T) {
	reader, _ := numlens.New(numlens.WithLine())
	var group sync.WaitGroup
	for _, text := range []string{"1", "2024", "3.14159265", "40404"} {
		img := testpicture.Draw(t, text)
		want := read(t, img, numlens.WithLine())
		group.Go(func() {
			for range 10 {
				if got, err := reader.Read(t.Context(), img); err != nil || !slices.Equal(got, want) {
					t.Errorf("got %v and %v, want %v", got, err, want)
				}
			}
		})
	}
	group.Wait()
}
