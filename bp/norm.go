package bp

import (
	"math"

	"github.com/numlens/numlens/internal/kernel"
)

// normEpsilon is added to a variance before its root is taken.
const normEpsilon = 1e-5

// norm is batch normalisation of another operation's sums. In training it uses
// the statistics of the samples in hand, so workers need not wait for each other.
type norm struct {
	*pass
	block
	inner operation
	relu  bool

	raw Tensor
	// One value a channel.
	scale, shift, slope, zeros, sums, products []float32
}

func newNorm(p *pass, b block, inner operation, relu bool) *norm {
	l := &norm{pass: p, block: b, inner: inner, relu: relu}
	for _, row := range []*[]float32{&l.scale, &l.shift, &l.slope, &l.zeros, &l.sums, &l.products} {
		*row = make([]float32, b.outputs)
	}
	return l
}

// normalisation finds the scale and shift of each channel under the given statistics.
func (b block) normalisation(scale, shift, weights, statistics []float32) {
	gains, biases, means := b.gains(weights), b.biases(weights), b.means(statistics)
	for j, variance := range b.variances(statistics) {
		scale[j] = gains[j] / deviation(variance)
		shift[j] = biases[j] - scale[j]*means[j]
	}
}

func deviation(variance float32) float32 { return float32(math.Sqrt(float64(variance) + normEpsilon)) }

func (l *norm) forward(in, out *Tensor) bool {
	l.raw.Resize(out.Count, out.Shape)
	l.inner.forward(in, &l.raw)
	statistics := l.net.statistics
	if l.training() {
		statistics = l.pass.statistics
		l.sumColumns(l.raw.Data)
		count, means, variances := float32(out.pixels()), l.means(statistics), l.variances(statistics)
		for j := range means {
			means[j] = l.sums[j] / count
			variances[j] = max(0, l.products[j]/count-means[j]*means[j])
		}
	}
	l.normalisation(l.scale, l.shift, l.net.weights, statistics)
	kernel.ColumnAffine(out.Data, l.raw.Data, l.scale, l.raw.Data, l.zeros, l.shift, l.relu)
	return l.relu
}

// sumColumns finds each channel's sum of x, and of x times the raw values.
func (l *norm) sumColumns(x []float32) {
	clear(l.sums)
	clear(l.products)
	kernel.ColumnSums(l.sums, l.products, x, l.raw.Data)
}

func (l *norm) backward(in, out *Tensor, dIn, dOut []float32) {
	dGains, dBiases := l.gains(l.gradient), l.biases(l.gradient)
	if !l.accumulate {
		clear(dGains)
		clear(dBiases)
	}
	l.sumColumns(dOut)
	count, means := float32(out.pixels()), l.means(l.pass.statistics)
	for j, variance := range l.variances(l.pass.statistics) {
		spread := deviation(variance)
		dGain := (l.products[j] - means[j]*l.sums[j]) / spread
		dGains[j] += dGain
		dBiases[j] += l.sums[j]
		// Each raw value also moved the mean and the variance; this is their part in its gradient.
		l.slope[j] = -l.scale[j] * dGain / (spread * count)
		l.shift[j] = -l.scale[j]*l.sums[j]/count - l.slope[j]*means[j]
	}
	kernel.ColumnAffine(dOut, dOut, l.scale, l.raw.Data, l.slope, l.shift, false)
	l.inner.backward(in, &l.raw, dIn, dOut)
}
