package main

import (
	"math/rand/v2"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/locate"
	"github.com/numlens/numlens/internal/picture"
	"github.com/numlens/numlens/internal/synth"
)

var detectorRecipe = recipe{
	name:    "detector",
	purpose: "the network that finds lines of text",
	net:     locate.Spec,
	settings: bp.Settings{
		Method: bp.Muon, Grade: locate.Grade, Rate: 0.003, WeightDecay: 0.03, Schedule: bp.Plateau,
		Batch: 8, Steps: 50000, ReportEvery: 500,
	},
	samples: func(s *synth.Synthesiser) bp.Samples {
		return scenes{s.Scenes(rand.New(rand.NewPCG(1, 1)), bankedLines)}
	},
	describe: describeSceneModel,
}

func describeSceneModel(model *bp.Model, _ synth.Sources) error {
	model.Metadata = map[string]string{picture.PreprocessingKey: "scene"}
	return nil
}

// bankedLines take about 400 MB.
const bankedLines = 20000

// scenes is an endless supply of new scenes.
type scenes struct{ *synth.Scenes }

func (scenes) Len() int { return 1 << 16 } // of an epoch, which means nothing here

func (s scenes) Fill(batch *bp.Batch) {
	const side = synth.SceneSide
	batch.Inputs.Resize(len(batch.Indexes), bp.Shape{Height: side, Width: side, Channels: 1})
	batch.Targets = batch.Targets[:0]
	var normaliser locate.Normaliser
	for i := range batch.Indexes {
		scene, truths := s.Scene(batch.Rand)
		normaliser.Apply(&picture.Plane{Width: side, Height: side, Pix: batch.Inputs.Sample(i)}, scene)
		batch.Targets = locate.AppendTargets(batch.Targets, side, scene, truths)
	}
}
