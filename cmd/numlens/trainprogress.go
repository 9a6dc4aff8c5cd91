package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/schollz/progressbar/v3"

	"github.com/numlens/numlens/internal/recipe"
)

// trainingProgress prints a line for each test of a run and, on a terminal, a bar below them.
type trainingProgress struct {
	json    bool
	bar     *progressbar.ProgressBar
	first   int // the step before the bar's start
	headed  bool
	failure error // of standard output, which is no reason to lose the run
}

func (p *trainingProgress) step(step, steps int) {
	if p.bar == nil {
		p.first = step - 1
		p.bar = newProgressBar(steps-p.first, "training")
	}
	_ = p.bar.Set(step - p.first)
}

func (p *trainingProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func (p *trainingProgress) tested(point recipe.Point) {
	p.clear()
	if p.json {
		p.failure = cmp.Or(p.failure, printJSON(point))
		return
	}
	if !p.headed {
		fmt.Fprintf(os.Stderr, "%9s %9s %11s %10s %9s\n", "step", "epoch", "error", "rate", "accuracy")
		p.headed = true
	}
	fmt.Fprintf(os.Stderr, "%9d %9.4g %11.5g %10.3g %8.2f%%\n", point.Step, point.Epoch, point.Error, point.Rate, 100**point.Accuracy)
}
