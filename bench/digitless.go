package main

import (
	"os"
	"slices"
	"strings"

	"github.com/numlens/numlens"
)

// digitlessSuite counts the pictures without a digit in which a number is accepted.
func digitlessSuite(b *bench) {
	results := b.results(b.drawDigitless())
	var fooled float64
	for _, result := range results {
		if slices.ContainsFunc(result.Numbers, func(n numlens.Number) bool { return n.Accepted }) {
			fooled++
		}
	}
	row("textures, wallpapers and pages of words with a number accepted", 100*fooled/float64(len(results)), "%")
}

func (b *bench) drawDigitless() string {
	words := strings.Fields(strings.ReplaceAll(string(must(os.ReadFile("/usr/share/dict/american-english"))), "'s", ""))
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, "'") })
	drawings := make([]drawing, 200)
	for i := range drawings {
		c, d := seeded(i), &drawings[i]
		d.add("-seed %d", i)
		switch i % 5 {
		case 0:
			drawTexture(c, d)
		case 1:
			drawTiling(c, d)
		case 2:
			drawShapes(c, d)
		default:
			drawPage(c, d, words)
		}
	}
	return b.draw("digitless", drawings)
}

func drawTexture(c chance, d *drawing) {
	switch c.IntN(4) {
	case 0:
		d.add("-size 320x240 plasma:fractal %s", c.oneOf("", "-swirl 180", "-shade 120x45 -normalize", "-edge 1"))
	case 1:
		d.add("%s -distort SRT %.0f", c.oneOf("rose:", "granite:", "wizard: -crop 480x300+0+0 +repage", "netscape:"), c.between(0, 360))
	default:
		d.add("-size 320x240 xc: +noise Random -blur 0x%.1f -colorspace gray -normalize %s",
			c.between(1, 6), c.oneOf("", "-threshold 55%", "-solarize 50%", "-emboss 2", "-threshold 50% -edge 1"))
	}
	d.add("-resize 640x480!")
}

func drawTiling(c chance, d *drawing) {
	pattern := c.oneOf("bricks", "checkerboard", "circles", "crosshatch", "crosshatch30", "fishscales", "hexagons", "horizontalsaw",
		"hs_vertical", "left45", "leftshingle", "octagons", "smallfishscales", "vertical", "verticalbricks", "verticalsaw")
	d.add("-size 640x480 pattern:%s -virtual-pixel tile -distort SRT %.1f,%.0f +level-colors %s,%s",
		pattern, c.between(1, 4), c.between(0, 90)*float64(c.IntN(2)), c.colour(0, 50), c.colour(50, 100))
}

func drawShapes(c chance, d *drawing) {
	d.add("-size 640x480 gradient:%s-%s", c.colour(0, 100), c.colour(0, 100))
	for range 10 + c.IntN(60) {
		x, y, size := c.between(0, 640), c.between(0, 480), c.between(5, 120)
		d.add("-fill %s -stroke %s -strokewidth %.1f", c.oneOf("none", c.colour(0, 100)), c.colour(0, 100), c.between(1, 5))
		d.add("-draw %s~%.0f,%.0f~%.0f,%.0f", c.oneOf("circle", "rectangle", "line"), x, y, x+size*c.between(-1, 1), y+size*c.between(-1, 1))
	}
}

func drawPage(c chance, d *drawing, words []string) {
	size, capitals := c.between(12, 44), c.IntN(4) == 0
	d.add("-size 640x480 xc:%s -fill %s -font %s -pointsize %.0f", c.colour(80, 100), c.colour(0, 25), c.font(heldOutFonts), size)
	for y := 20 + size; y < 470; y += 1.4 * size {
		var line string
		for float64(len(line)) < 1000/size {
			line += c.oneOf(words...) + c.oneOf("~", "~", "~", ",~", ".~")
		}
		if capitals {
			line = strings.ToUpper(line)
		}
		d.add("-annotate +20+%.0f %s", y, line)
	}
	d.add("-distort SRT %.1f -blur 0x%.1f", c.between(-8, 8), c.between(0.2, 1))
}
