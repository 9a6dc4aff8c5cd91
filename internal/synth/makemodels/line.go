package main

import (
	"strings"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/picture"
	"github.com/numlens/numlens/internal/synth"
)

var lineRecipe = recipe{
	name:    "line",
	purpose: "the network that reads a line",
	// The last layers have no batch norm: its statistics there would depend on a step's width.
	net: "32xNx1-conv16:k5:s2:bn-conv32:bn-conv64:s2:bn-conv64:bn-add1-conv96:s2x1:bn-conv96:bn-add1-conv128:k4x1:p0:bn" +
		"-conv128:k1x3-add1-conv128:k1x3:d1x2-add1-conv128:k1x3:d1x4-add1-conv128:k1x3:d1x8-add1-conv18:k1",
	settings: bp.Settings{
		Method: bp.Muon, Loss: bp.CTC, Rate: 0.002, WeightDecay: 0.05, Schedule: bp.Plateau,
		Batch: 256, Steps: 32000, ReportEvery: 200,
	},
	samples:   func(s *synth.Synthesiser) bp.Samples { return lines{s} },
	describe:  describeLineModel,
	calibrate: calibrate,
}

func describeLineModel(model *bp.Model, _ synth.Sources) error {
	model.Classes = strings.Split(decode.Alphabet, "")
	model.Metadata = map[string]string{picture.PreprocessingKey: string(picture.Line)}
	return nil
}

// lineWidths take turns, one a step, so that no line needs padding.
var lineWidths = []int{96, 32, 128, 64, 176, 20, 112, 80, 144, 44, 96, 224, 32, 128, 56, 160, 72, 112, 88}

// negatedOdds covers the lines whose polarity picture.NormaliseLine misjudges.
const negatedOdds = 0.08

// lines is an endless supply of new lines.
type lines struct{ *synth.Synthesiser }

func (lines) Len() int { return 1 << 16 } // of an epoch, which means nothing here

func (l lines) Fill(batch *bp.Batch) {
	width := lineWidths[batch.Step%len(lineWidths)]
	batch.Inputs.Resize(len(batch.Indexes), bp.Shape{Height: picture.LineHeight, Width: width, Channels: 1})
	batch.Sequences = batch.Sequences[:0]
	for i := range batch.Indexes {
		line, text := l.Line(batch.Rand, width)
		picture.NormaliseLine(line)
		sign := float32(1)
		if batch.Rand.Float32() < negatedOdds {
			sign = -1
		}
		input := batch.Inputs.Sample(i)
		for j, v := range line.Pix {
			input[j] = sign * v
		}
		batch.Sequences = append(batch.Sequences, decode.Labels(text))
	}
}
