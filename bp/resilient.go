package bp

// resilient is trainrp: each weight has its own step, which grows while the
// gradient keeps its sign and shrinks when it flips.
type resilient struct {
	search
	sizes, previous, move []float32
}

func newResilient(r *run) *resilient {
	m := &resilient{newSearch(r), r.vector("sizes"), r.vector("previous_gradient"), make([]float32, len(r.net.weights))}
	if r.steps == 0 {
		for i := range m.sizes {
			m.sizes[i] = float32(r.Rate)
		}
		copy(m.previous, m.slope)
	}
	return m
}

func (m *resilient) step() (float64, Stop) {
	const grow, shrink, largest, leastGradient = 1.2, 0.5, 50, 1e-5
	if stop := m.done(leastGradient); stop != "" {
		return m.loss, stop
	}
	total := 0.0
	for i, slope := range m.slope {
		switch sign(slope) * sign(m.previous[i]) {
		case 1:
			m.sizes[i] = min(largest, grow*m.sizes[i])
		case -1:
			m.sizes[i] *= shrink
		}
		m.move[i] = sign(slope) * m.sizes[i]
		total += float64(sign(slope) * m.move[i])
	}
	if !m.moveBy(-1, m.move) {
		return m.loss, StopStalled
	}
	copy(m.previous, m.slope)
	m.accept(m.learn(), m.trialSlope())
	m.rate = total / float64(m.net.WeightCount())
	return m.loss, ""
}

func sign(x float32) float32 {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return 0
}
