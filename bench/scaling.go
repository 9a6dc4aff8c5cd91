package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/image/draw"
)

// exampleFrame is a 640×480 JPEG.
const exampleFrame = "examples/label.jpg"

// scalingSuite shows how read and watch grow with the pictures, pixels and threads.
func scalingSuite(b *bench) {
	b.tenfoldCrops(500)

	atWidth := func(width int) float64 {
		return first(perPicture(b.read, []string{"--json"}, []string{b.enlarged(width)}))
	}
	row("a frame enlarged to 12 megapixels", atWidth(4000), "s", rival{"ten times that of 1.2", 10 * atWidth(1265)})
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
