package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/numlens/numlens/internal/assess"
	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/report"
	"github.com/numlens/numlens/internal/score"
)

// evalPictures is eval for a folder of pictures with a labels file.
func evalPictures(ctx context.Context, dir, reportPath string, reading *readFlags, shared *sharedFlags) error {
	reader, err := reading.reader()
	if err != nil {
		return err
	}
	all, err := labelsToScore(dir, reading.options.Line)
	if err != nil {
		return err
	}
	start := time.Now()
	results, err := readFirstPages(ctx, reader, assess.Paths(all), shared.threads)
	if err != nil {
		return err
	}
	assessment := assess.Compare(all, results, reading.options.Line, time.Since(start))
	if shared.json {
		err = printJSON(assessment)
	} else {
		err = printAssessment(assessment)
	}
	if err == nil && reportPath != "" {
		err = report.SavePictures(reportPath, dir, commandLine(), assessment)
	}
	if err == nil && assessment.Unopened > 0 {
		return errReported
	}
	return err
}

// labelsToScore says how it takes the labels that could be mistakes.
func labelsToScore(dir string, line bool) ([]labels.Label, error) {
	all, err := labels.Read(dir)
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, fmt.Errorf("%s: its labels file has no labels", dir)
	}
	if err := labels.CheckSingle(all); err != nil && line {
		return nil, err
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		tell("a picture with several labels is taken to show each of those numbers")
	}
	empty := slices.DeleteFunc(slices.Clone(all), func(label labels.Label) bool { return score.Key(label.Text) != "" })
	if len(empty) > 0 {
		tell(fmt.Sprintf("%d of the labels have no digit, the first in row %d; those pictures are taken to show no number", len(empty), empty[0].Row))
	}
	return all, nil
}

func printAssessment(a assess.Assessment) error {
	_, err := fmt.Printf(`labels            %6d
right             %5.1f%%  (digits alone: %.1f%%)
passed            %5.1f%%  right and accepted
misread           %5.1f%%  wrong and accepted
character errors  %5.1f%%
speed             %6.0f  pictures a second
`, a.Labels, 100*a.Right, 100*a.DigitsRight, 100*a.Passed, 100*a.Misread, 100*a.CharacterErrorRate, a.PicturesPerSecond)
	return err
}
