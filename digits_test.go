package numlens_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/picture"
	"github.com/numlens/numlens/internal/testpicture"
)

// digitModel trains a small classifier on the ten printed digits, at a few sizes.
func digitModel(t *testing.T, how picture.Preprocessing, width, height int) *bp.Model {
	const count = 60
	var table bp.Table
	table.Inputs.Resize(count, bp.Shape{Height: 1, Width: 1, Channels: width * height})
	for i := range count {
		img := scaled(testpicture.Draw(t, strconv.Itoa(i%10)), 36+i/10*9)
		ink := picture.NewPlane(img.Rect.Dx(), img.Rect.Dy())
		picture.Sample(ink, img, picture.Rect(img.Rect))
		picture.Ink(ink)
		how.Apply(&picture.Plane{Width: width, Height: height, Pix: table.Inputs.Sample(i)}, ink)
		table.Classes = append(table.Classes, i%10)
	}
	net, err := bp.New(fmt.Sprintf("%d-32-10", width*height))
	if err == nil {
		err = net.Init(bp.He, 1, nil)
	}
	if err == nil {
		_, err = bp.Train(t.Context(), net, table, bp.Settings{Rate: 0.02, Epochs: 150, Threads: 1})
	}
	if err != nil {
		t.Fatal(err)
	}
	return &bp.Model{Net: net, Classes: strings.Split("0123456789", ""), Metadata: map[string]string{
		picture.PreprocessingKey: string(how), picture.SizeKey: fmt.Sprintf("%dx%d", height, width),
	}}
}

func withModel(t *testing.T, model *bp.Model) numlens.Option {
	path := filepath.Join(t.TempDir(), "model.safetensors")
	if err := model.Save(path); err != nil {
		t.Fatal(err)
	}
	return numlens.WithModelFile(path)
}

func TestDigitModelsReadCropsAndPages(t *testing.T) {
	crop := coloured(testpicture.Draw(t, "-2048.75"), color.White, color.RGBA{0, 0, 120, 255})
	page := onSheet(testpicture.Draw(t, "3196         507"), image.Rect(-40, -30, 400, 200))
	draw.Draw(page, image.Rect(30, 100, 400, 200), scaled(testpicture.Draw(t, "84"), 70), image.Point{}, draw.Src)
	for how, size := range map[picture.Preprocessing]image.Point{picture.Zoning: {5, 7}, picture.MNIST: {28, 28}, picture.UCI: {8, 8}} {
		model, lenient := withModel(t, digitModel(t, how, size.X, size.Y)), numlens.WithMinConfidence(0.5)
		if got := summary(read(t, crop, model, lenient, numlens.WithLine())); got != "-2048.75" {
			t.Errorf("%s, a crop: got %q", how, got)
		}
		if got := summary(read(t, page, model, lenient, numlens.WithPattern(`\d{3,}`))); got != "3196|507|84?pattern" {
			t.Errorf("%s, a page: got %q", how, got)
		}
	}
}

func TestModelsOfOtherThingsAreRefused(t *testing.T) {
	for want, change := range map[string]func(*bp.Model){
		"numlens predict":        func(m *bp.Model) { m.Metadata = nil },
		"none of the model's":    func(m *bp.Model) { m.Classes = strings.Split("abcdefghij", "") },
		"not a grey picture":     func(m *bp.Model) { m.Metadata[picture.SizeKey] = "9x9" },
		"a line model must turn": func(m *bp.Model) { m.Metadata[picture.PreprocessingKey] = "line" },
	} {
		model := digitModel(t, picture.Zoning, 5, 7)
		change(model)
		if _, err := numlens.New(withModel(t, model)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
