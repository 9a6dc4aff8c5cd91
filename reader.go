// Package numlens reads numbers from pictures, and refuses those that it is unsure of.
//
//	reader, err := numlens.New()
//	numbers, err := reader.Read(ctx, img)
//
// Tune teaches it a folder of your own pictures. Package bp holds the engine that trains its networks.
package numlens

import (
	"context"
	"fmt"
	"image"
	"regexp"

	"github.com/numlens/numlens/internal/picture"
)

// Reader reads numbers from pictures. It is safe for concurrent use. Make one with New.
type Reader struct {
	model         *model
	line          bool
	pattern       *regexp.Regexp
	check         func(text string) bool
	minConfidence *float64 // nil for the model's own threshold
	region        image.Rectangle
}

// New returns a Reader, by default one that finds numbers anywhere in a picture with the embedded models.
func New(options ...Option) (*Reader, error) {
	r, err := new(Reader).With(options...)
	if err == nil && r.model == nil {
		r.model, err = embeddedModel()
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// With returns a Reader like r but for the options. The two share their models, so it is cheap.
func (r *Reader) With(options ...Option) (*Reader, error) {
	derived := *r
	for _, option := range options {
		if err := option(&derived); err != nil {
			return nil, err
		}
	}
	return &derived, nil
}

// Read returns the numbers in a picture in reading order, the refused ones too.
// A picture without a number gives none and no error.
func (r *Reader) Read(ctx context.Context, img image.Image) ([]Number, error) {
	bounds := img.Bounds()
	area := bounds
	if !r.region.Empty() {
		if area = bounds.Intersect(r.region); area.Empty() {
			return nil, fmt.Errorf("the region %d,%d,%d,%d lies outside the picture, which has %d×%d pixels",
				r.region.Min.X, r.region.Min.Y, r.region.Dx(), r.region.Dy(), bounds.Dx(), bounds.Dy())
		}
	}
	if err := ctx.Err(); err != nil || area.Empty() {
		return nil, err
	}
	img = picture.Flatten(img)
	switch {
	case !r.line:
		return r.readScene(ctx, img, area)
	case area.Dx() > maxLineLength*area.Dy():
		return nil, fmt.Errorf("a line of %d×%d pixels is too long: the limit is %d times its height", area.Dx(), area.Dy(), maxLineLength)
	}
	return r.judgeAll(r.readCrop(img, picture.Rect(area)), bounds), nil
}

// Decode opens the bytes of a JPEG, PNG, TIFF, BMP, WebP, GIF or Netpbm file. Unlike image.Decode,
// it turns the picture as EXIF says and refuses an oversized one before taking the memory for it.
func Decode(data []byte) (image.Image, error) { return picture.Decode(data) }
