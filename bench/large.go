package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// largeSuite reads a phone's photo and a scanned page, each alone.
func largeSuite(b *bench) {
	compare := func(what, file string) {
		var peak float64
		ours := median(3, func() float64 {
			run := b.read("--json", file)
			peak = run.peakMiB
			return run.seconds
		})
		ppocr, ppocrPeak := perPicture(b.reader("ppocr"), []string{"--json"}, []string{file})
		row(what, ours, "s", rival{"PP-OCRv4", ppocr})
		row(what+": peak memory", peak, "MiB", rival{"PP-OCRv4", ppocrPeak})
	}
	compare("a 12-megapixel JPEG", b.drawPhoto())
	page, numbers := b.drawLedger()
	compare("a 300-dpi page with 500 numbers", page)
	right := 0
	for _, n := range b.results(page)[0].Numbers {
		if n.Accepted && slices.Contains(numbers, n.Text) {
			right++
		}
	}
	row("of those, right and accepted", 100*float64(right)/float64(len(numbers)), "%")
}

// drawPhoto enlarges one of the most detailed scenes, going by the size of its file, and gives it a sensor's noise.
func (b *bench) drawPhoto() string {
	files := slices.DeleteFunc(b.sample("scene", 10), func(file string) bool { return filepath.Ext(file) != ".jpg" })
	slices.SortFunc(files, func(a, b string) int { return cmp.Compare(must(os.Stat(a)).Size(), must(os.Stat(b)).Size()) })
	d := drawing{files[len(files)*9/10]}
	d.add("-resize 12000000@ -seed 1 -attenuate 0.1 +noise Gaussian -sampling-factor 2x2")
	return filepath.Join(b.draw("photo", []drawing{d}), "0000.jpg")
}

// drawLedger draws an A4 page of 50 rows, each with a word and ten numbers in 8-point type.
func (b *bench) drawLedger() (file string, numbers []string) {
	c, d := seeded(1), drawing{}
	d.add("-size 2480x3508 xc:white -font %s -pointsize 33", c.font(heldOutFonts[:1]))
	for row := range 50 {
		y := 200 + 63*row
		d.add("-annotate +100+%d %s", y, c.oneOf("Rent", "Sales", "Travel", "Wages", "Goods"))
		for column := range 10 {
			numbers = append(numbers, fmt.Sprintf("%.*f", 2*(column%2), c.between(0, 10000)))
			d.add("-annotate +%d+%d %s", 330+210*column, y, numbers[len(numbers)-1])
		}
	}
	d.add("-distort SRT 0.6 -colorspace gray")
	return filepath.Join(b.draw("ledger", []drawing{d}), "0000.jpg"), numbers
}
