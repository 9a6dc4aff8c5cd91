package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/numlens/numlens/internal/job"
)

// conditions are what a label is photographed in.
type conditions struct {
	tilt         float64 // degrees
	blur         float64 // the deviation, as a share of the type's size
	noise        float64 // the deviation, as a share of white
	shade, glare float64 // the most light that is taken away, and the most white that is laid over
	light        float64 // what is left of the exposure
}

// sortingSuite sorts labels as a production line's camera sees them, with the default
// reader and with the classic system: binarising, 7×5 zones and a 35-20-10 net.
func sortingSuite(b *bench) {
	zoning := b.trainZoning()
	compare := func(name string, count int, in func(chance) conditions) {
		dir, numbers := b.drawLabels(name, count, in)
		right, wrong := b.sort(dir, numbers)
		zoningRight, zoningWrong := b.sort(dir, numbers, "--model", zoning)
		row(name+": right bin", right, "%", rival{"zoning", zoningRight})
		row(name+": wrong bin", wrong, "%", rival{"zoning", zoningWrong})
	}
	compare("all faults at once", 2000, allFaults)
	for _, fault := range []struct {
		name string
		conditions
	}{
		{"no fault", conditions{light: 1}},
		{"noise 10%", conditions{light: 1, noise: 0.1}}, {"noise 30%", conditions{light: 1, noise: 0.3}},
		{"blur 4%", conditions{light: 1, blur: 0.04}}, {"blur 8%", conditions{light: 1, blur: 0.08}},
		{"tilt 10°", conditions{light: 1, tilt: 10}}, {"tilt 30°", conditions{light: 1, tilt: 30}}, {"tilt 90°", conditions{light: 1, tilt: 90}},
		{"light 10%", conditions{light: 0.1, noise: 0.01}}, {"shade and glare 85%", conditions{light: 1, shade: 0.85, glare: 0.85}},
	} {
		compare(fault.name, 100, func(chance) conditions { return fault.conditions })
	}
}

func allFaults(c chance) conditions {
	return conditions{
		tilt: c.between(0, 30), blur: c.between(0, 0.045), noise: c.between(0, 0.04),
		shade: c.between(0, 0.7), glare: c.between(0, 0.75), light: c.between(0.5, 1),
	}
}

// drawLabels draws labels with a word and a number of four or five digits. Label i is the same in all conditions.
func (b *bench) drawLabels(folder string, count int, in func(chance) conditions) (dir string, numbers []string) {
	drawings := make([]drawing, count)
	for i := range drawings {
		c, d := seeded(i), &drawings[i]
		number, size := fmt.Sprintf("%05d", c.IntN(100000))[c.IntN(2):], c.between(24, 60)
		numbers = append(numbers, number)
		paper, ink := c.colour(75, 100), c.colour(0, 25)
		if c.IntN(5) == 0 {
			paper, ink = ink, paper
		}
		d.add("-seed %d -size 400x300 xc:%s -fill %s", i, c.colour(15, 55), paper)
		x, y, side := c.between(170, 230), c.between(125, 175), c.oneOf("", "-")
		across, down := size*c.between(2, 2.5), size*c.between(1.2, 1.5)
		word, font := c.oneOf("PART", "Batch", "ITEM", "Order", "LOT", "Box", "SIZE", "Goods"), c.font(heldOutFonts)
		shadeAngle, glareX, glareY, glareSize := c.between(0, 360), c.between(5, 45), c.between(5, 33), c.between(4, 14)
		k := in(c)
		turn := fmt.Sprintf("translate~%.1f,%.1f~rotate~%s%.1f", x, y, side, k.tilt)
		d.add("-draw %s~rectangle~%.1f,%.1f~%.1f,%.1f -fill %s -font %s", turn, -across, -down, across, down, ink, font)
		d.add("-pointsize %.1f -draw %s~text~%.1f,%.1f~'%s'", 0.45*size, turn, -1.6*size, -0.55*size, word)
		d.add("-pointsize %.1f -draw %s~text~%.1f,%.1f~'%s'", size, turn, -0.31*size*float64(len(number)), 0.6*size, number)
		d.add("( -size 50x38 -define gradient:angle=%.0f gradient:gray(%.0f%%)-gray(%.0f%%) -resize 400x300! ) -compose multiply -composite",
			shadeAngle, 100*k.light, 100*k.light*(1-k.shade))
		d.add("( -size 50x38 xc:black -fill gray(%.0f%%) -draw circle~%.1f,%.1f~%.1f,%.1f -blur 0x2 -resize 400x300! ) -compose screen -composite",
			100*k.glare, glareX, glareY, glareX+glareSize, glareY)
		if k.blur > 0 {
			d.add("-blur 0x%.2f", k.blur*size)
		}
		if k.noise > 0 {
			const deviationPerUnit = 0.078 // of ImageMagick's Gaussian noise
			d.add("-attenuate %.3f +noise Gaussian", k.noise/deviationPerUnit)
		}
	}
	return b.draw(folder, drawings), numbers
}

// binOf is the last digit of the sum of the digits, so that any one wrong digit means a wrong bin.
func binOf(number string) string {
	sum := 0
	for _, digit := range number {
		sum += int(digit - '0')
	}
	return fmt.Sprint("bin", sum%10)
}

// sort returns the percentages of a folder's labels that go to the right bin and to a wrong one.
func (b *bench) sort(dir string, numbers []string, flags ...string) (right, wrong float64) {
	var table bytes.Buffer
	for i := range 110000 {
		number := fmt.Sprintf("%05d", i)[i/100000*2:] // four digits after the five
		fmt.Fprintf(&table, "%s,%s\n", number, binOf(number))
	}
	routes := filepath.Join(b.scratch, "routes.csv")
	check(os.WriteFile(routes, table.Bytes(), 0o644))
	for i, result := range b.results(append(flags, "--routes", routes, dir)...) {
		switch result.Bin {
		case binOf(numbers[i]):
			right += 100 / float64(len(numbers))
		case "reject":
		default:
			wrong += 100 / float64(len(numbers))
		}
	}
	return right, wrong
}

// results runs numlens read.
func (b *bench) results(args ...string) []job.Result {
	return parseResults(b.read(append(args, "--json")...))
}

func parseResults(run outcome) (results []job.Result) {
	for line := range bytes.Lines(run.stdout) {
		results = append(results, job.Result{})
		check(json.Unmarshal(line, &results[len(results)-1]))
	}
	return results
}

// trainZoning returns a model of the zoning recipe, trained on printed digits in other fonts than the labels'.
func (b *bench) trainZoning() string {
	fonts := []string{"truetype/liberation/*", "opentype/urw-base35/Nimbus*", "truetype/dejavu/DejaVuS*", "truetype/freefont/*", "truetype/roboto/unhinted/RobotoTTF/*"}
	for digit := range 10 {
		drawings := make([]drawing, 80)
		for i := range drawings {
			c := seeded(100*digit + i)
			drawings[i].add("-size 64x64 xc:black -fill white -gravity center -font %s -pointsize 48 -annotate %.1f %d -blur 0x%.2f",
				c.font(fonts), c.between(-10, 10), digit, c.between(0.3, 2))
		}
		b.draw(filepath.Join("printed", strconv.Itoa(digit)), drawings)
	}
	model := filepath.Join(b.scratch, "zoning.safetensors")
	b.numlens("train", filepath.Join(b.scratch, "printed"), "--recipe", "zoning", "--out", model)
	return model
}
