package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/numlens/numlens/dataset"
)

// labSuite measures the recipes on the 8×8 digits, a sweep, and loading a large table.
func labSuite(b *bench) {
	const seeds = 10
	for _, recipe := range []string{"online", "best"} {
		var accuracy, seconds float64
		for seed := range seeds {
			run := b.train("digits", "--recipe", recipe, "--seed", strconv.Itoa(seed+1))
			accuracy, seconds = accuracy+run.figure("accuracy")/seeds, seconds+run.seconds/seeds
		}
		row(fmt.Sprintf("`%s` on the 8×8 digits, mean of %d seeds: %.2f%%", recipe, seeds, 100*accuracy), seconds, "s")
	}

	sweep := b.numlens("sweep", "digits", "--recipe", "online", "--seeds", "5",
		"--rate", "0.03,0.11,0.3,1,3", "--net", "64-30-10,64-100-10,64-200-10,64-100-100-10")
	row("a sweep of 5 rates × 4 nets × 5 seeds of `online`", sweep.seconds, "s",
		rival{"100 runs in NumPy", 100 * b.peer("classic-numpy").figure("seconds")})

	mnist, _, err := dataset.Load(context.Background(), b.mnist, dataset.Options{})
	check(err)
	for _, rows := range []int{mnist.Len() / 10, mnist.Len()} {
		path := filepath.Join(b.scratch, "table.csv")
		check(os.WriteFile(path, kaggleTable(mnist, rows), 0o666))
		seconds := median(3, func() float64 {
			return timed(func() {
				_, _, err := dataset.Load(context.Background(), path, dataset.Options{})
				check(err)
			})
		})
		row(fmt.Sprintf("loading a CSV of %d × %d", rows, mnist.Shape.Size()+1), seconds, "s", rival{"pandas", pandasSeconds(path)})
	}
}

// kaggleTable has a header, and then each picture's class and pixels.
func kaggleTable(set *dataset.Set, rows int) []byte {
	pixels, text := make([]float32, set.Shape.Size()), []byte("label")
	for i := range pixels {
		text = fmt.Appendf(text, ",pixel%d", i)
	}
	for i := range rows {
		text = append(append(text, '\n'), set.Classes[set.Class(i)]...)
		set.Input(pixels, i)
		for _, pixel := range pixels {
			text = strconv.AppendInt(append(text, ','), int64(255*pixel+0.5), 10)
		}
	}
	return text
}

// pandasSeconds is the fastest of three calls of read_csv, or 0 if the python3 on the path lacks pandas.
func pandasSeconds(path string) float64 {
	const timing = "import pandas, sys, timeit; print(min(timeit.repeat(lambda: pandas.read_csv(sys.argv[1]), number=1, repeat=3)))"
	output, _ := exec.Command("python3", "-c", timing, path).Output()
	seconds, _ := strconv.ParseFloat(string(bytes.TrimSpace(output)), 64)
	return seconds
}

// recipesSuite times whole commands on the large data sets.
func recipesSuite(b *bench) {
	for _, c := range []struct{ recipe, name, data string }{
		{"zoning", "MNIST", b.mnist}, {"best", "MNIST", b.mnist}, {"best", "Fashion-MNIST", b.fashion},
	} {
		run := b.train(c.data, "--recipe", c.recipe)
		row(fmt.Sprintf("`%s` on %s: %.0f epochs to %.2f%%", c.recipe, c.name, run.figure("epochs"), 100*run.figure("accuracy")), run.seconds, "s")
	}
}
