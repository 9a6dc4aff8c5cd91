package bp

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Spec is the structure of a net, without its weights.
type Spec struct {
	Input  Shape
	Layers []Layer
}

// ParseSpec reads an input and then layers, joined by hyphens.
//
// The input is a count ("64") or height, width and channels ("28x28x1"), with N
// for a side of any size ("32xNx1"). The layers are:
//
//	128           dense, with 128 outputs
//	conv32        a 3×3 convolution with 32 channels, padded to keep its size
//	pool2, up2    max-pooling, and its reverse by repeating pixels
//	add2          adds the values as they stood 2 layers earlier
//	drop0.2       dropout
//
// Options follow a layer after colons: an activation (logsig, tansig, purelin,
// relu, softmax); bn for batch normalisation; and for a convolution its kernel,
// stride, dilation and padding (k5, s2, d2, p0). Sizes that differ down and
// across are written 2x1. For example:
//
//	64-100:logsig-10:logsig
//	28x28x1-conv16:k5:p0-pool2-conv32:k5:p0-pool2-128-10
func ParseSpec(text string) (Spec, error) {
	spec, err := parseSpec(text)
	if err != nil {
		return Spec{}, fmt.Errorf("net %.200q: %w", text, err)
	}
	return spec, nil
}

func parseSpec(text string) (spec Spec, err error) {
	parts := strings.SplitN(strings.ToLower(text), "-", maxLayers+2)
	if spec.Input, err = parseInput(strings.TrimSpace(parts[0])); err != nil {
		return spec, err
	}
	for i, part := range parts[1:] {
		layer, err := parseLayer(strings.TrimSpace(part))
		if err != nil {
			return spec, fmt.Errorf("layer %d (%.40q): %w", i+1, part, err)
		}
		spec.Layers = append(spec.Layers, layer)
	}
	_, err = spec.check()
	return spec, err
}

func parseInput(text string) (Shape, error) {
	sides := strings.Split(text, "x")
	if len(sides) == 1 {
		sides = []string{"1", "1", text}
	}
	wrong := errors.New("it must begin with its input, as in 64-30-10 or 28x28x1-conv16-10")
	if len(sides) != 3 {
		return Shape{}, wrong
	}
	var sizes [3]int
	for i, side := range sides {
		if side == "n" && i < 2 {
			continue
		}
		if sizes[i], _ = strconv.Atoi(side); sizes[i] < 1 {
			return Shape{}, wrong
		}
	}
	return Shape{sizes[0], sizes[1], sizes[2]}, nil
}

func parseLayer(text string) (l Layer, err error) {
	options := strings.Split(text, ":")
	size := strings.TrimLeft(options[0], "abcdefghijklmnopqrstuvwxyz")
	switch l.Kind = Kind(strings.TrimSuffix(options[0], size)); l.Kind {
	case "", Dense:
		l.Kind = Dense
		l.Size, err = strconv.Atoi(size)
	case Conv:
		l.Kernel, l.Stride, l.Dilation = Pair{3, 3}, Pair{1, 1}, Pair{1, 1}
		fallthrough
	case Add:
		l.Size, err = strconv.Atoi(size)
	case MaxPool, Upsample:
		l.Kernel, err = parsePair(size)
	case Dropout:
		l.Drop, err = strconv.ParseFloat(size, 64)
	default:
		err = strconv.ErrSyntax
	}
	if err != nil {
		return l, errors.New("a layer looks like 128, conv32, pool2, up2, add2 or drop0.2")
	}
	padded := false
	for _, option := range options[1:] {
		switch {
		case option == "bn":
			l.Norm = true
		case Activation(option).known():
			l.Activation = Activation(option)
		case l.setWindow(option):
			padded = padded || option[0] == 'p'
		default:
			return l, fmt.Errorf("%.20q is not an activation (logsig, tansig, purelin, relu, softmax), bn, or a convolution's k5, s2, d2 or p0", option)
		}
	}
	if l.Kind == Conv && !padded {
		l.Padding = l.samePadding()
	}
	return l, nil
}

// setWindow applies an option such as k5 or s2x1, and reports whether it was one.
func (l *Layer) setWindow(option string) bool {
	if l.Kind != Conv || option == "" {
		return false
	}
	field := map[byte]*Pair{'k': &l.Kernel, 's': &l.Stride, 'd': &l.Dilation, 'p': &l.Padding}[option[0]]
	size, err := parsePair(option[1:])
	if field == nil || err != nil {
		return false
	}
	*field = size
	return true
}

func (l Layer) samePadding() Pair {
	return Pair{l.Dilation.Y * (l.Kernel.Y - 1) / 2, l.Dilation.X * (l.Kernel.X - 1) / 2}
}

func parsePair(text string) (Pair, error) {
	down, across, both := strings.Cut(text, "x")
	if !both {
		across = down
	}
	y, errY := strconv.Atoi(down)
	x, errX := strconv.Atoi(across)
	return Pair{y, x}, errors.Join(errY, errX)
}

// String gives the pair as a spec writes it.
func (p Pair) String() string {
	if p.Y == p.X {
		return strconv.Itoa(p.Y)
	}
	return fmt.Sprintf("%dx%d", p.Y, p.X)
}

// String gives the layer as a spec writes it.
func (l Layer) String() string {
	text := string(l.Kind)
	switch l.Kind {
	case Dense:
		text = strconv.Itoa(l.Size)
	case Conv:
		text += strconv.Itoa(l.Size)
		option := func(letter string, size, usual Pair) {
			if size != usual {
				text += ":" + letter + size.String()
			}
		}
		option("k", l.Kernel, Pair{3, 3})
		option("s", l.Stride, Pair{1, 1})
		option("d", l.Dilation, Pair{1, 1})
		option("p", l.Padding, l.samePadding())
	case Add:
		text += strconv.Itoa(l.Size)
	case MaxPool, Upsample:
		text += l.Kernel.String()
	case Dropout:
		text += strconv.FormatFloat(l.Drop, 'f', -1, 64)
	}
	if l.Norm {
		text += ":bn"
	}
	if l.Activation != "" && (l.weighted() || l.Activation != Purelin) {
		text += ":" + string(l.Activation)
	}
	return text
}

// String gives the text that ParseSpec reads.
func (s Spec) String() string {
	parts := []string{s.Input.String()}
	for _, layer := range s.Layers {
		parts = append(parts, layer.String())
	}
	return strings.Join(parts, "-")
}

// check returns the shapes of the input and of each layer's output, or the spec's first fault.
func (s Spec) check() ([]Shape, error) {
	if len(s.Layers) > maxLayers {
		return nil, fmt.Errorf("it has more than %d layers", maxLayers)
	}
	if s.Input.Channels < 1 || min(s.Input.Height, s.Input.Width) < 0 {
		return nil, errors.New("its input is empty")
	}
	if err := s.Input.checkSize(); err != nil {
		return nil, err
	}
	for i, layer := range s.Layers {
		if err := layer.check(); err != nil {
			return nil, layer.blame(i, err)
		}
		if layer.Kind == Add && !slices.ContainsFunc(s.Layers[max(0, i-layer.Size):i], Layer.weighted) {
			return nil, layer.blame(i, errors.New("it must reach back over a dense or convolutional layer"))
		}
	}
	if !slices.ContainsFunc(s.Layers, Layer.weighted) {
		return nil, errors.New("it needs a dense or convolutional layer after its input, as in 64-30-10")
	}
	return s.shapes(nil, s.Input)
}

// shapes appends input and each layer's output to dst, which is empty.
func (s Spec) shapes(dst []Shape, input Shape) ([]Shape, error) {
	dst = append(dst, input)
	for i, layer := range s.Layers {
		out, err := layer.output(dst)
		if err != nil {
			return nil, layer.blame(i, err)
		}
		dst = append(dst, out)
	}
	return dst, nil
}

func (l Layer) blame(index int, err error) error {
	return fmt.Errorf("layer %d (%v): %w", index+1, l, err)
}
