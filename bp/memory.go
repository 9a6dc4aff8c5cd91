package bp

import (
	"slices"

	"github.com/numlens/numlens/internal/kernel"
)

// Training keeps all that each layer computes, for the way back. Other passes hand their
// memory on from layer to layer, which takes a fraction as much and keeps it in the cache.

// A buffer is memory that may serve several tensors in turn.
type buffer []float32

// take returns room for so many values, which are undefined.
func (b *buffer) take(count int) []float32 {
	*b = kernel.Grow(*b, count)
	return *b
}

// hold makes the buffer t's data.
func (b *buffer) hold(t *Tensor) { t.Data = b.take(t.Count * t.Size()) }

// workroom is where a convolution rearranges its input and output.
type workroom struct{ padded, rounded, x, y buffer }

func (p *pass) workroom() *workroom {
	if p.training() {
		return new(workroom)
	}
	return &p.sharedRoom
}

// outputBuffers gives each layer a buffer that nothing later still reads.
func (p *pass) outputBuffers() (buffers []*buffer) {
	layers := p.net.spec.Layers
	lastReader := map[*buffer]int{}
	for i := range layers {
		own := new(buffer)
		if free := slices.IndexFunc(buffers, func(b *buffer) bool { return lastReader[b] < i }); free >= 0 && !p.training() {
			own = buffers[free]
		}
		buffers, lastReader[own] = append(buffers, own), i+1
		for later := i + 1; later < len(layers); later++ {
			if layers[later].Kind == Add && layers[later].Size == later-i-1 {
				lastReader[own] = later
			}
		}
	}
	return buffers
}
