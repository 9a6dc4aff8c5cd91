package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// sample is up to perSet pictures from each set of a kind, "line" or "scene".
// Without --pictures it is the examples of that kind.
func (b *bench) sample(kind string, perSet int) (files []string) {
	if b.pictures == "" {
		pattern := map[string]string{"line": "examples/tickets/*", "scene": "examples/*.jpg"}[kind]
		return slices.DeleteFunc(must(filepath.Glob(pattern)), func(file string) bool { return !picture.HasExtension(file) })
	}
	for _, set := range must(filepath.Glob(filepath.Join(b.pictures, kind, "*"))) {
		all := slices.DeleteFunc(must(filepath.Glob(filepath.Join(set, "*"))), func(file string) bool { return !picture.HasExtension(file) })
		files = append(files, all[:min(perSet, len(all))]...)
	}
	if len(files) == 0 {
		check(errors.New("no pictures under " + filepath.Join(b.pictures, kind)))
	}
	return files
}

// perPicture times a reader on files, less its start-up: the time that it takes for the first alone.
func perPicture(read func(args ...string) outcome, flags, files []string) (seconds, peakMiB float64) {
	one, all := read(append(flags, files[0])...), read(slices.Concat(flags, files[:1], files)...)
	return (all.seconds - one.seconds) / float64(len(files)), all.peakMiB
}

func (b *bench) read(args ...string) outcome { return b.numlens(append([]string{"read"}, args...)...) }

func (b *bench) reader(name string) func(args ...string) outcome {
	return func(args ...string) outcome { return b.peer(name, args...) }
}

// readingSuite compares the command with PP-OCRv4 and Tesseract.
func readingSuite(b *bench) {
	compare := func(b *bench, what string, flags, files []string) {
		var peak float64
		ours := median(3, func() (seconds float64) {
			seconds, peak = perPicture(b.read, flags, files)
			return seconds
		})
		ppocr, ppocrPeak := perPicture(b.reader("ppocr"), flags, files)
		tesseract, _ := perPicture(b.reader("tesseract"), flags, files)
		what = fmt.Sprintf("%s, --threads %d", what, b.threads)
		row(what, ours, "s", rival{"PP-OCRv4", ppocr}, rival{"Tesseract", tesseract})
		row(what+": peak memory", peak, "MiB", rival{"PP-OCRv4", ppocrPeak})
	}
	crops := b.sample("line", 80)
	for _, threads := range slices.Compact([]int{1, b.threads}) {
		compare(b.on(threads), "a crop", []string{"--json", "--line"}, crops)
	}
	scenes := b.sample("scene", 10)
	compare(b, "a scene", []string{"--json"}, scenes)
	var peaks []float64
	for _, scene := range scenes {
		peaks = append(peaks, b.read("--json", scene).peakMiB)
	}
	slices.Sort(peaks)
	row("a scene alone: peak memory, median", peaks[len(peaks)/2], "MiB")
	row("a scene alone: peak memory, most", peaks[len(peaks)-1], "MiB")

	var ours, tesseract outcome
	seconds := median(21, func() float64 {
		ours = b.read("--line", crops[0])
		return ours.seconds
	})
	theirs := median(5, func() float64 {
		if _, err := exec.LookPath("tesseract"); err == nil {
			tesseract = execute(exec.Command("tesseract", crops[0], "-", "--psm", "7"))
		}
		return tesseract.seconds
	})
	row("start to first answer", seconds, "s", rival{"Tesseract", theirs})
	row("start to first answer: peak memory", ours.peakMiB, "MiB", rival{"Tesseract", tesseract.peakMiB})
}
