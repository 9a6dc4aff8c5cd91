package picture

import (
	"bytes"
	"image"
	_ "image/jpeg" // for image.Decode
	_ "image/png"  // for image.Decode
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// MaxBytes is the size of the largest file that is opened.
const MaxBytes = 1 << 30

// Decode returns the picture in a file's bytes, or its first page, flattened
// and the way up that a viewer shows it. The format is told from the content.
// Errors give the cause alone, to follow the file's name.
func Decode(data []byte) (image.Image, error) {
	img, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return orient(Flatten(img), 1), nil
}

// Pages returns the number of pages in a file's bytes, which is at least 1, and
// decodes them one at a time as Decode does. A bad page does not end the sequence.
func Pages(data []byte) (int, iter.Seq2[image.Image, error]) {
	return 1, func(yield func(image.Image, error) bool) { yield(Decode(data)) }
}

// HasExtension reports whether a file is named like a picture, in any letter case.
// That includes the formats for which Decode can only say how to convert them.
func HasExtension(name string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

var extensions = strings.Fields(`.jpg .jpeg .jpe .jfif .png .tif .tiff .bmp .dib .webp .gif .pgm .ppm .pbm .pnm .pam
	.heic .heif .avif .pdf .jxl .jp2 .svg .psd`)
