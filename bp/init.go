package bp

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// An Init is a way to draw starting weights.
type Init string

// The ways to start.
const (
	// Uniform draws every weight and bias from [-1, 1).
	Uniform Init = "uniform"
	// NguyenWidrow spreads the steep parts of each hidden sigmoid layer's units
	// over the range of its inputs. Other layers start as for He.
	NguyenWidrow Init = "nguyen-widrow"
	// He draws normal weights that keep the signal's size from layer to layer, and zero
	// biases, except that each of several logsig outputs starts at an equal share of 1.
	He Init = "he"
)

// Init draws new weights. Only NguyenWidrow looks at samples, for the range of
// each input; with nil it takes them to run from 0 to 1.
func (n *Net) Init(how Init, seed uint64, samples Samples) error {
	if !slices.Contains([]Init{Uniform, NguyenWidrow, He}, how) {
		return fmt.Errorf("there is no start called %q: choose %s, %s or %s", how, Uniform, NguyenWidrow, He)
	}
	n.reset()
	random := rand.New(rand.NewPCG(mix(seed), initStream))
	for i, b := range n.blocks {
		layer := n.spec.Layers[i]
		switch {
		case !layer.weighted():
		case how == Uniform:
			b.draw(n.weights, b.inputs+1, func() float64 { return 2*random.Float64() - 1 })
		case how == NguyenWidrow && (layer.Activation == Logsig || layer.Activation == Tansig) && i < len(n.blocks)-1:
			ranges, err := n.inputRanges(i, samples)
			if err != nil {
				return err
			}
			b.nguyenWidrow(n.weights, layer.Activation, ranges, random)
		default:
			variance := 1 / float64(b.inputs)
			if layer.Activation == ReLU {
				variance *= 2 // ReLU drops half of the signal
			}
			deviation := math.Sqrt(variance)
			b.draw(n.weights, b.inputs, func() float64 { return deviation * random.NormFloat64() })
			if i == len(n.blocks)-1 && layer.Activation == Logsig && b.outputs > 2 {
				// From ½ everywhere, the first steps would drive all outputs to 0, where their slope vanishes.
				oneInAll := -math.Log(float64(b.outputs - 1))
				copy(b.biases(n.weights), slices.Repeat([]float32{float32(oneInAll)}, b.outputs))
			}
		}
	}
	return nil
}

func (b block) draw(weights []float32, rows int, next func() float64) {
	for i := range rows {
		row := b.row(weights, i)
		for j := range row {
			row[j] = float32(next())
		}
	}
}

type interval struct{ low, high float32 }

// inputRanges gives the range of each of a layer's inputs.
func (n *Net) inputRanges(layer int, samples Samples) ([]interval, error) {
	count := n.blocks[layer].inputs
	if layer > 0 && n.spec.Layers[layer-1].Activation == Tansig {
		return slices.Repeat([]interval{{-1, 1}}, count), nil
	}
	if layer > 0 || samples == nil || samples.Len() == 0 || n.spec.Layers[0].Kind != Dense {
		return slices.Repeat([]interval{{0, 1}}, count), nil
	}
	ranges := slices.Repeat([]interval{{math.MaxFloat32, -math.MaxFloat32}}, count)
	var batch Batch
	for first := 0; first < samples.Len(); first += denseChunk {
		batch.choose(first, min(first+denseChunk, samples.Len()), inOrder)
		samples.Fill(&batch)
		if _, err := n.Output(batch.Inputs.Shape); err != nil {
			return nil, err
		}
		for i := range batch.Inputs.Count {
			for j, value := range batch.Inputs.Sample(i) {
				ranges[j] = interval{min(ranges[j].low, value), max(ranges[j].high, value)}
			}
		}
	}
	return ranges, nil
}

// nguyenWidrow follows MATLAB's nwlog and nwtan.
func (b block) nguyenWidrow(weights []float32, activation Activation, ranges []interval, random *rand.Rand) {
	magnitude := 0.7 * math.Pow(float64(b.outputs), 1/float64(b.inputs))
	if activation == Logsig {
		magnitude *= 4
	}
	direction := make([]float64, b.inputs)
	for j := range b.outputs {
		length := 0.0
		for i := range direction {
			direction[i] = 2*random.Float64() - 1
			length += direction[i] * direction[i]
		}
		bias := magnitude * (2*random.Float64() - 1)
		for i, r := range ranges {
			width := cmp.Or(float64(r.high-r.low), 2) // a constant input is left unscaled
			weight := direction[i] * magnitude / math.Sqrt(length) * 2 / width
			b.row(weights, i)[j] = float32(weight)
			bias -= weight * float64(r.low+r.high) / 2
		}
		b.biases(weights)[j] = float32(bias)
	}
}
