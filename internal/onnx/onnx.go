// Package onnx writes models in the Open Neural Network Exchange format.
package onnx

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
	"github.com/numlens/numlens/internal/array"
)

// Encode returns a model as an ONNX file with one "input" and one "output".
// Each is [batch, size] if it is flat, and otherwise [batch, height, width,
// channels]. A classifier's graph begins with its
// scaling, so it takes values as the training data had them.
func Encode(model *bp.Model) ([]byte, error) {
	format, err := dataset.FormatOf(model)
	if err != nil && !errors.Is(err, dataset.ErrNoClassifier) {
		return nil, err
	}
	g := &graph{net: model.Net.Folded()}
	spec := g.net.Spec()
	g.values = []value{g.begin(spec.Input, format.Scaling)}
	for index, layer := range spec.Layers {
		g.values = append(g.values, g.activate(g.layer(index, layer), layer.Activation))
	}
	last, output := g.values[len(g.values)-1], outputShape(g.net)
	if isFlat(output) {
		last = g.flattened(last)
	} else {
		last.name = g.channelsLast(last)
	}
	g.nodes = append(g.nodes, nodeProto("Identity", []string{last.name}, "output", nil))

	classes, _ := json.Marshal(model.Classes)
	metadata := [][2]string{{"classes", string(classes)}}
	for _, key := range slices.Sorted(maps.Keys(model.Metadata)) {
		if slices.Contains([]string{"preprocessing", "columns", "picture_size"}, key) {
			metadata = append(metadata, [2]string{key, model.Metadata[key]})
		}
	}
	return modelProto(graphProto(g.nodes, g.constants, describe("input", spec.Input), describe("output", output)), metadata), nil
}

func isFlat(shape bp.Shape) bool { return shape.Height == 1 && shape.Width == 1 }

// outputShape has 0 for a side that follows one of the input's.
func outputShape(net *bp.Net) bp.Shape {
	input := net.Spec().Input
	for side := 1 << 12; side > 0; side /= 2 { // the first that is not too large for the net
		trial := input
		if trial.Height == 0 {
			trial.Height = side
		}
		if trial.Width == 0 {
			trial.Width = side
		}
		if output, err := net.Output(trial); err == nil {
			output.Height *= min(input.Height, 1)
			output.Width *= min(input.Width, 1)
			return output
		}
	}
	return bp.Shape{}
}

func describe(name string, shape bp.Shape) message {
	dims := []dimension{{0, "batch"}, {shape.Height, name + "_height"}, {shape.Width, name + "_width"}, {shape.Channels, name + "_channels"}}
	if isFlat(shape) {
		dims = slices.Delete(dims, 1, 3)
	}
	return valueInfoProto(name, dims)
}

// A value is a tensor in the graph: [batch, size] if flat, and otherwise
// [batch, channels, height, width], as ONNX's operators want it.
type value struct {
	name string
	flat bool
}

type graph struct {
	net              *bp.Net
	nodes, constants [][]byte
	values           []value // the input, and each layer's output
}

func (g *graph) node(operator string, inputs []string, attributes ...attribute) string {
	output := fmt.Sprintf("%s_%d", operator, len(g.nodes))
	g.nodes = append(g.nodes, nodeProto(operator, inputs, output, attributes))
	return output
}

func (g *graph) constant(elementType int, values any, dims ...int) string {
	name := fmt.Sprintf("constant_%d", len(g.constants))
	g.constants = append(g.constants, tensorProto(name, elementType, dims, values))
	return name
}

func (g *graph) floats(values []float32, dims ...int) string {
	return g.constant(float32Type, values, dims...)
}

func (g *graph) begin(shape bp.Shape, scaling dataset.Scaling) value {
	name := "input"
	if dims := []int{len(scaling.Scale)}; scaling.Scale != nil {
		if dims[0] > 1 && !isFlat(shape) {
			dims = []int{shape.Height, shape.Width, shape.Channels}
		}
		name = g.node("Sub", []string{name, g.floats(scaling.Offset, dims...)})
		name = g.node("Mul", []string{name, g.floats(scaling.Scale, dims...)})
	}
	if isFlat(shape) {
		return value{name, true}
	}
	return value{g.node("Transpose", []string{name}, intsAttribute("perm", 0, 3, 1, 2)), false}
}

func (g *graph) layer(index int, layer bp.Layer) value {
	in := g.values[index]
	weights, biases := g.net.Weights(index)
	pair := func(name string, p bp.Pair) attribute { return intsAttribute(name, p.Y, p.X) }
	switch layer.Kind {
	case bp.Dense:
		inputs := []string{g.flattened(in).name, g.floats(weights, len(weights)/layer.Size, layer.Size), g.floats(biases, layer.Size)}
		return value{g.node("Gemm", inputs), true}
	case bp.Conv:
		channels := len(weights) / (layer.Kernel.Y * layer.Kernel.X * layer.Size)
		kernels := &array.Array{Dims: []int{layer.Kernel.Y, layer.Kernel.X, channels, layer.Size}, Floats: weights}
		kernels = kernels.Transposed(3, 2, 0, 1)
		inputs := []string{g.spatial(in), g.floats(kernels.Floats, kernels.Dims...), g.floats(biases, layer.Size)}
		pad := layer.Padding
		return value{name: g.node("Conv", inputs, pair("kernel_shape", layer.Kernel), pair("strides", layer.Stride),
			pair("dilations", layer.Dilation), intsAttribute("pads", pad.Y, pad.X, pad.Y, pad.X))}
	case bp.MaxPool:
		return value{name: g.node("MaxPool", []string{g.spatial(in)}, pair("kernel_shape", layer.Kernel), pair("strides", layer.Kernel))}
	case bp.Upsample: // Resize's default, the nearest pixel, repeats them at a whole scale
		scales := g.floats([]float32{1, 1, float32(layer.Kernel.Y), float32(layer.Kernel.X)}, 4)
		return value{name: g.node("Resize", []string{g.spatial(in), "", scales})}
	case bp.Add:
		earlier := g.values[index-layer.Size]
		if in.flat && earlier.flat {
			return value{g.node("Add", []string{in.name, earlier.name}), true}
		}
		return value{name: g.node("Add", []string{g.spatial(in), g.spatial(earlier)})}
	}
	panic("onnx: a folded net has a layer of the kind " + layer.Kind)
}

func (g *graph) activate(v value, activation bp.Activation) value {
	operators := map[bp.Activation]string{bp.Logsig: "Sigmoid", bp.Tansig: "Tanh", bp.ReLU: "Relu"}
	if activation == bp.Softmax {
		v.name = g.node("Softmax", []string{v.name}, intAttribute("axis", 1))
	} else if operator, needed := operators[activation]; needed {
		v.name = g.node(operator, []string{v.name})
	}
	return v
}

func (g *graph) spatial(v value) string {
	if !v.flat {
		return v.name
	}
	return g.node("Unsqueeze", []string{v.name, g.constant(int64Type, []int64{2, 3}, 2)})
}

func (g *graph) channelsLast(v value) string {
	return g.node("Transpose", []string{g.spatial(v)}, intsAttribute("perm", 0, 2, 3, 1))
}

// flattened lists a picture's values in bp's order, which a dense layer's weights follow.
func (g *graph) flattened(v value) value {
	if v.flat {
		return v
	}
	return value{g.node("Flatten", []string{g.channelsLast(v)}), true}
}
