package bp

import (
	"math"
	"slices"

	"github.com/numlens/numlens/internal/kernel"
)

// An Activation is the function that a layer applies to its sums.
type Activation string

// The activations. The first three have their MATLAB names.
const (
	Logsig  Activation = "logsig"  // 1/(1+e⁻ⁿ)
	Tansig  Activation = "tansig"  // tanh n
	Purelin Activation = "purelin" // n itself
	ReLU    Activation = "relu"    // max(0, n)
	Softmax Activation = "softmax" // over the channels of each pixel
)

func (a Activation) known() bool {
	return slices.Contains([]Activation{Logsig, Tansig, Purelin, ReLU, Softmax}, a)
}

func (a Activation) forward(t *Tensor) {
	switch a {
	case Logsig:
		kernel.Logsig(t.Data)
	case Tansig:
		kernel.Tansig(t.Data)
	case ReLU:
		kernel.ReLU(t.Data)
	case Softmax:
		for i := 0; i < len(t.Data); i += t.Channels {
			softmax(t.Data[i:][:t.Channels])
		}
	}
}

// backward turns d, the gradient at the activation's output, into that at its input.
func (a Activation) backward(d []float32, out *Tensor) {
	switch a {
	case Logsig:
		kernel.LogsigBackward(d, out.Data)
	case Tansig:
		kernel.TansigBackward(d, out.Data)
	case ReLU:
		kernel.ReLUBackward(d, out.Data)
	case Softmax:
		for i := 0; i < len(d); i += out.Channels {
			d, y := d[i:][:out.Channels], out.Data[i:][:out.Channels]
			mean := float32(kernel.Dot(d, y))
			for j := range d {
				d[j] = y[j] * (d[j] - mean)
			}
		}
	}
}

func softmax(x []float32) {
	const floor = -40 // keeps probabilities, and the gradients made of them, far from denormal
	top, sum := slices.Max(x), float32(0)
	for i, value := range x {
		x[i] = float32(math.Exp(float64(max(value-top, floor))))
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}
