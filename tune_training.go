package numlens

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/picture"
)

const tuneBatch = 16

// steps grows with the root of the examples, whose number adds less and less, and shrinks for long lines, which cost more.
func (t *tuner) steps() int {
	if t.Steps > 0 {
		return t.Steps
	}
	const usualLength = 4 // heights
	var length float64
	for _, e := range t.training {
		length += e.length() / float64(len(t.training))
	}
	return int(34*math.Sqrt(float64(len(t.training)))*min(usualLength/length, 1)) + 100
}

// train returns the networks that are worth handing back, the most promising first.
func (t *tuner) train(ctx context.Context) ([]*bp.Net, error) {
	const reportEvery, audits = 10, 8
	net, steps := t.start.model.net.Clone(), t.steps()
	lessons := newLessons(t.training)
	best, bestRight, audited := t.start.model.net, -1.0, 0
	review := func() *Reader {
		reader := t.readerOf(net.Clone())
		if right := t.examine(reader, t.heldOut, glance).score().Right; right >= bestRight {
			best, bestRight = reader.model.net, right
		}
		return reader
	}
	result, err := bp.Train(ctx, net, lessons, bp.Settings{
		Method: bp.Muon, Loss: bp.CTC, Rate: 0.001, Schedule: bp.Linear, Batch: tuneBatch, Steps: steps,
		Seed: t.Seed, Threads: t.Threads, ReportEvery: reportEvery,
		Report: func(p bp.Progress) {
			if t.Progress != nil {
				t.Progress(p.Step, steps)
			}
			if due := p.Step * audits / steps; due > audited && due < audits {
				audited = due
				lessons.setAside(t.examine(review(), t.training, glance))
			}
		},
	})
	if err != nil {
		return nil, err
	}
	if t.result.Interrupted = result.Step < steps && ctx.Err() != nil; t.result.Interrupted {
		review()
		net = best
	}
	return []*bp.Net{net, halfway(t.start.model.net, net)}, nil
}

// halfway returns the mean of two networks. It keeps much of what tuning taught, and forgets less.
func halfway(start, tuned *bp.Net) *bp.Net {
	mean := tuned.Clone()
	for layer := range mean.Spec().Layers {
		weights, biases := mean.Weights(layer)
		startWeights, startBiases := start.Weights(layer)
		for i, w := range startWeights {
			weights[i] = (weights[i] + w) / 2
		}
		for i, b := range startBiases {
			biases[i] = (biases[i] + b) / 2
		}
		mean.SetWeights(layer, weights, biases)
	}
	return mean
}

// lessons gives the trainer ever new variations of the examples.
type lessons struct {
	all, trusted []*example // from the shortest line to the longest
}

func newLessons(examples []*example) *lessons {
	sorted := slices.SortedStableFunc(slices.Values(examples), func(a, b *example) int { return cmp.Compare(a.length(), b.length()) })
	return &lessons{sorted, sorted}
}

// setAside stops teaching the labels that a model contradicts most surely, before it learns them by heart.
// A network learns what many examples share long before it learns one mistyped label.
func (l *lessons) setAside(all verdicts) {
	const mostOneIn = 12
	contradicted, aside := all.contradicted(), map[*example]bool{}
	for _, v := range contradicted[:min(len(contradicted), len(all)/mostOneIn)] {
		aside[v.example] = v.probability > 0.5
	}
	l.trusted = slices.DeleteFunc(slices.Clone(l.all), func(e *example) bool { return aside[e] })
}

// Len is large, as each variation is a new sample.
func (l *lessons) Len() int { return 1 << 14 }

// Fill draws lines of about one length and stretches them to the same, so that no work goes on padding.
func (l *lessons) Fill(batch *bp.Batch) {
	random, count := batch.Rand, len(l.trusted)
	reach := max(count/8, 2)
	// Every worker's lines have one length, or each step would wait for the longest.
	_, share := math.Modf(float64(batch.Step) * math.Phi)
	middle := int(share * float64(count))
	width := (lineWidth(l.trusted[middle].length()*(0.92+0.16*random.Float64())) + 7) / 8 * 8
	batch.Inputs.Resize(len(batch.Indexes), bp.Shape{Height: picture.LineHeight, Width: width, Channels: 1})
	batch.Sequences = batch.Sequences[:0]
	for i := range batch.Indexes {
		index := middle + random.IntN(2*reach+1) - reach
		if index < 0 || index >= count || math.Abs(math.Log(l.trusted[index].length()/l.trusted[middle].length())) > 0.3 {
			index = middle
		}
		e, line := l.trusted[index], picture.Plane{Width: width, Height: picture.LineHeight, Pix: batch.Inputs.Sample(i)}
		picture.VaryLine(&line, e.patch, e.quad, random)
		batch.Sequences = append(batch.Sequences, e.classes)
	}
}
