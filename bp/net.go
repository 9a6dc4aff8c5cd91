package bp

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/numlens/numlens/internal/kernel"
)

// A Net is a spec and its weights. Any number of goroutines may predict with
// it, as long as none trains or changes it.
type Net struct {
	spec   Spec
	blocks []block // one a layer
	// weights holds all that training moves, so that a method is a few vector operations.
	weights []float32
	// statistics holds the running means and variances of batch normalisation.
	statistics []float32
	// atPoints holds, for Predictors, each layer's weights as a winograd needs them.
	atPoints []atomic.Pointer[[]float32]
}

// changed must be called between a change to the weights and a Predictor's next run.
func (n *Net) changed() { clear(n.atPoints) }

// A block is a layer's place in a vector laid out like Net.weights: a row for
// each input, one of biases and, with batch normalisation, one of gains. Rows
// are padded with zeros to whole cache lines. A layer without weights has an empty block.
type block struct {
	inputs, outputs, stride int
	start, end              int
	statistics              int // where the means start in Net.statistics; the variances follow
}

func (b block) row(v []float32, i int) []float32 { return v[b.start+i*b.stride:][:b.outputs] }
func (b block) matrix(v []float32) []float32     { return v[b.start:][:b.inputs*b.stride] }
func (b block) biases(v []float32) []float32     { return b.row(v, b.inputs) }
func (b block) gains(v []float32) []float32      { return b.row(v, b.inputs+1) }
func (b block) means(v []float32) []float32      { return v[b.statistics:][:b.outputs] }
func (b block) variances(v []float32) []float32  { return v[b.statistics+b.outputs:][:b.outputs] }

// gather appends count rows of v, from the given one on, to dst without their padding.
func (b block) gather(dst, v []float32, first, count int) []float32 {
	dst = slices.Grow(dst, count*b.outputs)
	for i := range count {
		dst = append(dst, b.row(v, first+i)...)
	}
	return dst
}

// scatter is the reverse of gather, for as many rows as src holds.
func (b block) scatter(v []float32, first int, src []float32) {
	for i := 0; i*b.outputs < len(src); i++ {
		copy(b.row(v, first+i), src[i*b.outputs:])
	}
}

func (b block) rows() int { return (b.end - b.start) / max(b.stride, 1) }

// New makes the net that spec describes (see [ParseSpec]), with zero weights: call [Net.Init] next.
func New(spec string) (*Net, error) {
	parsed, err := ParseSpec(spec)
	if err != nil {
		return nil, err
	}
	return NewFromSpec(parsed)
}

// NewFromSpec is [New] for a spec that is already parsed.
func NewFromSpec(spec Spec) (*Net, error) {
	n, err := plan(spec)
	if err != nil {
		return nil, fmt.Errorf("net %.200q: %w", spec, err)
	}
	n.allocate()
	return n, nil
}

// plan lays a net out without taking the memory for it.
func plan(spec Spec) (*Net, error) {
	shapes, err := spec.check()
	if err != nil {
		return nil, err
	}
	n := &Net{spec: Spec{spec.Input, slices.Clone(spec.Layers)}}
	end, statistics := 0, 0
	for i := range n.spec.Layers {
		layer, b := &n.spec.Layers[i], block{start: end, statistics: statistics}
		if layer.Activation == "" {
			layer.Activation = usualActivation(spec.Layers[i:])
		}
		if layer.weighted() {
			inputs := float64(layer.Kernel.Y*layer.Kernel.X) * float64(shapes[i].Channels)
			if layer.Kind == Dense {
				inputs = float64(shapes[i].Size())
			}
			b.outputs, b.stride = layer.Size, (layer.Size+kernel.Lanes-1)&^(kernel.Lanes-1)
			if layer.Kind == Dense && b.stride%256 == 0 {
				b.stride += kernel.Lanes // else the rows would share a few cache sets
			}
			if float64(end)+(inputs+2)*float64(b.stride) > maxWeights {
				return nil, layer.blame(i, fmt.Errorf("the net would pass the limit of %d weights", maxWeights))
			}
			b.inputs = int(inputs)
			end += (b.inputs + 1) * b.stride
		}
		if layer.Norm {
			end += b.stride
			statistics += 2 * b.outputs
		}
		b.end = end
		n.blocks = append(n.blocks, b)
	}
	return n, nil
}

// usualActivation is the default for the first of the layers, given those after it.
func usualActivation(layers []Layer) Activation {
	switch {
	case !layers[0].weighted():
		return Purelin
	case slices.ContainsFunc(layers[1:], Layer.weighted):
		return ReLU
	}
	return Softmax
}

func (n *Net) allocate() {
	n.weights = make([]float32, n.blocks[len(n.blocks)-1].end)
	n.atPoints = make([]atomic.Pointer[[]float32], len(n.blocks))
	for i, layer := range n.spec.Layers {
		if layer.Norm {
			n.statistics = append(n.statistics, make([]float32, 2*n.blocks[i].outputs)...)
		}
	}
	n.reset()
}

// reset zeroes the weights and makes batch normalisation neutral.
func (n *Net) reset() {
	clear(n.weights)
	n.changed()
	for i, b := range n.blocks {
		if n.spec.Layers[i].Norm {
			for j := range b.outputs {
				b.gains(n.weights)[j], b.means(n.statistics)[j], b.variances(n.statistics)[j] = 1, 0, 1
			}
		}
	}
}

// Spec describes the net, with every activation named.
func (n *Net) Spec() Spec { return Spec{n.spec.Input, slices.Clone(n.spec.Layers)} }

// Clone is an independent copy.
func (n *Net) Clone() *Net {
	return &Net{n.spec, n.blocks, slices.Clone(n.weights), slices.Clone(n.statistics), make([]atomic.Pointer[[]float32], len(n.blocks))}
}

// WeightCount is the number of values that training moves.
func (n *Net) WeightCount() int {
	count := 0
	for _, b := range n.blocks {
		count += b.rows() * b.outputs
	}
	return count
}

// Output is the shape of the net's answer to an input, or why it cannot take that input.
func (n *Net) Output(input Shape) (Shape, error) {
	shapes, err := n.shapes(nil, input)
	if err != nil {
		return Shape{}, err
	}
	return shapes[len(shapes)-1], nil
}

// shapes is Spec.shapes for an actual input. A net of fixed size takes any shape of that size.
func (n *Net) shapes(dst []Shape, input Shape) ([]Shape, error) {
	want := n.spec.Input
	if want.Size() > 0 && want.Size() == input.Size() {
		input = want
	}
	fits := func(want, got int) bool { return got > 0 && (want == 0 || want == got) }
	if !fits(want.Height, input.Height) || !fits(want.Width, input.Width) || want.Channels != input.Channels {
		return nil, fmt.Errorf("the net takes %v inputs, but the samples have %v", want, input)
	}
	return n.spec.shapes(dst, input)
}

// Weights returns copies of a layer's weights and biases, or nil for a kind that
// has none. Layers count from 0. The weights' order is [input][output], where a
// convolution's inputs run by kernel row, kernel column and channel.
func (n *Net) Weights(layer int) (weights, biases []float32) {
	b := n.blocks[layer]
	if b.outputs == 0 {
		return nil, nil
	}
	return b.gather(nil, n.weights, 0, b.inputs), slices.Clone(b.biases(n.weights))
}

// SetWeights is the reverse of [Net.Weights]. It panics if a length is wrong.
func (n *Net) SetWeights(layer int, weights, biases []float32) {
	b := n.blocks[layer]
	if len(weights) != b.inputs*b.outputs || len(biases) != b.outputs {
		panic(fmt.Sprintf("bp: layer %d takes %d×%d weights and %[3]d biases", layer, b.inputs, b.outputs))
	}
	b.scatter(n.weights, 0, weights)
	copy(b.biases(n.weights), biases)
	n.changed()
}

// unpadded appends to dst the WeightCount real values of v, a vector laid out like the weights.
func (n *Net) unpadded(dst, v []float32) []float32 {
	for _, b := range n.blocks {
		dst = b.gather(dst, v, 0, b.rows())
	}
	return dst
}

// pad is the reverse of unpadded.
func (n *Net) pad(v, src []float32) {
	for _, b := range n.blocks {
		size := b.rows() * b.outputs
		b.scatter(v, 0, src[:size])
		src = src[size:]
	}
}
