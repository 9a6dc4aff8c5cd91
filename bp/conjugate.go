package bp

import (
	"math"

	"github.com/numlens/numlens/internal/kernel"
)

// conjugate is trainscg, Møller's scaled conjugate gradients: it measures the
// curvature along its direction in place of searching along it.
type conjugate struct {
	search
	direction, change []float32
	lambda            *float64
}

func newConjugate(r *run) *conjugate {
	m := &conjugate{newSearch(r), r.vector("direction"), make([]float32, len(r.net.weights)), r.scalar("lambda", 5e-7)}
	if r.steps == 0 {
		kernel.Scale(m.direction, -1, m.slope)
	}
	return m
}

func (m *conjugate) step() (float64, Stop) {
	const leastGradient = 1e-6
	if stop := m.done(leastGradient); stop != "" {
		return m.loss, stop
	}
	length2, descent := kernel.Dot(m.direction, m.direction), -kernel.Dot(m.direction, m.slope)
	curvature := m.curvature(length2) + *m.lambda*length2
	if curvature <= 0 {
		raised := 2 * (*m.lambda - curvature/length2)
		curvature, *m.lambda = curvature+(raised-*m.lambda)*length2, raised
	}
	if length := descent / curvature; !finite(length) || !m.moveBy(length, m.direction) {
		m.reject()
		return m.loss, StopStalled
	}
	loss := m.learn()
	fall := m.loss - loss
	if m.Loss == SquaredError && m.Grade == nil {
		fall /= 2 // the gradient is that of half the squared error
	}
	// agreement is the fall as a share of the one that the curvature promised.
	agreement := 2 * curvature * fall / (descent * descent)
	if !finite(agreement) {
		agreement = -1
	}
	if agreement >= 0 {
		slope, beta := m.trialSlope(), 0.0
		if m.steps%m.net.WeightCount() != 0 {
			kernel.Combine(m.change, 1, slope, -1, m.slope)
			beta = kernel.Dot(slope, m.change) / descent
		}
		kernel.Combine(m.direction, float32(beta), m.direction, -1, slope)
		m.accept(loss, slope)
	} else {
		m.reject()
	}
	if agreement >= 0.75 {
		*m.lambda /= 4
	} else if agreement < 0.25 {
		*m.lambda += curvature * (1 - agreement) / length2
	}
	m.rate = *m.lambda
	return m.loss, ""
}

// curvature is the second derivative along the direction, from the gradient a short way on.
func (m *conjugate) curvature(length2 float64) float64 {
	const sigma = 5e-5
	probe := sigma / math.Sqrt(length2)
	m.moveBy(probe, m.direction)
	m.learn()
	kernel.Combine(m.change, 1, m.trialSlope(), -1, m.slope)
	return kernel.Dot(m.direction, m.change) / probe
}
