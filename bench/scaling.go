package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// exampleFrame is a 640×480 JPEG.
const exampleFrame = "examples/label.jpg"

// scalingSuite shows how read and watch grow with the pictures, pixels and threads.
func scalingSuite(b *bench) {
	b.tenfoldCrops(500)

	large := b.againstPeer("a 12-megapixel JPEG", b.enlarged(4000))
	small := first(perPicture(b.read, []string{"--json"}, []string{b.enlarged(1265)}))
	row("a 12-megapixel JPEG", large, "s", rival{"ten times that of 1.2 megapixels", 10 * small})
	scan := b.enlarged(11548)
	one, three := b.read("--json", scan), b.read("--json", scan, scan, scan)
	row("a 100-megapixel scan", one.seconds, "s")
	row("three such scans: peak memory", three.peakMiB, "MiB", rival{"one", one.peakMiB})

	frames := slices.Repeat([]string{exampleFrame}, 60)
	perFrame := func(b *bench, flags ...string) float64 { return first(perPicture(b.read, flags, frames)) }
	alone := perFrame(b.on(1), "--json")
	for _, threads := range []int{b.threads, 8 * b.threads} {
		row(fmt.Sprintf("a 640×480 frame, --threads %d", threads), perFrame(b.on(threads), "--json"), "s", rival{"--threads 1", alone})
	}
	row("with --annotate", perFrame(b, "--json", "--annotate", filepath.Join(b.scratch, "copies")), "s")
	row("watch: from a frame's writing to its line", b.watchDelay(), "s")
}

// pageSuite reads an A4 page at 300 dpi with 500 numbers in 10-point type.
func pageSuite(b *bench) {
	page := image.NewGray(image.Rect(0, 0, 2480, 3508))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	face := must(opentype.NewFace(must(opentype.Parse(goregular.TTF)), &opentype.FaceOptions{Size: 10, DPI: 300}))
	random, printed := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for i := range 500 {
		text := fmt.Sprintf("%d.%02d", random.IntN(10_000), i%100)
		(&font.Drawer{Dst: page, Src: image.Black, Face: face, Dot: fixed.P(80+i%10*235, 150+i/10*66)}).DrawString(text)
		printed[text] = true
	}
	var file bytes.Buffer
	check(png.Encode(&file, page))
	path := filepath.Join(b.scratch, "page.png")
	check(os.WriteFile(path, file.Bytes(), 0o666))

	b.againstPeer("a 300-dpi page with 500 numbers", path)
	accepted := strings.Fields(string(b.read(path).stdout))
	row("numbers accepted", float64(len(accepted)), "")
	row("of those, wrong", float64(len(slices.DeleteFunc(accepted, func(text string) bool { return printed[text] }))), "")
}

// againstPeer prints, and returns, the seconds for one picture.
func (b *bench) againstPeer(what, path string) float64 {
	ours, peak := perPicture(b.read, []string{"--json"}, []string{path})
	theirs, theirPeak := perPicture(b.reader("ppocr"), []string{"--json"}, []string{path})
	row(what, ours, "s", rival{"PP-OCRv4", theirs})
	row(what+": peak memory", peak, "MiB", rival{"PP-OCRv4", theirPeak})
	return ours
}

// manySuite reads 100,000 crops.
func manySuite(b *bench) { b.tenfoldCrops(10_000) }

func (b *bench) tenfoldCrops(count int) {
	few, many := b.read("--json", "--line", b.folderOfCrops(count)), b.read("--json", "--line", b.folderOfCrops(10*count))
	what := fmt.Sprintf("a folder of %d crops", 10*count)
	row(what, many.seconds, "s", rival{fmt.Sprint("ten times that of ", count), 10 * few.seconds})
	row(what+": peak memory", many.peakMiB, "MiB", rival{fmt.Sprint("that of ", count), few.peakMiB})
}

func (b *bench) folderOfCrops(count int) string {
	crops, folder := b.sample("line", 50), must(os.MkdirTemp(b.scratch, "crops"))
	for i := range count {
		crop := must(filepath.Abs(crops[i*37%len(crops)])) // a stride, for a fair mix of the sets
		check(os.Symlink(crop, filepath.Join(folder, fmt.Sprint(i, filepath.Ext(crop)))))
	}
	return folder
}

// enlarged returns the path of the example frame at another width.
func (b *bench) enlarged(width int) string {
	frame := must(jpeg.Decode(bytes.NewReader(must(os.ReadFile(exampleFrame)))))
	large := image.NewRGBA(image.Rect(0, 0, width, width*3/4))
	draw.ApproxBiLinear.Scale(large, large.Rect, frame, frame.Bounds(), draw.Src, nil)
	random := rand.New(rand.NewPCG(1, 1))
	for pixel := range slices.Chunk(large.Pix, 4) { // a sensor's grain, which is most of a photo's bytes
		grain := random.IntN(11) - 5
		for i, value := range pixel[:3] {
			pixel[i] = uint8(min(max(int(value)+grain, 0), 255))
		}
	}
	var file bytes.Buffer
	check(jpeg.Encode(&file, large, &jpeg.Options{Quality: 90}))
	path := filepath.Join(b.scratch, fmt.Sprint("frame-", width, ".jpg"))
	check(os.WriteFile(path, file.Bytes(), 0o666))
	return path
}

func (b *bench) watchDelay() float64 {
	folder, frame, count := must(os.MkdirTemp(b.scratch, "frames")), must(os.ReadFile(exampleFrame)), 0
	lines, stop := b.background("watch", "--json", folder)
	defer stop()
	return median(31, func() float64 {
		count++
		return timed(func() {
			check(os.WriteFile(filepath.Join(folder, fmt.Sprint(count, ".jpg")), frame, 0o666))
			if !lines.Scan() {
				check(errors.New("watch ended"))
			}
		})
	})
}
