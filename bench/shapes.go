package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/numlens/numlens/bp"
)

// shapesSuite trains nets that the kernels were not tuned for, on inputs without
// zeros, and compares a step with the time that its multiplications take at peak.
func shapesSuite(b *bench) {
	for _, c := range []struct {
		spec  string
		batch int
	}{
		{"97-301-77-13", 1},
		{"97-301-77-13", 100},
		{"97-301-77-13", 4096},
		{"1000-1000-1000-10", 256},
		{"31x29x3-conv21-conv45:s2-pool2-conv70:k5-11", 50},
	} {
		net := must(bp.New(c.spec))
		check(net.Init(bp.He, 1, nil))
		samples, operations := randomSamples(net, 8192), trainingOperations(net)*float64(c.batch)
		settings := bp.Settings{Batch: c.batch, Steps: int(min(5000, 2e10/operations))}
		for _, settings.Threads = range slices.Compact([]int{1, b.threads, 4 * b.threads}) {
			seconds := median(3, func() float64 {
				result := must(bp.Train(context.Background(), net.Clone(), samples, settings))
				return result.Seconds / float64(result.Step)
			})
			row(fmt.Sprintf("Adam step of `%s`, batch %d, threads %d", c.spec, c.batch, settings.Threads), seconds, "s",
				rival{"FMA peak", peakSeconds(operations, min(settings.Threads, b.threads, c.batch))})
		}
	}
}

func randomSamples(net *bp.Net, count int) (samples bp.Table) {
	random, input := rand.New(rand.NewPCG(1, 2)), net.Spec().Input
	samples.Inputs.Resize(count, input)
	for i := range samples.Inputs.Data {
		samples.Inputs.Data[i] = float32(random.NormFloat64())
	}
	for range count {
		samples.Classes = append(samples.Classes, random.IntN(must(net.Output(input)).Channels))
	}
	return samples
}

// trainingOperations counts a sample's products forwards, to the weights and, past the first layer, to the inputs.
func trainingOperations(net *bp.Net) (operations float64) {
	spec := net.Spec()
	for i := range spec.Layers {
		weights, _ := net.Weights(i)
		out := must(must(bp.NewFromSpec(bp.Spec{Input: spec.Input, Layers: spec.Layers[:i+1]})).Output(spec.Input))
		operations += float64(2 * len(weights) * out.Height * out.Width * (2 + min(i, 1)))
	}
	return operations
}

// methodsSuite runs every training method on its defaults.
func methodsSuite(b *bench) {
	for _, method := range bp.Methods() {
		run := b.train("digits", "--net", "64-30-10", "--method", string(method))
		what := fmt.Sprintf("`%s`, 64-30-10 on the 8×8 digits: %.0f epochs to %.1f%%", method, run.figure("epochs"), 100*run.figure("accuracy"))
		row(what, run.figure("train_seconds"), "s")
	}
}
