package bp

import (
	"math/rand/v2"
	"testing"
)

// These benchmarks are for profiling. The comparisons with other tools are in bench/.

var benchmarked = []struct {
	name, spec string
	zeros      float64
	Settings
}{
	{"online", "64-100:logsig-10:logsig", 0.49, Settings{Method: TrainBP, Batch: 1, Rate: 0.11}},
	{"zoning", "35-20:logsig-10:logsig", 0.3, Settings{Method: TrainBPA}},
	{"mlp", "784-256-128-10", 0.81, Settings{Batch: 128}},
	{"cnn", "28x28x1-conv16:k5:p0-pool2-conv32:k5:p0-pool2-128-10", 0.81, Settings{Batch: 64}},
	{
		"line", "32x128x1-conv16:k5:s2:bn-conv32:bn-conv64:s2:bn-conv64:bn-add1-conv96:s2x1:bn-conv96:bn-add1-conv128:k4x1:p0:bn" +
			"-conv128:k1x3-add1-conv128:k1x3:d1x2-add1-conv128:k1x3:d1x4-add1-conv128:k1x3:d1x8-add1-conv18:k1", 0, Settings{Method: Muon, Batch: 64},
	},
}

func benchmarkSamples(n *Net, zeros float64) Table {
	random := rand.New(rand.NewPCG(1, 2))
	table := Table{Inputs: randomInputs(random, 4_000_000/n.spec.Input.Size(), n.spec.Input, zeros)}
	out, _ := n.Output(n.spec.Input)
	for range table.Len() * out.Height * out.Width {
		table.Classes = append(table.Classes, random.IntN(out.Channels))
	}
	return table
}

func BenchmarkStep(b *testing.B) {
	for _, c := range benchmarked {
		b.Run(c.name, func(b *testing.B) {
			n := started(b, c.spec, He)
			samples := benchmarkSamples(n, c.zeros)
			c.Steps = b.N
			b.ReportAllocs()
			b.ResetTimer()
			if result, err := Train(b.Context(), n, samples, c.Settings); err != nil || result.Step != b.N {
				b.Fatal(result.Stop, err)
			}
		})
	}
}

func BenchmarkPredict(b *testing.B) {
	for _, c := range benchmarked {
		b.Run(c.name, func(b *testing.B) {
			n := started(b, c.spec, He).Folded()
			inputs, predictor := benchmarkSamples(n, c.zeros).Inputs, n.Predictor()
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				predictor.Predict(Tensor{1, inputs.Shape, inputs.Sample(i % 200)})
			}
		})
	}
}
