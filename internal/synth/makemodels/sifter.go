package main

import (
	"math/rand/v2"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/locate"
	"github.com/numlens/numlens/internal/picture"
	"github.com/numlens/numlens/internal/synth"
)

var sifterRecipe = recipe{
	name:    "sifter",
	purpose: "the network that tells numbers from other text",
	net:     locate.SifterSpec,
	settings: bp.Settings{
		Method: bp.Muon, Grade: locate.GradeStrips, Rate: 0.003, WeightDecay: 0.03, Schedule: bp.Plateau,
		Batch: 48, Steps: 50000, ReportEvery: 500,
	},
	samples: func(s *synth.Synthesiser) bp.Samples {
		return strips{scenes{s.Scenes(rand.New(rand.NewPCG(2, 2)), bankedLines)}}
	},
	describe: describeSceneModel,
}

// strips is an endless supply of lines, cut from new scenes.
type strips struct{ scenes }

func (s strips) Fill(batch *bp.Batch) {
	const width = 96
	batch.Inputs.Resize(len(batch.Indexes), bp.Shape{Height: locate.StripHeight, Width: width, Channels: 1})
	batch.Targets = batch.Targets[:0]
	var normaliser locate.Normaliser
	grey := picture.NewPlane(width, locate.StripHeight)
	for i := 0; i < len(batch.Indexes); {
		scene, truths, places := s.Strips(batch.Rand, width)
		for _, strip := range places[:min(len(places), len(batch.Indexes)-i)] {
			picture.Warp(grey, scene, strip)
			normaliser.Apply(&picture.Plane{Width: width, Height: locate.StripHeight, Pix: batch.Inputs.Sample(i)}, grey)
			batch.Targets = locate.AppendStripTargets(batch.Targets, strip, width, scene, truths)
			i++
		}
	}
}
