package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func testFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", path))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// forms returns the files that testdata/make-forms.sh made of clean.png, by name.
func forms(t testing.TB) (names []string, files [][]byte) {
	t.Helper()
	entries, err := os.ReadDir("testdata/forms")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names, files = append(names, entry.Name()), append(files, testFile(t, "forms/"+entry.Name()))
	}
	return names, files
}

func planeOf(img image.Image) *Plane {
	p := NewPlane(img.Bounds().Dx(), img.Bounds().Dy())
	Sample(p, img, Rect(img.Bounds()))
	return p
}

// likeness is the correlation of two planes, whichever way round dark and light are.
func likeness(a, b *Plane) float64 {
	if a.Width != b.Width || a.Height != b.Height {
		return 0
	}
	var x, y, xx, yy, xy float64
	for i := range a.Pix {
		u, v := float64(a.Pix[i]), float64(b.Pix[i])
		x, y, xx, yy, xy = x+u, y+v, xx+u*u, yy+v*v, xy+u*v
	}
	n := float64(len(a.Pix))
	return math.Abs(xy-x*y/n) / math.Sqrt((xx-x*x/n)*(yy-y*y/n)+1e-9)
}

func wantClean(t *testing.T, name string, data []byte) {
	t.Helper()
	clean, _ := Decode(testFile(t, "clean.png"))
	img, err := Decode(data)
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return
	}
	p := planeOf(img)
	if like, contrast := likeness(p, planeOf(clean)), slices.Max(p.Pix)-slices.Min(p.Pix); like < 0.95 || contrast < 0.6 {
		t.Errorf("%s: likeness %.2f and contrast %.2f", name, like, contrast)
	}
}

func TestEveryFormShowsTheSamePicture(t *testing.T) {
	names, files := forms(t)
	for i, name := range names {
		wantClean(t, name, files[i])
		if !HasSignature(files[i][:32]) || !HasExtension(strings.ToUpper(name)) || Pixels(files[i]) != 96*32 {
			t.Errorf("%s is not recognised or measured", name)
		}
	}
}

func encodeJPEG(t *testing.T, img image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, nil); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestEXIFTurnsThePicture(t *testing.T) {
	clean, _ := Decode(testFile(t, "clean.png"))
	const w, h = 96, 32
	// From the EXIF standard: where the stored pixel (x, y) is shown.
	for tag, shown := range map[byte]func(x, y int) (int, int){
		1: func(x, y int) (int, int) { return x, y },
		2: func(x, y int) (int, int) { return w - 1 - x, y },
		3: func(x, y int) (int, int) { return w - 1 - x, h - 1 - y },
		4: func(x, y int) (int, int) { return x, h - 1 - y },
		5: func(x, y int) (int, int) { return y, x },
		6: func(x, y int) (int, int) { return w - 1 - y, x },
		7: func(x, y int) (int, int) { return w - 1 - y, h - 1 - x },
		8: func(x, y int) (int, int) { return y, h - 1 - x },
	} {
		stored := image.NewRGBA(image.Rect(0, 0, w, h))
		if tag >= 5 {
			stored = image.NewRGBA(image.Rect(0, 0, h, w))
		}
		for y := range stored.Rect.Dy() {
			for x := range stored.Rect.Dx() {
				stored.Set(x, y, clean.At(shown(x, y)))
			}
		}
		plain := encodeJPEG(t, stored)
		exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" +
			string(tag) + "\x00\x00\x00\x00\x00\x00"
		data := slices.Concat(plain[:2], []byte(exif), plain[2:])
		wantClean(t, "orientation "+string('0'+tag), data)
		img, _ := Decode(data)
		wantClean(t, "pixel by pixel, orientation "+string('0'+tag), encodeJPEG(t, img))
	}
}

func TestWebcamFramesNeedNoHuffmanTablesOrEndMark(t *testing.T) {
	clean, _ := Decode(testFile(t, "clean.png"))
	data := encodeJPEG(t, clean)
	wantClean(t, "no end mark", bytes.TrimSuffix(data, endOfImage))
	wantClean(t, "no tables", slices.Delete(data, bytes.Index(data, huffmanTables), bytes.Index(data, startOfScan)))
}

func TestNetpbmHeaderOnOneLine(t *testing.T) {
	img, err := Decode([]byte("P5 2 1 255 ab"))
	if err != nil || string(img.(*image.Gray).Pix) != "ab" {
		t.Errorf("got %v, %v", img, err)
	}
}

func TestEveryPageOfATIFF(t *testing.T) {
	data := testFile(t, "three-pages.tif")
	widths := func(data []byte) (widths []int) {
		count, pages := Pages(data)
		for img, err := range pages {
			if widths = append(widths, 0); err == nil {
				widths[len(widths)-1] = img.Bounds().Dx()
			}
		}
		return widths[:count]
	}
	if got := widths(data); !slices.Equal(got, []int{96, 48, 24}) {
		t.Errorf("got widths %v", got)
	}
	if got := widths(data[:len(data)-100]); !slices.Equal(got, []int{96, 48, 0}) {
		t.Errorf("cut off: got widths %v", got)
	}
}

// claiming returns a PNG whose header claims a size.
func claiming(t *testing.T, width, height uint32) []byte {
	data := testFile(t, "clean.png")
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestRefusalsNameTheCauseAndTakeNoMemory(t *testing.T) {
	photo := testFile(t, "forms/colour.jpg")
	for want, data := range map[string][]byte{
		"empty":                     {},
		"not a picture":             []byte("file\ttext"),
		"heif-convert":              []byte("\x00\x00\x00\x18ftypheic"),
		"AVIF is not read":          []byte("\x00\x00\x00\x18ftypavif"),
		"animated WebP is not read": []byte("RIFF....WEBPVP8X..............ANIM"),
		"pdftoppm":                  []byte("%PDF-1.7"),
		"the JPEG ends early":       photo[:len(photo)-100],
		"101 scans":                 slices.Concat(photo, bytes.Repeat(refiningScan, 101)),
		"limit is 200 megapixels":   claiming(t, 20_000, 20_000),
		"the PNG ends early":        claiming(t, 10_000, 10_000),
		"Netpbm picture ends early": []byte("P5\n9000 9000\n255\n"),
		"grey with transparency":    testFile(t, "refused/grey-alpha.tif"),
		"separate colour planes":    testFile(t, "refused/planar.tif"),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Decode(data)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), want) || after.TotalAlloc-before.TotalAlloc > 1<<20 {
			t.Errorf("got %v after taking %d bytes, want %q", err, after.TotalAlloc-before.TotalAlloc, want)
		}
	}
}

func wantPictureOrError(t *testing.T, data []byte) {
	if Pixels(data) > 1_000_000 {
		return // a size that TIFF and WebP can hold in a few bytes, and only slow to test
	}
	_, pages := Pages(data)
	for img, err := range pages {
		if (img == nil) == (err == nil) {
			t.Fatalf("got %v and %v", img, err)
		}
		if err == nil {
			Sample(NewPlane(8, 8), img, Rect(img.Bounds()))
		}
	}
}

func TestDamagedFilesGiveAPictureOrAnError(t *testing.T) {
	_, files := forms(t)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 10_000 {
		data := slices.Clone(files[i%len(files)])
		if random.IntN(4) == 0 {
			data = data[:random.IntN(len(data))]
		} else {
			reach := min(len(data), 16<<random.IntN(10)) // headers get most of the damage
			data[random.IntN(reach)] ^= 1 << random.IntN(8)
		}
		wantPictureOrError(t, data)
	}
}

func FuzzPages(f *testing.F) {
	f.Add(testFile(f, "three-pages.tif"))
	f.Add(testFile(f, "forms/big-endian.tif"))
	f.Add(testFile(f, "forms/grey.jpg"))
	f.Fuzz(wantPictureOrError)
}
