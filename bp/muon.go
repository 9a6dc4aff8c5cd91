package bp

import (
	"cmp"
	"math"
	"slices"

	"github.com/numlens/numlens/internal/kernel"
)

// muon moves each hidden layer's matrix along its momentum with all singular
// values made about equal, so that rare directions learn as fast as common ones.
type muon struct {
	*stochastic
	shares []muonShare // one a worker
}

type muonShare struct {
	blocks []block
	cost   int
	orthogonaliser
}

func newMuon(s *stochastic) *muon {
	m := &muon{s, make([]muonShare, len(s.workers))}
	cost := func(b block) int { return b.inputs * b.stride / 16 * min(b.inputs, b.stride) }
	blocks := slices.SortedStableFunc(slices.Values(s.net.blocks), func(a, b block) int { return cmp.Compare(cost(b), cost(a)) })
	for _, b := range blocks {
		idlest := &m.shares[0]
		for i := range m.shares {
			if m.shares[i].cost < idlest.cost {
				idlest = &m.shares[i]
			}
		}
		idlest.blocks, idlest.cost = append(idlest.blocks, b), idlest.cost+cost(b)
	}
	return m
}

func (m *muon) update(worker int) {
	share := &m.shares[worker]
	for _, b := range share.blocks {
		rest := b.start
		if b.outputs > 0 && b.start > 0 && b.end < len(m.net.weights) {
			rest += b.inputs * b.stride
			weights, momentum, direction := b.matrix(m.net.weights), b.matrix(m.mean), m.gradient(b.start, rest)
			keep := float32(m.Momentum)
			kernel.Combine(momentum, keep, momentum, 1, direction)
			kernel.AddScaled(direction, keep, momentum) // Nesterov's look ahead
			// This size gives a step about as large as Adam's at the same rate.
			size := 0.2 * float32(math.Sqrt(float64(max(b.inputs, b.outputs))))
			kernel.Combine(weights, m.keep(), weights, -m.now*size, share.orthogonalise(direction, b.inputs, b.stride))
		}
		m.adamRange(rest, b.end)
	}
}

type orthogonaliser struct {
	multiplier              kernel.Multiplier
	tall, square            kernel.Matrix
	spare, gram, polynomial []float32
}

// orthogonalise takes the singular values of x towards 1 by Newton-Schulz steps.
// It overwrites x, and returns either that or its own memory.
func (o *orthogonaliser) orthogonalise(x []float32, rows, columns int) []float32 {
	kernel.Scale(x, float32(1/(math.Sqrt(kernel.Dot(x, x))+1e-12)), x)
	o.spare = kernel.Grow(o.spare, len(x))
	if rows >= columns {
		result, _ := o.iterate(x, o.spare, rows, columns)
		return result
	}
	kernel.Transpose(o.spare, rows, x, columns, rows, columns)
	turned, result := o.iterate(o.spare, x, columns, rows)
	kernel.Transpose(result, columns, turned, rows, columns, rows)
	return result
}

// iterate applies x ← x·(a + b·G + c·G²), with G = xᵀx, going back and forth between two buffers.
func (o *orthogonaliser) iterate(x, other []float32, rows, columns int) (result, free []float32) {
	// These are steep near zero at the price of not converging exactly, which does no harm.
	const a, b, c, steps = 3.4445, -4.7750, 2.0315, 5
	o.gram, o.polynomial = kernel.Grow(o.gram, columns*columns), kernel.Grow(o.polynomial, columns*columns)
	square := plain(&o.square, o.gram, columns, columns)
	multiply := func(dst []float32, left kernel.Matrix, right []float32, dstRows kernel.Offsets) {
		o.multiplier.Multiply(left, kernel.Product{B: right, BStride: columns, C: dst, CRows: dstRows, Width: columns})
	}
	for range steps {
		tall := plain(&o.tall, x, rows, columns)
		multiply(o.gram, tall.Transposed(), x, square.Rows)
		multiply(o.polynomial, square, o.gram, square.Rows)
		kernel.Combine(o.polynomial, c, o.polynomial, b, o.gram)
		for i := range columns {
			o.polynomial[i*columns+i] += a
		}
		multiply(other, tall, o.polynomial, tall.Rows)
		x, other = other, x
	}
	return x, other
}
