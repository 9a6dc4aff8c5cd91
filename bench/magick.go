package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// heldOutFonts are families that no embedded model has seen; see internal/synth/fonts.txt.
var heldOutFonts = []string{
	"opentype/cabin/*", "opentype/cantarell/*", "truetype/charis/*", "opentype/comic-neue/*",
	"opentype/fantasque-sans/Normal/OTF/*", "truetype/hack/*", "opentype/quattrocento/*", "opentype/sora/*",
}

// chance makes the seeded choices of a test picture.
type chance struct{ *rand.Rand }

func seeded(seed int) chance { return chance{rand.New(rand.NewPCG(uint64(seed), 4))} }

func (c chance) between(low, high float64) float64 { return low + (high-low)*c.Float64() }

func (c chance) oneOf(choices ...string) string { return choices[c.IntN(len(choices))] }

// colour has each of red, green and blue between two percentages.
func (c chance) colour(low, high float64) string {
	return fmt.Sprintf("rgb(%.0f%%,%.0f%%,%.0f%%)", c.between(low, high), c.between(low, high), c.between(low, high))
}

// font is a file from one of some families of Debian's.
func (c chance) font(families []string) string {
	pattern := filepath.Join("/usr/share/fonts", c.oneOf(families...))
	files := must(filepath.Glob(pattern))
	if len(files) == 0 {
		check(fmt.Errorf("no font %s; internal/synth/fonts.txt names its package", pattern))
	}
	return c.oneOf(files...)
}

// A drawing is the arguments with which ImageMagick makes a picture.
type drawing []string

// add appends arguments, which are separated by spaces. A ~ stands for a space within one.
func (d *drawing) add(format string, values ...any) {
	for arg := range strings.FieldsSeq(fmt.Sprintf(format, values...)) {
		*d = append(*d, strings.ReplaceAll(arg, "~", " "))
	}
}

// draw makes a new folder of JPEG files, whose names sort as the drawings do.
func (b *bench) draw(folder string, drawings []drawing) string {
	dir := filepath.Join(b.scratch, folder)
	check(os.MkdirAll(dir, 0o755))
	var group errgroup.Group
	group.SetLimit(b.threads)
	for i, d := range drawings {
		d.add("-quality 85 -limit thread 1")
		group.Go(func() error {
			file := filepath.Join(dir, fmt.Sprintf("%04d.jpg", i))
			if output, err := exec.Command("convert", append(d, file)...).CombinedOutput(); err != nil {
				return fmt.Errorf("ImageMagick's convert: %w: %s", err, output)
			}
			return nil
		})
	}
	check(group.Wait())
	return dir
}
