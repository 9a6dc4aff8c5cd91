package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"slices"
	"sync"

	"github.com/bep/imagemeta"
)

// maxScans bounds a progressive JPEG, each of whose scans costs a pass over all
// its pixels but only a few bytes. Encoders write about ten.
const maxScans = 100

// JPEG's markers.
var (
	huffmanTables = []byte{0xff, 0xc4}
	startOfScan   = []byte{0xff, 0xda}
	refiningScan  = []byte{0xff, 0xda, 0, 8, 1} // a scan of one component
)

func jpegPages(f *format, data []byte) []page {
	if scans := bytes.Count(data, refiningScan); scans > maxScans {
		return []page{{err: fmt.Errorf("the JPEG has %d scans, and the limit is %d", scans, maxScans)}}
	}
	decode := func(io.Reader) (image.Image, error) {
		// A webcam's frames leave out the standard's Huffman tables. A file's own tables replace these.
		return jpeg.Decode(io.MultiReader(bytes.NewReader(standardStart()), bytes.NewReader(data[2:])))
	}
	return onePage(jpeg.DecodeConfig, decode, imagemeta.JPEG)(f, data)
}

// standardStart returns the start of a JPEG with the standard's Huffman tables, as the encoder writes them.
var standardStart = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // writing to memory cannot fail
	data := file.Bytes()
	return slices.Concat(data[:2], data[bytes.Index(data, huffmanTables):bytes.Index(data, startOfScan)])
})
