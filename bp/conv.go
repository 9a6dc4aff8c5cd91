package bp

import "github.com/numlens/numlens/internal/kernel"

// conv is a convolution. Its windows are a matrix whose rows and columns are
// offsets into the padded input, so they are never copied out.
type conv struct {
	weighted
	layer Layer
	room  *workroom

	windows     kernel.Matrix
	laidOut     Tensor // the count and shape that windows is for
	padded      Tensor
	paddedDelta []float32

	pooled   bool // max-pooling follows, which leaves most of the gradient zero
	nonZero  kernel.Sparse
	byOutput []float32
	turned   kernel.Matrix
}

// newConv chooses how to compute the net's ith layer.
func newConv(w weighted, i int) operation {
	layer, later := w.net.spec.Layers[i], w.net.spec.Layers[i+1:]
	pooled := !layer.Norm && len(later) > 0 && later[0].Kind == MaxPool && later[0].Kernel.Y*later[0].Kernel.X >= 4
	if suitsWinograd(layer, w.block) {
		return newWinograd(w, layer, i)
	}
	return &conv{weighted: w, layer: layer, room: w.workroom(), pooled: pooled}
}

func (l *conv) forward(in, out *Tensor) bool {
	if in.Count != l.laidOut.Count || in.Shape != l.laidOut.Shape {
		l.layOut(in, out)
	}
	l.windows.Data = in.Data
	if l.pads() {
		l.room.padded.hold(&l.padded)
		l.windows.Data = l.padded.Data
		end := 0
		l.eachRow(in, func(row []float32, at int) {
			clear(l.padded.Data[end:at])
			end = at + copy(l.padded.Data[at:], row)
		})
		clear(l.padded.Data[end:])
	}
	l.multiplier.Multiply(l.windows, l.product(out))
	return l.relu
}

func (l *conv) pads() bool { return l.layer.Padding != Pair{} }

func (l *conv) layOut(in, out *Tensor) {
	l.laidOut.Count, l.laidOut.Shape = in.Count, in.Shape
	l.padded.Count, l.padded.Shape = in.Count, Shape{in.Height + 2*l.layer.Padding.Y, in.Width + 2*l.layer.Padding.X, in.Channels}
	layWindows(&l.windows, l.padded.Shape, out, l.layer.Kernel, l.layer.Stride, l.layer.Dilation, in.Channels)
}

// layWindows gives m a row for each pixel of out, and a column for each of the
// first channels of each pixel in its window on an input of shape in.
func layWindows(m *kernel.Matrix, in Shape, out *Tensor, size, stride, dilation Pair, channels int) {
	row := in.Width * in.Channels
	m.Rows.Set(
		kernel.Axis{Count: out.Count, Stride: in.Size()},
		kernel.Axis{Count: out.Height, Stride: stride.Y * row},
		kernel.Axis{Count: out.Width, Stride: stride.X * in.Channels})
	m.Columns.Set(
		kernel.Axis{Count: size.Y, Stride: dilation.Y * row},
		kernel.Axis{Count: size.X, Stride: dilation.X * in.Channels},
		kernel.Axis{Count: channels, Stride: 1})
}

// eachRow visits the rows of t, which has the input's shape, with their places in the padded input.
func (l *conv) eachRow(t *Tensor, visit func(row []float32, at int)) {
	width, padding := t.Width*t.Channels, l.layer.Padding
	for i := range t.Count {
		for y := range t.Height {
			at := i*l.padded.Size() + ((y+padding.Y)*l.padded.Width+padding.X)*t.Channels
			visit(t.Data[(i*t.Height+y)*width:][:width], at)
		}
	}
}

func (l *conv) backward(in, out *Tensor, dIn, dOut []float32) {
	// Sparse products pay only where each value meets a long run of the window.
	sparse := l.pooled && l.run()*in.Channels >= 32
	if gradient := l.gradientProduct(dOut); sparse {
		l.sparseGradient(gradient, out.pixels())
	} else {
		l.multiplier.Multiply(l.windows.Transposed(), gradient)
	}
	if dIn == nil {
		return
	}
	dPadded := dIn
	if l.pads() {
		l.paddedDelta = kernel.Grow(l.paddedDelta, len(l.padded.Data))
		dPadded = l.paddedDelta
	}
	if sparse {
		l.nonZero.Set(dOut, out.pixels(), l.outputs)
	}
	// Each output pixel's gradient goes, through the weights, onto its window.
	clear(dPadded)
	l.sums.Data = dOut
	weights := l.transposedWeights()
	l.eachRun(func(input, offset, width int) {
		p := kernel.Product{B: weights[input:], BStride: l.inputs, C: dPadded[offset:], CRows: l.windows.Rows, Width: width, Add: true}
		if sparse {
			l.nonZero.Multiply(p)
		} else {
			l.multiplier.Multiply(l.sums, p)
		}
	})
	if l.pads() {
		l.eachRow(&Tensor{in.Count, in.Shape, dIn}, func(row []float32, at int) { copy(row, dPadded[at:]) })
	}
}

// run is how many pixels of a window lie side by side in memory.
func (l *conv) run() int {
	if l.layer.Dilation.X > 1 {
		return 1
	}
	return l.layer.Kernel.X
}

// eachRun visits each run of a window: its first input, its offset in the window, and its number of values.
func (l *conv) eachRun(visit func(input, offset, width int)) {
	size, dilation, channels := l.layer.Kernel, l.layer.Dilation, l.padded.Channels
	for y := range size.Y {
		for x := 0; x < size.X; x += l.run() {
			visit((y*size.X+x)*channels, (y*dilation.Y*l.padded.Width+x*dilation.X)*channels, l.run()*channels)
		}
	}
}

// sparseGradient carries out a gradientProduct by its transpose, which puts the mostly zero gradient on the left.
func (l *conv) sparseGradient(p kernel.Product, pixels int) {
	l.byOutput = kernel.Grow(l.byOutput, max(len(p.B), len(p.C)))
	kernel.Transpose(l.byOutput, pixels, p.B, l.outputs, pixels, l.outputs)
	l.nonZero.Set(l.byOutput, l.outputs, pixels)
	l.nonZero.Scatter(l.windows.Rows)
	turned := plain(&l.turned, l.byOutput, l.outputs, l.inputs)
	if p.Add {
		kernel.Transpose(turned.Data, l.inputs, p.C, l.stride, l.inputs, l.outputs)
	}
	l.eachRun(func(input, offset, width int) {
		l.nonZero.Multiply(kernel.Product{B: l.windows.Data[offset:], BStride: 1, C: turned.Data[input:], CRows: turned.Rows, Width: width, Add: p.Add})
	})
	kernel.Transpose(p.C, l.stride, turned.Data, l.inputs, l.outputs, l.inputs)
}
