package bp

import (
	"math"

	"github.com/numlens/numlens/internal/kernel"
)

// cholesky solves symmetric positive-definite systems on the vector kernels,
// which is many times faster than a general library's portable code.
type cholesky struct {
	size       int
	upper      []float32 // the matrix's upper triangle, then U with UᵀU equal to it
	strip      kernel.Matrix
	rows       kernel.Matrix
	negated    []float32
	multiplier kernel.Multiplier
}

// row is row i from the diagonal on.
func (c *cholesky) row(i int) []float32 { return c.upper[i*c.size+i : (i+1)*c.size] }

// factor replaces the matrix with U, a band of rows at a time. It reports false if the matrix has none.
func (c *cholesky) factor() bool {
	const band = 48
	n := c.size
	for top := 0; top < n; top += band {
		height := min(band, n-top)
		if top > 0 {
			c.negated = kernel.Grow(c.negated, top*height)
			for i := range top {
				kernel.Scale(c.negated[i*height:][:height], -1, c.upper[i*n+top:])
			}
			c.multiplier.Multiply(plain(&c.strip, c.negated, top, height).Transposed(), kernel.Product{
				B: c.upper[top:], BStride: n, Width: n - top,
				C: c.upper[top*n+top:], CRows: plain(&c.rows, nil, band, n).Rows, Add: true,
			})
		}
		for i := top; i < top+height; i++ {
			row := c.row(i)
			for above := top; above < i; above++ {
				kernel.AddScaled(row, -c.upper[above*n+i], c.upper[above*n+i:])
			}
			if !(row[0] > 0) {
				return false
			}
			kernel.Scale(row, float32(1/math.Sqrt(float64(row[0]))), row)
		}
	}
	return true
}

// solve replaces b with the x for which UᵀU·x = b.
func (c *cholesky) solve(b []float32) {
	for i := range b {
		b[i] /= c.row(i)[0]
		kernel.AddScaled(b[i+1:], -b[i], c.row(i)[1:])
	}
	for i := len(b) - 1; i >= 0; i-- {
		b[i] = (b[i] - float32(kernel.Dot(b[i+1:], c.row(i)[1:]))) / c.row(i)[0]
	}
}
