package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
)

// Flatten returns an opaque picture of a type that Sample reads directly: src
// itself if it is one already. Transparent parts get the ground that shows the
// ink best, and 16-bit pictures that use only their low bits are brightened.
func Flatten(src image.Image) image.Image {
	switch src := src.(type) {
	case *image.Gray, *image.YCbCr, *oriented:
		return src
	case *image.RGBA:
		if src.Opaque() {
			return src
		}
	case *image.NRGBA:
		if src.Opaque() {
			return src
		}
	case *image.Gray16:
		grey := image.NewGray(src.Rect)
		narrow(grey.Pix, src.Pix, grey.Stride, src.Stride, 1)
		return grey
	case *image.RGBA64:
		if src.Opaque() {
			return narrowColour(src.Rect, src.Pix, src.Stride)
		}
	case *image.NRGBA64:
		if src.Opaque() {
			return narrowColour(src.Rect, src.Pix, src.Stride)
		}
	case *image.Paletted:
		if grey := greyFromPalette(src); grey != nil {
			return grey
		}
	}
	flat := image.NewRGBA(src.Bounds())
	draw.Draw(flat, flat.Rect, src, flat.Rect.Min, draw.Src)
	addGround(flat)
	return flat
}

// addGround puts black behind light ink and white behind dark ink.
func addGround(img *image.RGBA) {
	var light, cover uint64
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		light += uint64(p[0]) + uint64(p[1]) + uint64(p[2])
		cover += 3 * uint64(p[3])
	}
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		if ground := 255 - p[3]; 2*light <= cover {
			p[0], p[1], p[2] = p[0]+ground, p[1]+ground, p[2]+ground
		}
		p[3] = 255
	}
}

// greyFromPalette returns nil unless all colours are opaque greys.
func greyFromPalette(src *image.Paletted) *image.Gray {
	var levels [256]uint8
	for i, c := range src.Palette[:min(len(src.Palette), len(levels))] {
		c := color.RGBAModel.Convert(c).(color.RGBA)
		if c.R != c.G || c.R != c.B || c.A != 255 {
			return nil
		}
		levels[i] = c.R
	}
	grey := image.NewGray(src.Rect)
	for y := range src.Rect.Dy() {
		row := grey.Pix[y*grey.Stride:][:grey.Stride]
		for x, index := range src.Pix[y*src.Stride:][:len(row)] {
			row[x] = levels[index]
		}
	}
	return grey
}

func narrowColour(bounds image.Rectangle, pix []uint8, stride int) *image.RGBA {
	flat := image.NewRGBA(bounds)
	narrow(flat.Pix, pix, flat.Stride, stride, 4)
	return flat
}

// narrow scales big-endian 16-bit values to bytes, so that the largest becomes 255.
// A fourth channel is alpha, and stays opaque.
func narrow(dst, src []uint8, dstStride, srcStride, channels int) {
	if len(dst) == 0 {
		return
	}
	value := func(x, y int) uint32 { return uint32(binary.BigEndian.Uint16(src[y*srcStride+2*x:])) }
	largest := uint32(255)
	for y := range len(dst) / dstStride {
		for x := range dstStride {
			if channels == 1 || x&3 != 3 {
				largest = max(largest, value(x, y))
			}
		}
	}
	gain := 255<<16/largest + 1
	for y := range len(dst) / dstStride {
		for x := range dstStride {
			dst[y*dstStride+x] = uint8(min(value(x, y)*gain>>16, 255))
		}
	}
}
