package picture

import (
	"errors"
	"fmt"
	"image"
	"io"
	"iter"
	"strings"
)

// The limits on what is opened.
const (
	MaxBytes  = 1 << 30     // of a file
	MaxPixels = 200_000_000 // of a page
	MaxPages  = 10_000      // of a file
)

// ErrTooLarge is the error for a file of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)

// Decode returns the picture in a file's bytes, or its first page, flattened
// and the way up that a viewer shows it. The format is told from the content.
// Errors give the cause alone, to follow the file's name.
func Decode(data []byte) (image.Image, error) { return pagesOf(data)[0].open() }

// Pages returns the number of pages in a file's bytes, which is at least 1, and
// decodes them one at a time as Decode does. A bad page does not end the sequence.
func Pages(data []byte) (int, iter.Seq2[image.Image, error]) {
	pages := pagesOf(data)
	return len(pages), func(yield func(image.Image, error) bool) {
		for _, p := range pages {
			if !yield(p.open()) {
				return
			}
		}
	}
}

// Pixels returns, from the headers alone, the pixels of the largest page that Pages would decode.
func Pixels(data []byte) int {
	largest := 0
	for _, p := range pagesOf(data) {
		if pixels, err := p.measure(); err == nil {
			largest = max(largest, pixels)
		}
	}
	return largest
}

// page is one picture in a file, not yet decoded.
type page struct {
	err         error // why it cannot be; the rest is then unset
	format      *format
	fileSize    int
	config      func() (image.Config, error)
	decode      func() (image.Image, error)
	orientation func() int
}

func pagesOf(data []byte) []page {
	f := formatOf(data)
	switch {
	case len(data) == 0:
		return []page{{err: errors.New("the file is empty")}}
	case len(data) > MaxBytes:
		return []page{{err: ErrTooLarge}}
	case f == nil:
		return []page{{err: errors.New("not a picture in a format that is read: JPEG, PNG, TIFF, BMP, WebP, GIF or Netpbm")}}
	case f.pages == nil:
		return []page{{err: fmt.Errorf("%s is not read; convert it first: %s", f.name, f.convert)}}
	}
	return f.pages(f, data)
}

// measure returns the page's pixels, or why they should not be given memory.
func (p page) measure() (pixels int, err error) {
	if p.err != nil {
		return 0, p.err
	}
	defer p.format.survive(&err)
	config, err := p.config()
	switch area := float64(config.Width) * float64(config.Height); {
	case err != nil:
		return 0, p.format.explain(err)
	case config.Width <= 0 || config.Height <= 0:
		return 0, fmt.Errorf("the %s has no pixels", p.format.name)
	case area > MaxPixels:
		return 0, fmt.Errorf("the %s has %d×%d pixels, and the limit is %d megapixels",
			p.format.name, config.Width, config.Height, MaxPixels/1_000_000)
	case p.format.densest > 0 && area > p.format.densest*float64(p.fileSize):
		return 0, p.format.explain(io.ErrUnexpectedEOF)
	}
	return config.Width * config.Height, nil
}

func (p page) open() (img image.Image, err error) {
	if _, err := p.measure(); err != nil {
		return nil, err
	}
	defer p.format.survive(&err)
	stored, err := p.decode()
	if err != nil {
		return nil, p.format.explain(err)
	}
	// A decoder that returned too few pixels fails here, and not in the middle of a reading.
	last := stored.Bounds().Max.Sub(image.Pt(1, 1))
	stored.At(last.X, last.Y)
	return orient(Flatten(stored), p.orientation()), nil
}

// survive, deferred, turns a decoder's panic into an error.
func (f *format) survive(err *error) {
	if recover() != nil {
		*err = fmt.Errorf("the %s is damaged", f.name)
	}
}

// explain words a decoder's error for the user. Few decoders have typed errors, so it goes by their text.
func (f *format) explain(err error) error {
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	switch {
	case says("EOF") || says("not enough") || says("insufficient") || says("short Huffman data"):
		return fmt.Errorf("the %s ends early", f.name)
	case says("unsupported"):
		return fmt.Errorf("this kind of %s is not read (%w); convert it first: %s", f.name, err, convertAny)
	}
	return fmt.Errorf("the %s is damaged (%w)", f.name, err)
}
