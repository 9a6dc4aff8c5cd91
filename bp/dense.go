package bp

import "github.com/numlens/numlens/internal/kernel"

// dense is a fully connected layer. It skips zero inputs where they are many.
type dense struct {
	weighted
	x        kernel.Matrix
	nonZero  kernel.Sparse
	sparse   bool // the last forward used nonZero
	byInput  []float32
	oneDelta []float32
}

const (
	// A sparse product loads a row of weights for each value, where a dense one
	// shares it among several samples. These say where it wins all the same.
	sparseBelow   = 0.35
	sparseOutputs = 32
	fewSamples    = 3
)

func (l *dense) forward(in, out *Tensor) bool {
	l.sparse = in.Count <= fewSamples
	if !l.sparse && l.outputs >= sparseOutputs {
		l.nonZero.Set(in.Data, fewSamples, l.inputs)
		l.sparse = l.nonZero.Density() < sparseBelow
	}
	if l.sparse {
		l.nonZero.SetInBlocks(in.Data, in.Count, l.inputs)
		l.nonZero.Multiply(l.product(out))
	} else {
		l.multiplier.Multiply(plain(&l.x, in.Data, in.Count, l.inputs), l.product(out))
	}
	return l.relu
}

func (l *dense) backward(in, _ *Tensor, dIn, dOut []float32) {
	x := plain(&l.x, in.Data, in.Count, l.inputs)
	switch {
	case dIn == nil:
	case in.Count == 1:
		kernel.RowDots(dIn, l.matrix(l.net.weights), l.stride, dOut)
	default:
		l.sums.Data = dOut
		l.multiplier.Multiply(l.sums, kernel.Product{B: l.transposedWeights(), BStride: l.inputs, C: dIn, CRows: x.Rows, Width: l.inputs})
	}
	switch {
	case l.descent != 0:
		l.descend(dOut)
	case l.sparse && in.Count > fewSamples:
		l.byInput = kernel.Grow(l.byInput, len(in.Data))
		kernel.Transpose(l.byInput, in.Count, in.Data, l.inputs, in.Count, l.inputs)
		l.nonZero.Set(l.byInput, l.inputs, in.Count)
		l.nonZero.Multiply(l.gradientProduct(dOut))
	default:
		l.multiplier.Multiply(x.Transposed(), l.gradientProduct(dOut))
	}
}

// descend moves the weights for one sample, touching only the rows of inputs that were not zero.
func (l *dense) descend(dOut []float32) {
	if l.oneDelta == nil {
		l.oneDelta = make([]float32, l.stride) // padded with zeros, for whole vectors
	}
	kernel.Scale(l.oneDelta[:l.outputs], -l.descent, dOut)
	l.nonZero.AddOuter(l.matrix(l.net.weights), l.stride, l.oneDelta)
	kernel.AddScaled(l.biases(l.net.weights)[:l.stride], 1, l.oneDelta)
}
