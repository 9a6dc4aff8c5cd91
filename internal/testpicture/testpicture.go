// Package testpicture draws plain pictures of text for tests.
package testpicture

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Draw returns a line of text, black on white and 48 pixels high.
func Draw(t testing.TB, text string) *image.Gray {
	t.Helper()
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 40, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	img := image.NewGray(image.Rect(0, 0, font.MeasureString(face, text).Ceil()+24, 48))
	draw.Draw(img, img.Bounds(), image.White, image.Point{}, draw.Src)
	(&font.Drawer{Dst: img, Src: image.Black, Face: face, Dot: fixed.P(12, 38)}).DrawString(text)
	return img
}

// PNG returns Draw's picture as a file's bytes.
func PNG(t testing.TB, text string) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, Draw(t, text)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}
