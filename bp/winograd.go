package bp

import "github.com/numlens/numlens/internal/kernel"

// Winograd's F(4, 3) finds four neighbouring outputs of a kernel three wide with six
// multiplications in place of twelve: it takes the inputs and the weights to the values
// of polynomials at six points, multiplies those, and interpolates.
const (
	tileOutputs = 4
	tilePoints  = 6
)

var (
	inputsToPoints = constantMatrix(tilePoints,
		4, 0, -5, 0, 1, 0,
		0, -4, -4, 1, 1, 0,
		0, 4, -4, -1, 1, 0,
		0, -2, -1, 2, 1, 0,
		0, 2, -1, -2, 1, 0,
		0, 4, 0, -5, 0, 1)
	weightsToPoints = constantMatrix(tilePoints,
		1.0/4, 0, 0,
		-1.0/6, -1.0/6, -1.0/6,
		-1.0/6, 1.0/6, -1.0/6,
		1.0/24, 1.0/12, 1.0/6,
		1.0/24, -1.0/12, 1.0/6,
		0, 0, 1)
	pointsToOutputs = constantMatrix(tileOutputs,
		1, 1, 1, 1, 1, 0,
		0, 1, -1, 2, -2, 0,
		0, 1, 1, 4, 4, 0,
		0, 1, -1, 8, -8, 1)
)

func constantMatrix(rows int, values ...float32) kernel.Matrix {
	return plain(new(kernel.Matrix), values, rows, len(values)/rows)
}

// suitsWinograd reports whether a convolution can be tiled, and has enough channels to repay the transforms.
func suitsWinograd(layer Layer, b block) bool {
	const fewestChannels = 16
	return layer.Kernel.X == 3 && layer.Stride.X == 1 && layer.Dilation.X == 1 &&
		min(b.inputs/(3*layer.Kernel.Y), b.outputs) >= fewestChannels
}

// winograd is a convolution tiled along its rows. What is left at each of the six
// points is a convolution one tile wide, down the columns.
type winograd struct {
	weighted
	layer Layer
	index int // of the layer
	room  *workroom

	laidOut    Tensor // the count and shape that the rest is for
	padded     Tensor // the input with its sides padded, to whole tiles
	rounded    Tensor // the output, widened to whole tiles
	inPoint    Tensor // the shape of the input at one point, padded above and below
	outPoint   Tensor // likewise the output's
	windows    kernel.Matrix
	inTiles    tiling
	outTiles   tiling
	weightTaps tiling

	// These hold a plane for each point: the inputs x, the outputs y, and gradients.
	x, y, weights, dX, dWeights []float32
}

// A tiling pairs runs of pixels with their values at the points.
type tiling struct {
	pixels, points tileSide
	channels       int
}

// A tileSide has the parts of each tile step apart.
type tileSide struct {
	starts, parts kernel.Offsets
	step          int
}

func (s *tileSide) set(parts, step int, grid ...kernel.Axis) {
	s.step = step
	s.parts.Set(kernel.Axis{Count: parts, Stride: step})
	s.starts.Set(grid...)
}

// toPoints multiplies each tile of p.B's pixels by m, into p.C's points.
func (t *tiling) toPoints(m kernel.Matrix, p kernel.Product) {
	p.BStride, p.CRows, p.Width = t.pixels.step, t.points.parts, t.channels
	kernel.MultiplyEach(m, p, t.pixels.starts, t.points.starts)
}

// toPixels is the other way round.
func (t *tiling) toPixels(m kernel.Matrix, p kernel.Product) {
	p.BStride, p.CRows, p.Width = t.points.step, t.pixels.parts, t.channels
	kernel.MultiplyEach(m, p, t.points.starts, t.pixels.starts)
}

func newWinograd(w weighted, layer Layer, index int) *winograd {
	l := &winograd{weighted: w, layer: layer, index: index, room: w.workroom()}
	tap := w.inputs / (3 * layer.Kernel.Y) * w.stride
	l.weightTaps.channels = tap
	l.weightTaps.pixels.set(3, tap, kernel.Axis{Count: layer.Kernel.Y, Stride: 3 * tap})
	l.weightTaps.points.set(tilePoints, layer.Kernel.Y*tap, kernel.Axis{Count: layer.Kernel.Y, Stride: tap})
	l.weightRows.Set(kernel.Axis{Count: l.depth(), Stride: w.stride})
	return l
}

// depth is the number of inputs in a window at one point.
func (l *winograd) depth() int { return l.inputs / 3 }

func (l *winograd) layOut(in, out *Tensor) {
	l.laidOut.Count, l.laidOut.Shape = in.Count, in.Shape
	tiles := (out.Width + tileOutputs - 1) / tileOutputs
	l.padded.Count, l.padded.Shape = in.Count, Shape{in.Height, tiles*tileOutputs + 2, in.Channels}
	l.rounded.Count, l.rounded.Shape = out.Count, Shape{out.Height, tiles * tileOutputs, out.Channels}
	l.inPoint = Tensor{Count: in.Count, Shape: Shape{in.Height + 2*l.layer.Padding.Y, tiles, in.Channels}}
	l.outPoint = Tensor{Count: out.Count, Shape: Shape{out.Height, tiles, out.Channels}}
	l.inTiles.lay(&l.padded, &l.inPoint, tilePoints)
	l.outTiles.lay(&l.rounded, &l.outPoint, tileOutputs)
	layWindows(&l.windows, l.inPoint.Shape, &l.outPoint, Pair{l.layer.Kernel.Y, 1}, l.layer.Stride, l.layer.Dilation, in.Channels)
	plain(&l.sums, nil, l.outPoint.pixels(), out.Channels)
}

// moveIn takes the workroom, which another layer may have used meanwhile.
func (l *winograd) moveIn() {
	l.room.padded.hold(&l.padded)
	l.x, l.y = l.room.x.take(tilePoints*l.inTiles.points.step), l.room.y.take(tilePoints*l.outTiles.points.step)
	for border, at := l.border(), 0; border > 0 && at < len(l.x); at += l.inPoint.Size() {
		clear(l.x[at:][:border])
		clear(l.x[at+l.inPoint.Size()-border:][:border])
	}
}

// lay tiles the rows of pixels, each tile covering span of them.
func (t *tiling) lay(pixels, point *Tensor, span int) {
	grid := func(of *Tensor, tile int) (samples, rows, tiles kernel.Axis) {
		return kernel.Axis{Count: of.Count, Stride: of.Size()},
			kernel.Axis{Count: pixels.Height, Stride: of.Width * of.Channels},
			kernel.Axis{Count: point.Width, Stride: tile * of.Channels}
	}
	t.channels = pixels.Channels
	samples, rows, tiles := grid(pixels, tileOutputs)
	t.pixels.set(span, t.channels, samples, rows, tiles)
	samples, rows, tiles = grid(point, 1)
	t.points.set(tilePoints, point.Count*point.Size(), samples, rows, tiles)
}

// border is the number of zeros above a sample's input at one point, and below it.
func (l *winograd) border() int { return l.layer.Padding.Y * l.inPoint.Width * l.inPoint.Channels }

func (l *winograd) forward(in, out *Tensor) bool {
	if in.Count != l.laidOut.Count || in.Shape != l.laidOut.Shape {
		l.layOut(in, out)
	}
	l.moveIn()
	l.transformWeights()
	padRows(&l.padded, in, l.layer.Padding.X)
	l.inTiles.toPoints(inputsToPoints, kernel.Product{B: l.padded.Data, C: l.x[l.border():]})
	for point := range tilePoints {
		l.windows.Data = l.inTiles.plane(l.x, point)
		l.multiplier.Multiply(l.windows, kernel.Product{
			B: l.weightTaps.plane(l.weights, point), BStride: l.stride,
			C: l.outTiles.plane(l.y, point), CRows: l.sums.Rows, Width: out.Channels,
		})
	}
	result := kernel.Product{B: l.y, C: out.Data, Bias: l.addedBiases(), ReLU: l.relu}
	if out.Width == l.rounded.Width {
		l.outTiles.toPixels(pointsToOutputs, result)
		return l.relu
	}
	l.room.rounded.hold(&l.rounded)
	result.C = l.rounded.Data
	l.outTiles.toPixels(pointsToOutputs, result)
	cropRows(out, &l.rounded, 0)
	return l.relu
}

func (t *tiling) plane(points []float32, point int) []float32 {
	return points[point*t.points.step:][:t.points.step]
}

// transformWeights takes the weights to the points. Predictors do that once, and share the result.
func (l *winograd) transformWeights() {
	shared := &l.net.atPoints[l.index]
	if l.shares {
		if known := shared.Load(); known != nil {
			l.weights = *known
			return
		}
		l.weights = nil
	}
	l.weights = kernel.Grow(l.weights, tilePoints*l.weightTaps.points.step)
	l.weightTaps.toPoints(weightsToPoints, kernel.Product{B: l.matrix(l.net.weights), C: l.weights})
	if l.shares {
		shared.Store(new(l.weights))
	}
}

// backward runs each step of forward in reverse, by its transpose.
func (l *winograd) backward(in, out *Tensor, dIn, dOut []float32) {
	l.biasGradient(dOut)
	if out.Width != l.rounded.Width {
		l.room.rounded.hold(&l.rounded)
		padRows(&l.rounded, &Tensor{out.Count, out.Shape, dOut}, 0)
		dOut = l.rounded.Data
	}
	dY := l.y
	l.outTiles.toPoints(pointsToOutputs.Transposed(), kernel.Product{B: dOut, C: dY})
	l.dWeights = kernel.Grow(l.dWeights, len(l.weights))
	if l.stride != out.Channels {
		clear(l.dWeights)
	}
	if dIn != nil {
		l.dX = kernel.Grow(l.dX, len(l.x))
	}
	for point := range tilePoints {
		l.windows.Data, l.sums.Data = l.inTiles.plane(l.x, point), l.outTiles.plane(dY, point)
		l.multiplier.Multiply(l.windows.Transposed(), kernel.Product{
			B: l.sums.Data, BStride: out.Channels,
			C: l.weightTaps.plane(l.dWeights, point), CRows: l.weightRows, Width: out.Channels,
		})
		if dIn != nil {
			l.spread(point)
		}
	}
	l.weightTaps.toPixels(weightsToPoints.Transposed(), kernel.Product{B: l.dWeights, C: l.matrix(l.gradient), Add: l.accumulate})
	if dIn != nil {
		clear(l.padded.Data)
		l.inTiles.toPixels(inputsToPoints.Transposed(), kernel.Product{B: l.dX[l.border():], C: l.padded.Data, Add: true})
		cropRows(&Tensor{in.Count, in.Shape, dIn}, &l.padded, l.layer.Padding.X)
	}
}

// spread takes the gradient at one point's outputs, through the weights, onto their windows.
func (l *winograd) spread(point int) {
	depth, channels := l.depth(), l.inPoint.Channels
	weights, dX := l.transpose(l.weightTaps.plane(l.weights, point), depth), l.inTiles.plane(l.dX, point)
	clear(dX)
	for y := range l.layer.Kernel.Y {
		l.multiplier.Multiply(l.sums, kernel.Product{
			B: weights[y*channels:], BStride: depth, Width: channels, Add: true,
			C: dX[y*l.layer.Dilation.Y*l.inPoint.Width*channels:], CRows: l.windows.Rows,
		})
	}
}

// padRows copies each row of src into the longer one of dst from pixel left on, with zeros on both sides.
func padRows(dst, src *Tensor, left int) {
	long, short, before := dst.Width*dst.Channels, src.Width*src.Channels, left*src.Channels
	for row := range src.Count * src.Height {
		to := dst.Data[row*long:][:long]
		clear(to[:before])
		clear(to[before+copy(to[before:], src.Data[row*short:][:short]):])
	}
}

// cropRows is the reverse of padRows.
func cropRows(dst, src *Tensor, left int) {
	short, long := dst.Width*dst.Channels, src.Width*src.Channels
	for row := range dst.Count * dst.Height {
		copy(dst.Data[row*short:][:short], src.Data[row*long+left*src.Channels:])
	}
}
