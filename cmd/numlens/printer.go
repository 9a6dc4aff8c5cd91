package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/schollz/progressbar/v3"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/table"
)

// A printer prints the results of read and watch, each as soon as it has it.
type printer struct {
	format func(job.Result) error
	bar    *progressbar.ProgressBar // may be nil
	failed bool
}

// printer's plain lines start with the file's name if there may be several files.
func (f *batchFlags) printer(severalFiles bool) *printer {
	switch {
	case f.json:
		return &printer{format: func(result job.Result) error { return printJSON(result) }}
	case f.csv:
		return &printer{format: newCSVFormat(f.read.routes != "")}
	}
	return &printer{format: func(result job.Result) error { return printPlain(result, severalFiles) }}
}

// print prints the results of one file.
func (p *printer) print(results []job.Result) error {
	if p.bar != nil && isTerminal(os.Stdout) {
		_ = p.bar.Clear()
	}
	for _, result := range results {
		if result.Error != "" {
			p.failed = true
			tell(result.Error)
		}
		if err := p.format(result); err != nil {
			return err
		}
	}
	if p.bar != nil {
		_ = p.bar.Add(1)
	}
	return nil
}

// finish returns the command's error, given the one that ended the reading.
func (p *printer) finish(err error) error {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
	if err == nil && p.failed {
		return errReported
	}
	return err
}

// printPlain prints a line for each accepted number or, when sorting, one for the picture.
func printPlain(result job.Result, severalFiles bool) error {
	place, start := printable(result.File), ""
	if result.Page > 0 {
		place += fmt.Sprintf(" page %d", result.Page)
	}
	if severalFiles || result.Page > 0 {
		start = place + "\t"
	}
	var lines []string
	for _, number := range result.Numbers {
		if number.Accepted {
			lines = append(lines, number.Text)
		} else {
			tell(fmt.Sprintf("%s: refused %s (%s, confidence %.3f)", place, number.Text, number.Reason, number.Confidence))
		}
	}
	if result.Bin != "" {
		lines = []string{printable(result.Bin) + "\t" + cmp.Or(result.Reason, strings.Join(lines, "\t"))}
	} else if len(result.Numbers) == 0 && result.Error == "" {
		tell(place + ": no number found")
	}
	if len(lines) == 0 {
		return nil
	}
	_, err := fmt.Print(start, strings.Join(lines, "\n"+start), "\n")
	return err
}

// newCSVFormat prints the header at once, and then a row for each number or picture without one.
func newCSVFormat(withBins bool) func(job.Result) error {
	rows := table.NewWriter(os.Stdout, ',')
	write := func(cells []string, bin, reason string) {
		if withBins {
			cells = append(cells, bin, reason)
		}
		rows.Write(cells...)
	}
	header := strings.Fields("file page text confidence accepted reason x1 y1 x2 y2 x3 y3 x4 y4 error")
	write(header, "bin", "bin_reason")
	_ = rows.Flush() // the next one reports the same failure
	return func(result job.Result) error {
		for i := range max(len(result.Numbers), 1) {
			cells := make([]string, len(header))
			cells[0], cells[1], cells[len(cells)-1] = result.File, strconv.Itoa(max(result.Page, 1)), result.Error
			if i < len(result.Numbers) {
				copy(cells[2:], numberCells(result.Numbers[i]))
			}
			write(cells, result.Bin, result.Reason)
		}
		return rows.Flush()
	}
}

func numberCells(number numlens.Number) []string {
	cells := []string{number.Text, strconv.FormatFloat(number.Confidence, 'f', -1, 64), strconv.FormatBool(number.Accepted), string(number.Reason)}
	for _, corner := range number.Box {
		cells = append(cells, strconv.Itoa(corner[0]), strconv.Itoa(corner[1]))
	}
	return cells
}
