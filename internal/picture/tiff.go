package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/hhrutter/tiff"
)

// The TIFF tags that the decoder does not look at.
const (
	tagSubfileType = 254
	tagOrientation = 274
	tagSamples     = 277
	tagPlanar      = 284
)

// tiffDirectory is the list of tags that describes a page.
type tiffDirectory struct {
	order   binary.ByteOrder
	entries []byte
	file    []byte
}

const tiffEntrySize = 12

// tiffPages follows the chain of directories, which the decoder leaves to its caller.
func tiffPages(f *format, data []byte) (pages []page) {
	cutOff := page{err: f.explain(io.ErrUnexpectedEOF)}
	if len(data) < 8 {
		return []page{cutOff}
	}
	var order binary.ByteOrder = binary.LittleEndian
	if data[0] == 'M' {
		order = binary.BigEndian
	}
	seen := map[int64]bool{0: true} // 0 ends the chain, and so does a loop
	for offset := int64(order.Uint32(data[4:])); !seen[offset]; {
		if seen[offset] = true; len(pages) == MaxPages || len(seen) > 3*MaxPages {
			return []page{{err: fmt.Errorf("the TIFF has more pages than the limit of %d", MaxPages)}}
		}
		if offset+2 > int64(len(data)) {
			return append(pages, cutOff)
		}
		end := offset + 2 + tiffEntrySize*int64(order.Uint16(data[offset:]))
		if end+4 > int64(len(data)) {
			return append(pages, cutOff)
		}
		directory := tiffDirectory{order, data[offset+2 : end], data}
		if thumbnail := directory.tag(tagSubfileType)&1 != 0; !thumbnail || len(pages) == 0 {
			pages = append(pages, directory.page(f, offset))
		}
		offset = int64(order.Uint32(data[end:]))
	}
	if len(pages) == 0 {
		return []page{cutOff}
	}
	return pages
}

func (d tiffDirectory) page(f *format, offset int64) page {
	// The decoder would scramble these two kinds without a word.
	switch samples := d.tag(tagSamples); {
	case samples == 2:
		return page{err: f.explain(tiff.UnsupportedError("grey with transparency"))}
	case samples > 1 && d.tag(tagPlanar) == 2:
		return page{err: f.explain(tiff.UnsupportedError("separate colour planes"))}
	}
	p := page{
		format:      f,
		fileSize:    len(d.file),
		config:      func() (image.Config, error) { return tiff.DecodeConfigAt(bytes.NewReader(d.file), offset) },
		decode:      func() (image.Image, error) { return tiff.DecodeAt(bytes.NewReader(d.file), offset) },
		orientation: func() int { return d.tag(tagOrientation) },
	}
	if d.isPaddedFax() {
		p.decode = d.decodePaddedFax
	}
	return p
}

// tag returns the first value of a tag that holds whole numbers, or 0 if there is none.
func (d tiffDirectory) tag(tag uint16) int { return d.value(tag, 0) }

func (d tiffDirectory) value(tag uint16, index int) int {
	const typeShort, usualTags = 3, 64 // tags are sorted, and ours come early
	for entry := range slices.Chunk(d.entries[:min(len(d.entries), usualTags*tiffEntrySize)], tiffEntrySize) {
		count, size, values := int64(d.order.Uint32(entry[4:])), int64(4), entry[8:]
		if d.order.Uint16(entry) != tag || int64(index) >= count {
			continue
		}
		if d.order.Uint16(entry[2:]) == typeShort {
			size = 2
		}
		if count*size > 4 {
			values = d.file[min(int64(d.order.Uint32(values)), int64(len(d.file))):]
		}
		switch at := int64(index) * size; {
		case at+size > int64(len(values)):
		case size == 2:
			return int(d.order.Uint16(values[at:]))
		default:
			return int(d.order.Uint32(values[at:]))
		}
	}
	return 0
}
