package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/report"
	"github.com/numlens/numlens/internal/score"
)

// A mark is how one label was read. Only digits count, since few sets' labels have the rest.
type mark struct {
	right, passed, misread bool
	confidence             float64
}

// accuracySuite scores numlens and the other readers on each set of labelled real pictures.
func accuracySuite(b *bench) {
	if b.pictures == "" {
		check(errors.New("it needs --pictures"))
	}
	readers := []struct {
		name string
		read func(...string) outcome
	}{{"numlens", b.read}, {"PP-OCRv4", b.reader("ppocr")}, {"Tesseract", b.reader("tesseract")}}
	if b.peers == "" {
		readers = readers[:1]
	}
	var crops []mark
	for _, kind := range []string{"line", "scene", "none"} {
		sets := must(filepath.Glob(filepath.Join(b.pictures, kind, "*")))
		means := make([][3]float64, len(readers))
		show := func(what string, shares [][3]float64) {
			var others []string
			for i, r := range readers[1:] {
				others = append(others, fmt.Sprintf("%s %.1f%%", r.name, shares[i+1][0]))
			}
			fmt.Printf("| %s | %.1f%% right, %.1f%% passed, %.1f%% misread | %s | |\n", what, shares[0][0], shares[0][1], shares[0][2], strings.Join(others, ", "))
		}
		for _, set := range sets {
			shares := make([][3]float64, len(readers))
			for i, r := range readers {
				marks := markSet(set, kind, r.read)
				if i == 0 && kind == "line" {
					crops = append(crops, marks...)
				}
				shares[i] = percentages(marks)
				for k, share := range shares[i] {
					means[i][k] += share / float64(len(sets))
				}
			}
			show(kind+"/"+filepath.Base(set), shares)
		}
		if len(sets) > 1 {
			show(kind+" mean", means)
		}
	}
	if b.plot != "" {
		check(report.SaveCharts(b.plot, reliability(crops), tradeOff(crops)))
	}
}

func markSet(dir, kind string, read func(...string) outcome) (marks []mark) {
	rows, args := must(labels.Read(dir)), []string{"--json"}
	if kind != "scene" {
		args = append(args, "--line")
	}
	for _, row := range rows {
		if !slices.Contains(args, row.Path) {
			args = append(args, row.Path)
		}
	}
	results := parseResults(read(args...))
	for _, row := range rows {
		numbers := results[slices.IndexFunc(results, func(r job.Result) bool { return r.File == row.Path })].Numbers
		if want := score.Digits(row.Text); kind == "scene" {
			marks = append(marks, markScene(want, numbers))
		} else {
			marks = append(marks, markCrop(want, numbers))
		}
	}
	return marks
}

// markCrop takes all the numbers together as the reading. Where none is wanted, it is right to accept none.
func markCrop(want string, numbers []numlens.Number) mark {
	readings := make([]score.Reading, len(numbers))
	for i, n := range numbers {
		readings[i] = score.Reading{Text: n.Text, Confidence: n.Confidence, Accepted: n.Accepted}
	}
	if want == "" {
		accepted := slices.ContainsFunc(readings, func(r score.Reading) bool { return r.Accepted })
		return mark{right: !accepted, misread: accepted}
	}
	joined := score.Join(readings)
	right := score.Digits(joined.Text) == want
	return mark{right, right && joined.Accepted, !right && joined.Accepted, joined.Confidence}
}

// markScene looks for the label's digits, unbroken, in any number. A near miss accepted in their place is a misread.
func markScene(want string, numbers []numlens.Number) (m mark) {
	for _, n := range numbers {
		got := score.Digits(n.Text)
		holds := strings.Contains(got, want)
		m.right, m.passed = m.right || holds, m.passed || holds && n.Accepted
		m.misread = m.misread || n.Accepted && 10*score.Distance(want, got) <= 3*max(len(want), len(got))
	}
	m.misread = m.misread && !m.passed
	return m
}

// percentages are those of right, passed and misread.
func percentages(marks []mark) (shares [3]float64) {
	for _, m := range marks {
		for i, counts := range []bool{m.right, m.passed, m.misread} {
			if counts {
				shares[i] += 100 / float64(len(marks))
			}
		}
	}
	return shares
}

// reliability also prints its points, since the plot cannot tell 99% from 99.9%.
func reliability(marks []mark) report.Chart {
	curve, edges := report.Series{Dots: true}, []float64{0.0001, 0.3, 0.5, 0.7, 0.85, 0.95, 0.98, 0.995, 1.0001}
	for i, high := range edges[1:] {
		bin := slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return m.confidence < edges[i] || m.confidence >= high })
		var confidence float64
		for _, m := range bin {
			confidence += m.confidence / float64(len(bin))
		}
		right := percentages(bin)[0]
		curve.Add(confidence, right/100)
		row(fmt.Sprintf("right, of %d crops given %.3f on average", len(bin), confidence), right, "%")
	}
	return report.Chart{
		Title: "Reliability", XLabel: "confidence", YLabel: "share right",
		Series: []report.Series{curve, {X: []float64{0, 1}, Y: []float64{0, 1}, Guide: true}},
	}
}

func tradeOff(marks []mark) report.Chart {
	refused, misread := report.Series{Name: "refused"}, report.Series{Name: "misread"}
	for percent := 50.0; percent < 100; percent++ {
		var below, wrong float64
		for _, m := range marks {
			if 100*m.confidence < percent {
				below++
			} else if !m.right {
				wrong++
			}
		}
		refused.Add(percent/100, 100*below/float64(len(marks)))
		misread.Add(percent/100, 100*wrong/float64(len(marks)))
	}
	return report.Chart{Title: "The price of a threshold", XLabel: "threshold", YLabel: "% of the crops", LogY: true, Series: []report.Series{refused, misread}}
}
