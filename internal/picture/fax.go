package picture

import (
	"bytes"
	"image"
	"math/bits"

	"golang.org/x/image/ccitt"
)

// The TIFF tags of a fax.
const (
	tagWidth        = 256
	tagHeight       = 257
	tagCompression  = 259
	tagPhotometric  = 262
	tagFillOrder    = 266
	tagStripOffsets = 273
	tagStripSizes   = 279
	tagGroup3       = 292
)

// isPaddedFax reports whether the page is in one-dimensional Group 3 coding with rows padded
// to whole bytes. Most fax programs write that, but the TIFF decoder trips over the padding.
func (d tiffDirectory) isPaddedFax() bool {
	const group3, padded = 3, 4
	return d.tag(tagCompression) == group3 && d.tag(tagGroup3) == padded && d.tag(tagStripOffsets) != 0
}

// decodePaddedFax hands the fax decoder one row at a time, as a picture of its own.
func (d tiffDirectory) decodePaddedFax() (image.Image, error) {
	coded := d.strips()
	if leastFirst := d.tag(tagFillOrder) == 2; leastFirst {
		for i, b := range coded {
			coded[i] = bits.Reverse8(b)
		}
	}
	img := image.NewGray(image.Rect(0, 0, d.tag(tagWidth), d.tag(tagHeight)))
	options := &ccitt.Options{Invert: d.tag(tagPhotometric) == 1}
	_, coded = cutAtEndOfLine(coded)
	for y := range img.Rect.Dy() {
		var row []byte
		row, coded = cutAtEndOfLine(coded)
		part := img.SubImage(image.Rect(0, y, img.Rect.Dx(), y+1)).(*image.Gray)
		if err := ccitt.DecodeIntoGray(part, bytes.NewReader(withStartCode(row)), ccitt.MSB, ccitt.Group3, options); err != nil {
			return nil, err
		}
	}
	return img, nil
}

// cutAtEndOfLine cuts at the last byte of the first end-of-line code: eleven zeros and a one.
func cutAtEndOfLine(coded []byte) (before, after []byte) {
	for i := 1; i < len(coded); i++ {
		if coded[i] == 1 && coded[i-1]&0x0f == 0 {
			return coded[:i], coded[i+1:]
		}
	}
	return coded, nil
}

// withStartCode puts the twelve bits of an end-of-line code before a row, as a picture must start with one.
func withStartCode(row []byte) []byte {
	coded := make([]byte, len(row)+2)
	coded[1] = 0x10
	for i, b := range row {
		coded[i+1] |= b >> 4
		coded[i+2] = b << 4
	}
	return coded
}

// strips returns a copy of the page's coded data.
func (d tiffDirectory) strips() (coded []byte) {
	for i := 0; len(coded) < len(d.file); i++ {
		start, size := d.value(tagStripOffsets, i), d.value(tagStripSizes, i)
		if size <= 0 || start < 0 || size > len(d.file)-start {
			break
		}
		coded = append(coded, d.file[start:start+size]...)
	}
	return coded
}
