package bp

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/numlens/numlens/internal/kernel"
)

func started(t testing.TB, spec string, how Init) *Net {
	t.Helper()
	n, err := New(spec)
	if err == nil {
		err = n.Init(how, 1, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// randomInputs has the given share of zeros.
func randomInputs(random *rand.Rand, count int, shape Shape, zeros float64) (inputs Tensor) {
	inputs.Resize(count, shape)
	for i := range inputs.Data {
		if random.Float64() >= zeros {
			inputs.Data[i] = float32(random.NormFloat64())
		}
	}
	return inputs
}

func TestGradientsMatchTheFloat64Reference(t *testing.T) {
	for _, c := range []struct {
		spec  string
		loss  Loss
		count int
		zeros float64
	}{
		{"5-7:logsig-3:logsig", SquaredError, 6, 0},
		{"5-7:tansig-19:relu-3:purelin", SquaredError, 1, 0.3},
		{"5-7-3:softmax", SquaredError, 2, 0},
		{"5-7-3:logsig", CrossEntropy, 5, 0},
		{"41-35-drop0.3-4", CrossEntropy, 11, 0.85},
		{"6-9:bn:tansig-9:bn-add1:relu-3", CrossEntropy, 9, 0},
		{"7x9x2-conv5-pool2-conv17:k2:p0-3", CrossEntropy, 3, 0},
		{"8x9x2-conv12-conv5:tansig-pool2-conv33:k1-conv3:d2:p2-pool2-3", CrossEntropy, 3, 0},
		{"9x8x1-pool1-conv3:tansig-conv4:k3x2:s2x3:p2x1:tansig-conv3:d2x3:bn-3", CrossEntropy, 3, 0},
		{"4x6x3-conv4:bn-conv5:s2:bn-conv4:k1:purelin-up2-add3:relu-conv4-add5-pool2x1-conv3:k1", CrossEntropy, 2, 0},
		{"5x8x16-conv16:tansig-conv19:s2x1:bn:tansig-conv16:k1x3:p0:tansig-conv17:k2x3:d2x1:p2:tansig-3", CrossEntropy, 3, 0},
		{"4xNx1-conv6:bn-conv7:k4x1:p0-conv7:k1x3:d1x2:tansig-add1-conv4:k1", CTC, 4, 0},
	} {
		t.Run(c.spec, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			n := started(t, c.spec, He)
			moved := n.unpadded(nil, n.weights)
			for i := range moved {
				moved[i] += 0.1 * float32(random.NormFloat64())
			}
			n.pad(n.weights, moved)
			shape := n.spec.Input
			if shape.Width == 0 {
				shape.Width = 6
			}
			last := n.spec.Layers[len(n.blocks)-1].Activation
			w := &worker{pass: newTrainingPass(n, random), grader: grader{loss: c.loss, logistic: last == Logsig}}
			// A larger batch first leaves stale values in every buffer.
			for _, count := range []int{c.count + 2, c.count} {
				w.batch, w.loss = Batch{Inputs: randomInputs(random, count, shape, c.zeros)}, 0
				outputs, _ := w.forward(w.batch.Inputs)
				for range outputs.pixels() {
					w.batch.Classes = append(w.batch.Classes, random.IntN(outputs.Channels))
				}
				w.batch.Sequences = [][]int{{1, 1, 2}, {}, {3}, {2, 3, 3, 1, 2}, {1}, {2}}[:min(6, count)]
				if err := w.learn(0, outputs); err != nil {
					t.Fatal(err)
				}
			}

			if !strings.Contains(c.spec, "drop") {
				w.accumulate, w.loss = true, 0
				outputs, _ := w.forward(w.batch.Inputs)
				_ = w.learn(0, outputs)
				kernel.Scale(w.gradient, 0.5, w.gradient)
			}

			weights := widen(n.weights)
			loss := func() float64 {
				kept := func(layer int) []float32 { return w.operations[layer].(*dropout).kept }
				return referenceLoss(c.loss, last, referenceForward(n, weights, w.batch.Inputs, kept), &w.batch)
			}
			if c.loss == SquaredError {
				w.loss /= 2
			}
			if math.Abs(w.loss-loss()) > 1e-4*loss() {
				t.Errorf("the loss is %g, not %g", w.loss, loss())
			}
			for i, weight := range slices.Clone(weights) {
				const nudge, mostChecked = 1e-6, 1000
				want := 0.0 // padding must stay zero
				if weight != 0 {
					if random.IntN(len(weights)) >= mostChecked {
						continue
					}
					weights[i] = weight + nudge
					above := loss()
					weights[i] = weight - nudge
					want, weights[i] = (above-loss())/(2*nudge), weight
				}
				if got := float64(w.gradient[i]); !(math.Abs(got-want) <= 2e-4*max(1, math.Abs(want))) {
					t.Fatalf("weight %d has gradient %g, not %g", i, got, want)
				}
			}
		})
	}
}

func TestCTCSurvivesLongLinesAndImpossibleLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	outputs := randomInputs(random, 2, Shape{1, 900, 12}, 0)
	Softmax.forward(&outputs)
	gradient := make([]float32, len(outputs.Data))
	loss, err := new(aligner).grade(&outputs, [][]int{slices.Repeat([]int{1, 2, 2}, 70), slices.Repeat([]int{3}, 451)}, gradient)
	if err != nil || !finite(loss) || loss < 100 {
		t.Fatalf("got %g, %v", loss, err)
	}
	for column := range slices.Chunk(widen(gradient[:outputs.Size()]), 12) {
		sum := 0.0
		for _, d := range column {
			sum += d
		}
		if !(math.Abs(sum) < 1e-5) {
			t.Fatalf("a column's gradient sums to %g", sum)
		}
	}
	if slices.Max(gradient[outputs.Size():]) != 0 {
		t.Error("a label too long for its line gave a gradient")
	}
}
