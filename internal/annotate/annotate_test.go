package annotate

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/testpicture"
)

func TestBoxesShowTheVerdictAndHideNothingInside(t *testing.T) {
	canvas, err := drawOn(image.NewGray(image.Rect(0, 0, 300, 200)), []numlens.Number{
		{Text: "1", Accepted: true, Box: numlens.Box{{10, 50}, {90, 50}, {90, 90}, {10, 90}}},
		{Text: "2", Reason: numlens.ReasonCheck, Box: numlens.Box{{200, 100}, {240, 140}, {220, 160}, {180, 120}}},
	})
	if err != nil || canvas.Rect.Size() != image.Pt(300, 200) {
		t.Fatalf("got %v, %v", canvas.Rect, err)
	}
	black := color.RGBA{A: 0xff}
	for at, want := range map[image.Point]color.Color{
		{50, 90}: acceptedColour.C, {200, 140}: refusedColour.C, {50, 70}: black, {210, 130}: black,
	} {
		if got := canvas.At(at.X, at.Y); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
}

func TestACropGrowsToHoldItsReading(t *testing.T) {
	crop := image.NewGray(image.Rect(0, 0, 12, 16))
	canvas, err := drawOn(crop, []numlens.Number{{Text: "7", Reason: numlens.ReasonUnsure, Box: numlens.Box{{0, 0}, {12, 0}, {12, 16}, {0, 16}}}})
	if err != nil || canvas.Rect.Dx() <= 12 || canvas.Rect.Dy() <= 16 || canvas.RGBAAt(6, 8) != (color.RGBA{A: 0xff}) {
		t.Errorf("got %v, %v", canvas.Rect, err)
	}
}

func TestSavingReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	input := job.Input{Name: filepath.Join(dir, "a.png"), Data: testpicture.PNG(t, "1")}
	if err := os.WriteFile(input.Name, input.Data, 0o666); err != nil {
		t.Fatal(err)
	}
	folder, err := NewFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"a-2.png", "a-3.png"} {
		path, err := folder.Save(Make(t.Context(), input, []job.Result{{}})[0])
		if err != nil || path != filepath.Join(dir, want) {
			t.Errorf("got %s, %v, want %s", path, err, want)
		}
	}
	if data, _ := os.ReadFile(input.Name); !bytes.Equal(data, input.Data) {
		t.Error("the input changed")
	}
}
