package kernel

import "math"

// Combine sets dst to a*x + b*y. It may be x or y itself.
func Combine(dst []float32, a float32, x []float32, b float32, y []float32) {
	require(x, len(dst))
	require(y, len(dst))
	active.combine(dst, a, x, b, y)
}

// AddScaled adds a*x to dst.
func AddScaled(dst []float32, a float32, x []float32) { Combine(dst, 1, dst, a, x) }

// Scale sets dst to a*x.
func Scale(dst []float32, a float32, x []float32) { Combine(dst, a, x, 0, x) }

func combineGo(dst []float32, a float32, x []float32, b float32, y []float32) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] = a*x[i] + b*y[i]
	}
}

// Dot is the sum of x[i]*y[i].
func Dot(x, y []float32) float64 {
	require(y, len(x))
	const block = 1024 // float32 sums lose digits over longer runs
	sum := 0.0
	for i := 0; i < len(x); i += block {
		sum += float64(active.dot(x[i:min(i+block, len(x))], y[i:]))
	}
	return sum
}

func dotGo(x, y []float32) (sum float32) {
	y = y[:len(x)]
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// Widen sets dst to the bytes of src times scale.
func Widen(dst []float32, src []byte, scale float32) {
	require(src, len(dst))
	whole := len(dst) &^ (Lanes - 1)
	active.widen(dst[:whole], src, scale)
	widenGo(dst[whole:], src[whole:], scale)
}

func widenGo(dst []float32, src []byte, scale float32) {
	for i, b := range src[:len(dst)] {
		dst[i] = float32(b) * scale
	}
}

// An AdamStep holds the factors of one step of Adam, with bias corrections folded in:
//
//	m = KeepM*m + TakeM*g
//	v = KeepV*v + TakeV*g*g
//	w = KeepW*w - Rate*m/(sqrt(v)+Epsilon)
type AdamStep struct{ KeepM, TakeM, KeepV, TakeV, KeepW, Rate, Epsilon float32 }

// Adam moves the weights w against the gradient g, and updates the moments m and v.
func Adam(w, g, m, v []float32, s AdamStep) {
	require(g, len(w))
	require(m, len(w))
	require(v, len(w))
	active.adam(w, g, m, v, s)
}

// tiny keeps the moments of idle weights from decaying into denormals, which are slow.
const tiny = 1e-25

func adamGo(w, g, m, v []float32, s AdamStep) {
	for i := range w {
		m[i] = s.KeepM*m[i] + tiny + s.TakeM*g[i]
		v[i] = s.KeepV*v[i] + tiny + s.TakeV*g[i]*g[i]
		w[i] = s.KeepW*w[i] - s.Rate*m[i]/(float32(math.Sqrt(float64(v[i])))+s.Epsilon)
	}
}
