package picture

import (
	"bytes"
	"image"
	"image/gif"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bep/imagemeta"
	"github.com/jsummers/gobmp" // x/image's lacks run-length coding, ImageMagick's default for grey
	"golang.org/x/image/webp"
)

// format is a kind of picture file.
type format struct {
	name       string
	signatures []string // how a file starts; "?" is any byte
	extensions []string
	// densest is the most pixels that a byte can hold, or 0 if there is no bound.
	// It exposes a header that claims more than its file has.
	densest float64
	pages   func(*format, []byte) []page // nil for a format that is not read
	convert string                       // the command that makes such a file readable
}

const (
	convertAny = "magick FILE out.png"
	noEXIF     = imagemeta.ImageFormatAuto
)

var formats = []*format{
	{name: "JPEG", signatures: []string{"\xff\xd8\xff"}, extensions: []string{".jpg", ".jpeg", ".jpe", ".jfif"},
		densest: 512, pages: jpegPages},
	{name: "PNG", signatures: []string{"\x89PNG"}, extensions: []string{".png"},
		densest: 8 * 1032, pages: onePage(png.DecodeConfig, png.Decode, imagemeta.PNG)},
	{name: "TIFF", signatures: []string{"II*\x00", "MM\x00*"}, extensions: []string{".tif", ".tiff"},
		pages: tiffPages},
	{name: "BMP", signatures: []string{"BM????\x00\x00\x00\x00"}, extensions: []string{".bmp", ".dib"},
		densest: 256, pages: onePage(gobmp.DecodeConfig, gobmp.Decode, noEXIF)},
	{name: "animated WebP", signatures: []string{"RIFF????WEBPVP8X??????????????ANIM"}, convert: convertAny},
	{name: "WebP", signatures: []string{"RIFF????WEBP"}, extensions: []string{".webp"},
		pages: onePage(webp.DecodeConfig, webp.Decode, imagemeta.WebP)},
	{name: "GIF", signatures: []string{"GIF87a", "GIF89a"}, extensions: []string{".gif"},
		densest: 4096, pages: onePage(gif.DecodeConfig, gif.Decode, noEXIF)},
	{name: "Netpbm picture", signatures: netpbmSignatures(), extensions: []string{".pgm", ".ppm", ".pbm", ".pnm", ".pam"},
		densest: 8, pages: netpbmPages},

	{name: "AVIF", signatures: []string{"????ftypavi", "????ftypmif1????avif", "????ftypmif1????mif1avif"},
		extensions: []string{".avif"}, convert: "avifdec FILE out.png"},
	{name: "HEIC", signatures: []string{"????ftyphei", "????ftyphev", "????ftypmif1", "????ftypmsf1"},
		extensions: []string{".heic", ".heif"}, convert: "heif-convert FILE out.jpg"},
	{name: "PDF", signatures: []string{"%PDF-"}, extensions: []string{".pdf"}, convert: "pdftoppm -r 300 -png FILE page"},
	{name: "JPEG XL", signatures: []string{"\xff\x0a", "????JXL "}, extensions: []string{".jxl"}, convert: "djxl FILE out.png"},
	{name: "JPEG 2000", signatures: []string{"????jP  ", "\xff\x4f\xff\x51"}, extensions: []string{".jp2"}, convert: convertAny},
	{name: "BigTIFF", signatures: []string{"II+\x00", "MM\x00+"}, convert: convertAny},
	{name: "Photoshop's format", signatures: []string{"8BPS"}, extensions: []string{".psd"}, convert: convertAny},
}

// HasSignature reports whether a file starts like a picture. That includes the
// formats for which Decode can only say how to convert them.
func HasSignature(start []byte) bool { return formatOf(start) != nil }

// HasExtension is like HasSignature for a file's name, in any letter case.
func HasExtension(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return slices.ContainsFunc(formats, func(f *format) bool { return slices.Contains(f.extensions, extension) })
}

func formatOf(data []byte) *format {
	matches := func(signature string) bool {
		for i := range len(signature) {
			if i >= len(data) || signature[i] != '?' && signature[i] != data[i] {
				return false
			}
		}
		return true
	}
	for _, f := range formats {
		if slices.ContainsFunc(f.signatures, matches) {
			return f
		}
	}
	return nil
}

// onePage lists the only page of a format whose decoder follows the standard library's pattern.
func onePage(
	config func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error), exif imagemeta.ImageFormat,
) func(*format, []byte) []page {
	return func(f *format, data []byte) []page {
		return []page{{
			format:      f,
			fileSize:    len(data),
			config:      func() (image.Config, error) { return config(bytes.NewReader(data)) },
			decode:      func() (image.Image, error) { return decode(bytes.NewReader(data)) },
			orientation: func() int { return exifOrientation(data, exif) },
		}}
	}
}

// exifOrientation returns 0 if there is no such tag. Like a viewer, it overlooks damaged metadata.
func exifOrientation(data []byte, container imagemeta.ImageFormat) (orientation int) {
	if container == noEXIF {
		return 0
	}
	_, _ = imagemeta.Decode(imagemeta.Options{
		R:               bytes.NewReader(data),
		ImageFormat:     container,
		Sources:         imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ := tag.Value.(uint16)
			orientation = int(value)
			return imagemeta.ErrStopWalking
		},
	})
	return orientation
}
