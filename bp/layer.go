package bp

import (
	"errors"
	"fmt"
)

// A Kind is a type of layer.
type Kind string

// The kinds of layer.
const (
	Dense    Kind = "dense" // connects every input to each of Size outputs
	Conv     Kind = "conv"  // a convolution with Size channels
	MaxPool  Kind = "pool"  // the largest value of each Kernel-sized block; a remainder is dropped
	Upsample Kind = "up"    // repeats each pixel to fill a Kernel-sized block
	Add      Kind = "add"   // adds the values as they stood Size layers earlier
	Dropout  Kind = "drop"  // in training, zeroes each value with probability Drop
)

// A Pair is a size down and across.
type Pair struct{ Y, X int }

// A Layer is one step of a net. Fields that its Kind does not use are zero.
type Layer struct {
	Kind                              Kind
	Size                              int
	Kernel, Stride, Dilation, Padding Pair
	Drop                              float64
	Norm                              bool // batch normalisation, before the activation
	// Activation is, if empty, ReLU for a dense or convolutional layer (Softmax
	// for the last of them), and Purelin for the other kinds.
	Activation Activation
}

func (l Layer) weighted() bool { return l.Kind == Dense || l.Kind == Conv }

// Limits on a spec, so that a mistyped or hostile one cannot exhaust memory.
const (
	maxLayers  = 1000
	maxSize    = 1 << 24 // units of a layer, or a side of the input
	maxWindow  = 255     // kernel, stride, dilation and padding
	maxValues  = 1 << 28 // of one sample in one layer
	maxWeights = 1 << 28
)

func (p Pair) fitsFrom(low int) bool { return min(p.Y, p.X) >= low && max(p.Y, p.X) <= maxWindow }

// check finds the faults that do not depend on the layer's input.
func (l Layer) check() error {
	switch l.Kind {
	case Conv:
		if !l.Kernel.fitsFrom(1) || !l.Stride.fitsFrom(1) ||
			!l.Dilation.fitsFrom(1) || !l.Padding.fitsFrom(0) {
			return fmt.Errorf("kernel, stride and dilation must be from 1 to %d, and padding no more", maxWindow)
		}
		fallthrough
	case Dense, Add:
		if l.Size < 1 || l.Size > maxSize {
			return fmt.Errorf("the size must be from 1 to %d", maxSize)
		}
	case MaxPool, Upsample:
		if !l.Kernel.fitsFrom(1) {
			return fmt.Errorf("the size must be from 1 to %d", maxWindow)
		}
	case Dropout:
		if !(l.Drop >= 0 && l.Drop < 1) {
			return errors.New("the share dropped must be at least 0 and below 1")
		}
	default:
		return fmt.Errorf("there is no kind of layer called %q", l.Kind)
	}
	if l.Norm && !l.weighted() {
		return errors.New("only dense and convolutional layers take bn")
	}
	if l.Activation != "" && l.Activation != Purelin && !l.weighted() && l.Kind != Add {
		return errors.New("only dense, convolutional and add layers take an activation")
	}
	if l.Activation != "" && !l.Activation.known() {
		return fmt.Errorf("there is no activation called %q", l.Activation)
	}
	return nil
}

// output is the shape that the layer makes of the last of the shapes so far.
// A side of 0, any size, stays so.
func (l Layer) output(shapes []Shape) (Shape, error) {
	in := shapes[len(shapes)-1]
	out, fits := in, true
	slide := func(size, kernel, stride, dilation, padding int) int {
		if size == 0 {
			return 0
		}
		room := size + 2*padding - dilation*(kernel-1) - 1
		fits = fits && room >= 0
		return room/stride + 1
	}
	switch l.Kind {
	case Dense:
		if in.Size() == 0 {
			return out, fmt.Errorf("a dense layer needs an input of fixed size, not %v", in)
		}
		out = Shape{1, 1, l.Size}
	case Conv:
		out = Shape{
			slide(in.Height, l.Kernel.Y, l.Stride.Y, l.Dilation.Y, l.Padding.Y),
			slide(in.Width, l.Kernel.X, l.Stride.X, l.Dilation.X, l.Padding.X), l.Size,
		}
	case MaxPool:
		out.Height, out.Width = slide(in.Height, l.Kernel.Y, l.Kernel.Y, 1, 0), slide(in.Width, l.Kernel.X, l.Kernel.X, 1, 0)
	case Upsample:
		out.Height, out.Width = in.Height*l.Kernel.Y, in.Width*l.Kernel.X
	case Add:
		if l.Size >= len(shapes) {
			return out, errors.New("it reaches back past the input")
		}
		if earlier := shapes[len(shapes)-1-l.Size]; earlier != in {
			return out, fmt.Errorf("%v cannot be added to %v", earlier, in)
		}
	}
	if !fits {
		return out, fmt.Errorf("its input, %v, is smaller than its kernel", in)
	}
	return out, out.checkSize()
}

func (s Shape) checkSize() error {
	if float64(max(s.Height, 1))*float64(max(s.Width, 1))*float64(s.Channels) > maxValues || max(s.Height, s.Width) > maxSize {
		return fmt.Errorf("%v is too large: the limit is %d values a sample", s, maxValues)
	}
	return nil
}
