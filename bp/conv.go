package bp

import "github.com/numlens/numlens/internal/kernel"

// conv is a convolution. Its windows are a matrix whose rows and columns are
// offsets into the padded input, so they are never copied out.
type conv struct {
	weighted
	layer Layer

	windows     kernel.Matrix
	laidOut     Tensor // the count and shape that windows is for
	padded      Tensor
	paddedDelta []float32
}

func (l *conv) forward(in, out *Tensor) bool {
	if in.Count != l.laidOut.Count || in.Shape != l.laidOut.Shape {
		l.layOut(in, out)
	}
	l.windows.Data = in.Data
	if l.pads() {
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
	l.padded.Shape = Shape{in.Height + 2*l.layer.Padding.Y, in.Width + 2*l.layer.Padding.X, in.Channels}
	if l.pads() {
		l.padded.Resize(in.Count, l.padded.Shape)
	}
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

func (l *conv) backward(in, _ *Tensor, dIn, dOut []float32) {
	l.multiplier.Multiply(l.windows.Transposed(), l.gradientProduct(dOut))
	if dIn == nil {
		return
	}
	if !l.pads() {
		l.spread(dIn, dOut)
		return
	}
	l.paddedDelta = kernel.Grow(l.paddedDelta, len(l.padded.Data))
	l.spread(l.paddedDelta, dOut)
	l.eachRow(&Tensor{in.Count, in.Shape, dIn}, func(row []float32, at int) { copy(row, l.paddedDelta[at:]) })
}

// spread adds each output pixel's gradient, through the weights, onto its window
// in dst. It takes a run of adjacent pixels of the window at a time.
func (l *conv) spread(dst, dOut []float32) {
	clear(dst)
	size, dilation, channels := l.layer.Kernel, l.layer.Dilation, l.padded.Channels
	run := size.X
	if dilation.X > 1 {
		run = 1
	}
	weights := l.transposedWeights()
	l.sums.Data = dOut
	for y := range size.Y {
		for x := 0; x < size.X; x += run {
			l.multiplier.Multiply(l.sums, kernel.Product{
				B: weights[(y*size.X+x)*channels:], BStride: l.inputs, Width: run * channels,
				C: dst[(y*dilation.Y*l.padded.Width+x*dilation.X)*channels:], CRows: l.windows.Rows, Add: true,
			})
		}
	}
}
