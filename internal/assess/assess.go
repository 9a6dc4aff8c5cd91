// Package assess compares what was read in a folder of pictures with their labels.
package assess

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/score"
)

// An Assessment says how well some pictures were read.
type Assessment struct {
	score.Tally
	Pictures int `json:"pictures"`
	// Unopened pictures count as read with no number.
	Unopened          int     `json:"unopened"`
	Seconds           float64 `json:"seconds"`
	PicturesPerSecond float64 `json:"pictures_per_second"`
	// Misses are the labels not read rightly: the misreads first, and the surest first.
	Misses   []Miss          `json:"misses"`
	Outcomes []score.Outcome `json:"-"`
}

// A Miss is a label and what was read in its place.
type Miss struct {
	File       string       `json:"file"`
	Row        int          `json:"row"`
	Label      string       `json:"label"`
	Text       string       `json:"text"`
	Confidence float64      `json:"confidence"`
	Accepted   bool         `json:"accepted"`
	Box        *numlens.Box `json:"box,omitempty"` // where Text is, if it is one number
	Error      string       `json:"error,omitempty"`
}

// Paths returns the pictures to read for some labels, each once.
func Paths(all []labels.Label) []string {
	paths := make([]string, len(all))
	for i, label := range all {
		paths[i] = label.Path
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Compare judges the results of reading [Paths], which took that long. With
// line, the pictures were read as crops.
func Compare(all []labels.Label, results []job.Result, line bool, took time.Duration) Assessment {
	a := Assessment{Pictures: len(results), Seconds: took.Seconds(), Misses: []Miss{}}
	a.PicturesPerSecond = float64(a.Pictures) / max(a.Seconds, 1e-6)
	byPath := map[string]job.Result{}
	for _, result := range results {
		if byPath[result.File] = result; result.Error != "" {
			a.Unopened++
		}
	}
	for _, label := range all {
		result := byPath[label.Path]
		outcome := score.Judge(label.Text, readings(result.Numbers), line)
		if a.Outcomes = append(a.Outcomes, outcome); !outcome.Right() {
			a.Misses = append(a.Misses, Miss{
				File: label.Path, Row: label.Row, Label: label.Text, Error: result.Error,
				Text: outcome.Text, Confidence: outcome.Confidence, Accepted: outcome.Accepted, Box: boxOf(outcome.Text, result.Numbers),
			})
		}
	}
	a.Tally = score.Sum(a.Outcomes)
	slices.SortStableFunc(a.Misses, func(x, y Miss) int { return cmp.Compare(y.gravity(), x.gravity()) })
	return a
}

func (m Miss) gravity() float64 {
	if m.Accepted {
		return 2 + m.Confidence
	}
	return m.Confidence
}

func readings(numbers []numlens.Number) []score.Reading {
	all := make([]score.Reading, len(numbers))
	for i, n := range numbers {
		all[i] = score.Reading{Text: n.Text, Confidence: n.Confidence, Accepted: n.Accepted, Vetoed: !n.Accepted && n.Reason != numlens.ReasonUnsure}
	}
	return all
}

func boxOf(text string, numbers []numlens.Number) *numlens.Box {
	for _, number := range numbers {
		if strings.ReplaceAll(number.Text, " ", "") == text {
			return &number.Box
		}
	}
	return nil
}
