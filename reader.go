// Package numlens reads numbers from pictures, and refuses those that it is unsure of.
package numlens

import (
	"context"
	"errors"
	"image"

	"github.com/numlens/numlens/internal/picture"
)

// Reader reads numbers from pictures. It is safe for concurrent use.
type Reader struct {
	modelFile     string
	line          bool
	pattern       string
	check         Check
	minConfidence *float64
	region        image.Rectangle
}

// New returns a Reader, by default one that finds numbers anywhere in a picture with the embedded models.
func New(options ...Option) (*Reader, error) {
	return new(Reader).With(options...)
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
	return nil, errors.Join(ctx.Err(), errors.New("no model is embedded yet"))
}

// Decode opens the bytes of a JPEG, PNG, TIFF, BMP, WebP, GIF or Netpbm file. Unlike image.Decode,
// it turns the picture as EXIF says and refuses an oversized one before taking the memory for it.
func Decode(data []byte) (image.Image, error) { return picture.Decode(data) }
