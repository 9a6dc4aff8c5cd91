package main

import (
	"context"
	"math/rand/v2"
	"regexp"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/score"
	"github.com/numlens/numlens/internal/synth"
)

const (
	calibrationLines = 8000
	// threshold is the one number of the model that was chosen on real pictures.
	threshold = 0.88
)

// calibrate fits a saved line model's confidence to how the Reader fares with it
// on new synthetic lines, whose print is in the fonts kept out of training.
func calibrate(ctx context.Context, path string, sources synth.Sources) error {
	sources.HeldOut = true
	synthesiser, err := synth.New(sources)
	if err != nil {
		return err
	}
	reader, err := numlens.New(numlens.WithModelFile(path), numlens.WithLine())
	if err != nil {
		return err
	}
	oneNumberOrNone := regexp.MustCompile(`^(-?\d+([.,/:-]\d+)*|\D*)$`)
	random := rand.New(rand.NewPCG(2, 2))
	var trials []decode.Trial
	for i := range calibrationLines {
		line, text := synthesiser.Line(random, lineWidths[i%len(lineWidths)])
		if !oneNumberOrNone.MatchString(text) {
			continue
		}
		numbers, err := reader.Read(ctx, line.Image())
		if err != nil {
			return err
		}
		for _, n := range numbers {
			read := decode.Candidate{Text: n.Text, Probability: n.Confidence}
			trials = append(trials, decode.Trial{Candidate: read, Right: score.Key(n.Text) == text})
		}
	}
	calibration := decode.Uncalibrated.Fit(trials)
	calibration.Threshold = threshold
	model, err := bp.Load(path)
	if err != nil {
		return err
	}
	model.Metadata[decode.CalibrationKey] = calibration.String()
	return model.Save(path)
}
