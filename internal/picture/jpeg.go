package picture

import (
	"bytes"
	"errors"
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
	progressive   = []byte{0xff, 0xc2, 0}
	restarts      = []byte{0xff, 0xdd, 0, 4}
	endOfImage    = []byte{0xff, 0xd9}
)

func jpegPages(f *format, data []byte) []page {
	if scans := bytes.Count(data, refiningScan); scans > maxScans {
		return []page{{err: fmt.Errorf("the JPEG has %d scans, and the limit is %d", scans, maxScans)}}
	}
	decode := func(io.Reader) (image.Image, error) { return decodeJPEG(data) }
	return onePage(jpeg.DecodeConfig, decode, imagemeta.JPEG)(f, data)
}

// decodeJPEG supplies what webcams leave out: the standard's Huffman tables, which a file's own replace, and the end mark.
func decodeJPEG(data []byte) (image.Image, error) {
	decode := func(end []byte) (image.Image, error) {
		return jpeg.Decode(io.MultiReader(bytes.NewReader(standardStart()), bytes.NewReader(data[2:]), bytes.NewReader(end)))
	}
	img, err := decode(nil)
	switch cutOff := errors.Is(err, io.ErrUnexpectedEOF); {
	case err == nil:
	case cutOff && !bytes.Contains(data, progressive): // which would pass with half its scans
		if whole, err := decode(endOfImage); err == nil {
			return whole, nil
		}
	case !cutOff && bytes.Contains(data, progressive) && bytes.Contains(data, restarts):
		err = jpeg.UnsupportedError("progressive with restart markers") // the decoder miscounts them
	}
	return img, err
}

// standardStart returns the start of a JPEG with the standard's Huffman tables, as the encoder writes them.
var standardStart = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // writing to memory cannot fail
	data := file.Bytes()
	return slices.Concat(data[:2], data[bytes.Index(data, huffmanTables):bytes.Index(data, startOfScan)])
})
