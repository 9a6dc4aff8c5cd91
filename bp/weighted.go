package bp

import "github.com/numlens/numlens/internal/kernel"

// weighted is what dense and convolutional layers share: both multiply a matrix
// of inputs, a row for each output pixel, by their weights.
type weighted struct {
	*pass
	block
	normalised bool // batch normalisation follows, and brings its own biases
	relu       bool

	sums       kernel.Matrix // the outputs, or their gradient
	weightRows kernel.Offsets
	transposed []float32
	unused     []float32
}

// product is the multiplication that gives out.
func (w *weighted) product(out *Tensor) kernel.Product {
	return kernel.Product{
		B: w.matrix(w.net.weights), BStride: w.stride, Width: w.outputs, Bias: w.addedBiases(), ReLU: w.relu,
		C: out.Data, CRows: plain(&w.sums, out.Data, out.pixels(), w.outputs).Rows,
	}
}

func (w *weighted) addedBiases() []float32 {
	if w.normalised {
		return nil
	}
	return w.biases(w.net.weights)
}

func (w *weighted) biasGradient(dOut []float32) {
	if w.normalised {
		return
	}
	if !w.accumulate {
		clear(w.biases(w.gradient))
	}
	w.unused = kernel.Grow(w.unused, w.outputs)
	kernel.ColumnSums(w.biases(w.gradient), w.unused, dOut, dOut)
}

// gradientProduct finds the biases' gradient, and returns the multiplication
// that gives the weights' from the transposed inputs.
func (w *weighted) gradientProduct(dOut []float32) kernel.Product {
	w.biasGradient(dOut)
	if w.weightRows.Len() == 0 {
		w.weightRows.Set(kernel.Axis{Count: w.inputs, Stride: w.stride})
	}
	return kernel.Product{
		B: dOut, BStride: w.outputs, Width: w.outputs,
		C: w.matrix(w.gradient), CRows: w.weightRows, Add: w.accumulate,
	}
}

// transposedWeights has a row of w.inputs values for each output.
func (w *weighted) transposedWeights() []float32 {
	return w.transpose(w.matrix(w.net.weights), w.inputs)
}

func (w *weighted) transpose(weights []float32, rows int) []float32 {
	w.transposed = kernel.Grow(w.transposed, rows*w.outputs)
	kernel.Transpose(w.transposed, rows, weights, w.stride, rows, w.outputs)
	return w.transposed
}
