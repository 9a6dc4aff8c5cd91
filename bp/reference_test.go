package bp

import (
	"math"
	"slices"
)

// The reference is each layer and loss written out plainly in float64, sharing nothing with the engine but its layout.

type wide struct {
	count int
	Shape
	data []float64
}

func widen(values []float32) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = float64(v)
	}
	return out
}

func (w wide) at(i, y, x, c int) *float64 {
	return &w.data[((i*w.Height+y)*w.Width+x)*w.Channels+c]
}

func (w wide) each(visit func(i, y, x, c int) float64) {
	for at := range w.data {
		c, x, y := at%w.Channels, at/w.Channels%w.Width, at/w.Channels/w.Width%w.Height
		w.data[at] = visit(at/w.Size(), y, x, c)
	}
}

// referenceForward runs the net as in training. kept gives the mask that a dropout layer drew.
func referenceForward(n *Net, weights []float64, inputs Tensor, kept func(layer int) []float32) wide {
	shapes, _ := n.shapes(nil, inputs.Shape)
	values := []wide{{inputs.Count, shapes[0], widen(inputs.Data)}}
	for index, l := range n.spec.Layers {
		in, b := values[index], n.blocks[index]
		weight := func(row, c int) float64 { return weights[b.start+row*b.stride+c] }
		out := wide{in.count, shapes[index+1], make([]float64, in.count*shapes[index+1].Size())}
		out.each(func(i, y, x, c int) (sum float64) {
			switch l.Kind {
			case Dense:
				for k, v := range in.data[i*in.Size():][:in.Size()] {
					sum += v * weight(k, c)
				}
			case Conv:
				for k := range b.inputs {
					tap := k / in.Channels
					sy := y*l.Stride.Y + tap/l.Kernel.X*l.Dilation.Y - l.Padding.Y
					sx := x*l.Stride.X + tap%l.Kernel.X*l.Dilation.X - l.Padding.X
					if sy >= 0 && sy < in.Height && sx >= 0 && sx < in.Width {
						sum += *in.at(i, sy, sx, k%in.Channels) * weight(k, c)
					}
				}
			case MaxPool:
				sum = math.Inf(-1)
				for k := range l.Kernel.Y * l.Kernel.X {
					sum = max(sum, *in.at(i, y*l.Kernel.Y+k/l.Kernel.X, x*l.Kernel.X+k%l.Kernel.X, c))
				}
			case Upsample:
				sum = *in.at(i, y/l.Kernel.Y, x/l.Kernel.X, c)
			case Add:
				sum = *in.at(i, y, x, c) + *values[index-l.Size].at(i, y, x, c)
			case Dropout:
				if kept(index)[i*in.Size()+(y*in.Width+x)*in.Channels+c] > 0 {
					sum = *in.at(i, y, x, c) / (1 - l.Drop)
				}
			}
			return sum
		})
		if l.Norm {
			referenceNormalise(out, func(c int) float64 { return weight(b.inputs+1, c) })
		}
		if l.weighted() {
			out.each(func(i, y, x, c int) float64 { return *out.at(i, y, x, c) + weight(b.inputs, c) })
		}
		for pixel := range slices.Chunk(out.data, out.Channels) {
			referenceActivate(l.Activation, pixel)
		}
		values = append(values, out)
	}
	return values[len(values)-1]
}

func referenceNormalise(w wide, gain func(channel int) float64) {
	pixels := float64(len(w.data) / w.Channels)
	for c := range w.Channels {
		var mean, variance float64
		for at := c; at < len(w.data); at += w.Channels {
			mean += w.data[at] / pixels
		}
		for at := c; at < len(w.data); at += w.Channels {
			variance += (w.data[at] - mean) * (w.data[at] - mean) / pixels
		}
		for at := c; at < len(w.data); at += w.Channels {
			w.data[at] = gain(c) * (w.data[at] - mean) / math.Sqrt(variance+normEpsilon)
		}
	}
}

func referenceActivate(a Activation, pixel []float64) {
	total := 0.0
	for _, v := range pixel {
		total += math.Exp(v)
	}
	for c, v := range pixel {
		switch a {
		case Logsig:
			pixel[c] = 1 / (1 + math.Exp(-v))
		case Tansig:
			pixel[c] = math.Tanh(v)
		case ReLU:
			pixel[c] = max(0, v)
		case Softmax:
			pixel[c] = math.Exp(v) / total
		}
	}
}

// referenceLoss is the function whose gradient the engine finds: for squared error, half of the sum.
func referenceLoss(loss Loss, last Activation, out wide, batch *Batch) (sum float64) {
	if loss == CTC {
		for i, sequence := range batch.Sequences {
			sum -= math.Log(spell(out.data[i*out.Size():][:out.Size()], out.Channels, 0, sequence))
		}
		return sum
	}
	for at, y := range out.data {
		target := 0.0
		if batch.Classes[at/out.Channels] == at%out.Channels {
			target = 1
		}
		switch {
		case loss == SquaredError:
			sum += (target - y) * (target - y) / 2
		case target == 1:
			sum -= math.Log(y)
		case last == Logsig:
			sum -= math.Log(1 - y)
		}
	}
	return sum
}

// spell adds up every path through the columns y that, after the class previous, spells rest.
func spell(y []float64, classes, previous int, rest []int) (p float64) {
	if len(y) == 0 {
		return float64(1 - min(1, len(rest)))
	}
	for class, here := range y[:classes] {
		if class == 0 || class == previous {
			p += here * spell(y[classes:], classes, class, rest)
		} else if len(rest) > 0 && class == rest[0] {
			p += here * spell(y[classes:], classes, class, rest[1:])
		}
	}
	return p
}
