package bp

import (
	"math/rand/v2"

	"github.com/numlens/numlens/internal/kernel"
)

// An operation computes one layer up to its activation.
type operation interface {
	// forward fills out, which is already sized. It reports whether it applied the activation too.
	forward(in, out *Tensor) (activated bool)
	// backward takes the gradient dOut at the layer's sums, which it may overwrite. It
	// finds the gradient of the layer's weights and, unless dIn is nil, of its input.
	backward(in, out *Tensor, dIn, dOut []float32)
}

// A pass takes samples through a net, and their gradients back. Each goroutine needs its own.
type pass struct {
	net        *Net
	operations []operation
	input      Shape // what shapes were worked out for
	shapes     []Shape
	values     []Tensor    // the input, then each layer's output
	deltas     [][]float32 // the gradient at each of values
	homes      []*buffer   // of each layer's output
	sharedRoom workroom
	multiplier kernel.Multiplier
	shares     bool // it may use and fill Net.atPoints, since the weights stand still while it runs

	// The rest is set for training only.
	random     *rand.Rand
	gradient   []float32 // laid out like the weights
	statistics []float32 // those of the last batch
	accumulate bool      // add to gradient instead of replacing it
	descent    float32   // if not 0, dense layers move their weights by this many gradients at once
}

func newPass(n *Net) *pass { return (&pass{net: n}).build() }

func newTrainingPass(n *Net, random *rand.Rand) *pass {
	return (&pass{net: n, random: random, gradient: make([]float32, len(n.weights)), statistics: make([]float32, len(n.statistics))}).build()
}

func (p *pass) build() *pass {
	n := p.net
	p.values, p.deltas, p.homes = make([]Tensor, len(n.blocks)+1), make([][]float32, len(n.blocks)+1), p.outputBuffers()
	for i, layer := range n.spec.Layers {
		w := weighted{pass: p, block: n.blocks[i], normalised: layer.Norm, relu: layer.Activation == ReLU && !layer.Norm}
		var op operation
		switch layer.Kind {
		case Dense:
			op = &dense{weighted: w}
		case Conv:
			op = newConv(w, i)
		case MaxPool:
			op = &maxPool{size: layer.Kernel}
		case Upsample:
			op = upsample{layer.Kernel}
		case Add:
			op = shortcut{&p.values[i-layer.Size]}
		case Dropout:
			op = &dropout{pass: p, share: layer.Drop}
		}
		if layer.Norm {
			op = newNorm(p, n.blocks[i], op, layer.Activation == ReLU)
		}
		p.operations = append(p.operations, op)
	}
	return p
}

func (p *pass) training() bool { return p.gradient != nil }

// forward returns the net's outputs, which last until the next call.
func (p *pass) forward(in Tensor) (*Tensor, error) {
	if len(p.shapes) == 0 || p.input != in.Shape {
		var err error
		p.input = in.Shape
		if p.shapes, err = p.net.shapes(p.shapes[:0], in.Shape); err != nil {
			return nil, err
		}
	}
	p.values[0] = Tensor{in.Count, p.shapes[0], in.Data[:in.Count*in.Size()]}
	for i, op := range p.operations {
		out := &p.values[i+1]
		out.Count, out.Shape = in.Count, p.shapes[i+1]
		p.homes[i].hold(out)
		if in.Count > 0 && !op.forward(&p.values[i], out) {
			p.net.spec.Layers[i].Activation.forward(out)
		}
	}
	return &p.values[len(p.operations)], nil
}

// outputGradient is where the gradient at the outputs goes before backward is called.
func (p *pass) outputGradient() []float32 { return p.delta(len(p.operations)) }

func (p *pass) delta(i int) []float32 {
	p.deltas[i] = kernel.Grow(p.deltas[i], len(p.values[i].Data))
	return p.deltas[i]
}

// backward finds the weights' gradient. With atSums, outputGradient is already
// the gradient before the last activation.
func (p *pass) backward(atSums bool) {
	layers := p.net.spec.Layers
	for i := len(layers) - 1; i >= 0 && p.net.blocks[i].end > 0; i-- {
		dOut := p.deltas[i+1]
		for later := i + 1; later < len(layers); later++ {
			if layers[later].Size == later-i-1 && layers[later].Kind == Add {
				kernel.AddScaled(dOut, 1, p.deltas[later+1])
			}
		}
		if i < len(layers)-1 || !atSums {
			layers[i].Activation.backward(dOut, &p.values[i+1])
		}
		var dIn []float32
		if p.net.blocks[i].start > 0 { // else no weights lie further back
			dIn = p.delta(i)
		}
		p.operations[i].backward(&p.values[i], &p.values[i+1], dIn, dOut)
	}
}
