package numlens

import (
	"context"
	"math"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/kernel"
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
	return int(34*math.Sqrt(float64(len(t.training)))*min(usualLength/length, 1)) + 200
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
			// Audits are closest at the start, when a mistyped label is not yet learnt.
			progress := float64(p.Step) / float64(steps)
			if due := int(audits * math.Sqrt(progress)); due > audited && due < audits {
				audited = due
				lessons.setAside(t.examine(review(), t.training, glance), progress)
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
	// Few examples are soon learnt by heart, at the cost of what the net knew. Going only part of the way undoes that.
	const halfwayAt = 45 // examples
	share := float32(len(t.training)) / float32(len(t.training)+halfwayAt)
	var nets []*bp.Net
	for _, part := range []float32{share, 1, 0.7 * share, 0.5 * share, 0.3 * share} {
		nets = append(nets, between(t.start.model.net, net, part))
	}
	return nets, nil
}

// between returns the network that lies a share of the way from one to another.
func between(from, to *bp.Net, share float32) *bp.Net {
	mixed := to.Clone()
	for layer := range mixed.Spec().Layers {
		weights, biases := mixed.Weights(layer)
		fromWeights, fromBiases := from.Weights(layer)
		kernel.Combine(weights, share, weights, 1-share, fromWeights)
		kernel.Combine(biases, share, biases, 1-share, fromBiases)
		mixed.SetWeights(layer, weights, biases)
	}
	return mixed
}
