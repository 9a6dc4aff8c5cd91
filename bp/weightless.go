package bp

import "github.com/numlens/numlens/internal/kernel"

// The operations here have no weights. Their backward is only called when an
// earlier layer has some, so dIn is never nil.

type maxPool struct {
	size    Pair
	windows kernel.Matrix
	laidOut Tensor // the count and shape that windows is for
}

func (l *maxPool) forward(in, out *Tensor) bool {
	if in.Count != l.laidOut.Count || in.Shape != l.laidOut.Shape {
		l.laidOut.Count, l.laidOut.Shape = in.Count, in.Shape
		layWindows(&l.windows, in.Shape, out, l.size, l.size, Pair{1, 1}, 1)
	}
	l.windows.Data = in.Data
	kernel.MaxPool(out.Data, l.windows, in.Channels)
	return false
}

func (l *maxPool) backward(in, out *Tensor, dIn, dOut []float32) {
	if in.Height%l.size.Y != 0 || in.Width%l.size.X != 0 {
		clear(dIn) // no window covers the remainder
	}
	kernel.MaxPoolBackward(dIn, dOut, out.Data, l.windows, in.Channels)
}

type upsample struct{ size Pair }

// eachPixel visits each pixel of large with the one of small that it repeats.
func (l upsample) eachPixel(shape Shape, small, large []float32, visit func(small, large []float32)) {
	width := shape.Width * shape.Channels
	for ; len(small) > 0; small = small[width:] {
		for range l.size.Y {
			for x := 0; x < width; x += shape.Channels {
				for range l.size.X {
					visit(small[x:][:shape.Channels], large[:shape.Channels])
					large = large[shape.Channels:]
				}
			}
		}
	}
}

func (l upsample) forward(in, out *Tensor) bool {
	l.eachPixel(in.Shape, in.Data, out.Data, func(small, large []float32) { copy(large, small) })
	return false
}

func (l upsample) backward(in, _ *Tensor, dIn, dOut []float32) {
	clear(dIn)
	l.eachPixel(in.Shape, dIn, dOut, func(small, large []float32) { kernel.AddScaled(small, 1, large) })
}

// shortcut adds earlier values. The pass itself takes dOut back to them.
type shortcut struct{ earlier *Tensor }

func (l shortcut) forward(in, out *Tensor) bool {
	kernel.Combine(out.Data, 1, in.Data, 1, l.earlier.Data)
	return false
}

func (shortcut) backward(_, _ *Tensor, dIn, dOut []float32) { copy(dIn, dOut) }

type dropout struct {
	*pass
	share float64
	kept  []float32 // positive where the value was kept
}

func (l *dropout) forward(in, out *Tensor) bool {
	if !l.training() {
		copy(out.Data, in.Data)
		return false
	}
	l.kept = kernel.Grow(l.kept, len(in.Data))
	threshold := int32(l.share*(1<<16)) - 1
	var bits uint64
	for i := range l.kept {
		if i%4 == 0 {
			bits = l.random.Uint64()
		}
		l.kept[i] = float32(int32(uint16(bits)) - threshold)
		bits >>= 16
	}
	l.backward(in, out, out.Data, in.Data)
	return false
}

func (l *dropout) backward(_, _ *Tensor, dIn, dOut []float32) {
	kernel.Scale(dIn, float32(1/(1-l.share)), dOut)
	kernel.ReLUBackward(dIn, l.kept)
}
