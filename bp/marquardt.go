package bp

import (
	"context"
	"fmt"

	"github.com/numlens/numlens/internal/kernel"
)

// maxMarquardtBytes bounds the square matrices of TrainLM.
const maxMarquardtBytes = 1 << 30

// marquardt is trainlm: it solves (JᵀJ + μI)·move = gradient, where J has a
// row for each output of each sample, and raises μ until the error falls.
type marquardt struct {
	search
	ctx  context.Context // a step can take seconds
	size int             // the number of weights
	mu   *float64

	shares       []jacobian
	system       cholesky
	solved, move []float32
}

// A jacobian is one worker's part of JᵀJ, and the rows of J waiting to be added to it.
type jacobian struct {
	products, rows []float32
	view, square   kernel.Matrix
}

func newMarquardt(ctx context.Context, r *run) (*marquardt, error) {
	size := r.net.WeightCount()
	if need := float64(size) * float64(size) * float64(4+4*len(r.workers)); need > maxMarquardtBytes {
		return nil, fmt.Errorf("%s would need %.1f GiB for a net of %d weights, and its limit is 1 GiB: choose a smaller net, or %s",
			TrainLM, need/(1<<30), size, TrainSCG)
	}
	m := &marquardt{
		search: newSearch(r), ctx: ctx, size: size, mu: r.scalar("mu", r.Rate), shares: make([]jacobian, len(r.workers)),
		system: cholesky{size: size, upper: make([]float32, size*size)}, move: make([]float32, len(r.net.weights)),
	}
	for i := range m.shares {
		m.shares[i].products = make([]float32, size*size)
	}
	return m, nil
}

func (m *marquardt) step() (float64, Stop) {
	const leastGradient, leastMu, largestMu = 1e-7, 1e-20, 1e10
	if stop := m.done(leastGradient); stop != "" {
		return m.loss, stop
	}
	m.crew.run(m.addProducts)
	if m.ctx.Err() != nil {
		return m.loss, StopCancelled
	}
	for _, share := range m.shares[1:] {
		kernel.AddScaled(m.shares[0].products, 1, share.products)
	}
	for ; *m.mu <= largestMu; *m.mu *= 10 {
		if !m.solve() {
			continue
		}
		m.moveBy(-1, m.move)
		if loss := m.learn(); loss < m.loss {
			m.accept(loss, m.trialSlope())
			*m.mu = max(leastMu, *m.mu/10)
			m.rate = *m.mu
			return m.loss, ""
		}
	}
	m.reject()
	return m.loss, StopMu
}

// addProducts finds worker i's part of JᵀJ, by a backward pass for each output of each sample.
func (m *marquardt) addProducts(i int) {
	const rowsAtOnce = 256
	const negligibleRow = 1e-7 // beside μ, a saturated output's row would vanish in rounding
	w, j := m.workers[i], &m.shares[i]
	clear(j.products)
	m.seed(i)
	w.accumulate = false
	first, end := part(i, len(m.workers), m.samples.Len())
	for sample := first; sample < end && m.ctx.Err() == nil; sample++ {
		w.batch.choose(sample, sample+1, inOrder)
		m.samples.Fill(&w.batch)
		outputs, err := w.forward(w.batch.Inputs)
		if err != nil {
			return // the next call of learn reports it
		}
		for output := range outputs.Data {
			d := w.outputGradient()
			clear(d)
			d[output] = 1
			w.backward(false)
			if kernel.Dot(w.gradient, w.gradient) < negligibleRow**m.mu {
				continue
			}
			if j.rows = m.net.unpadded(j.rows, w.gradient); len(j.rows) == rowsAtOnce*m.size {
				j.flush(&w.multiplier, m.size)
			}
		}
	}
	j.flush(&w.multiplier, m.size)
}

// flush adds the waiting rows' products. Only the upper triangle is needed, so each strip starts at the diagonal.
func (j *jacobian) flush(multiplier *kernel.Multiplier, size int) {
	const strip = 192
	for top := 0; top < size && len(j.rows) > 0; top += strip {
		height := min(strip, size-top)
		j.view.Data = j.rows[top:]
		j.view.Rows.Set(kernel.Axis{Count: height, Stride: 1})
		j.view.Columns.Set(kernel.Axis{Count: len(j.rows) / size, Stride: size})
		multiplier.Multiply(j.view, kernel.Product{
			B: j.rows[top:], BStride: size, Width: size - top,
			C: j.products[top*size+top:], CRows: plain(&j.square, nil, strip, size).Rows, Add: true,
		})
	}
	j.rows = j.rows[:0]
}

// solve sets move, and reports false if rounding has left the matrix without a Cholesky factor.
func (m *marquardt) solve() bool {
	copy(m.system.upper, m.shares[0].products)
	for i := range m.size {
		m.system.row(i)[0] += float32(*m.mu)
	}
	if !m.system.factor() {
		return false
	}
	m.solved = m.net.unpadded(m.solved[:0], m.slope)
	m.system.solve(m.solved)
	m.net.pad(m.move, m.solved)
	return true
}
