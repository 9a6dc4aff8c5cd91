package kernel

// A Matrix has element (i, j) at Data[Rows[i]+Columns[j]].
type Matrix struct {
	Data          []float32
	Rows, Columns Offsets
}

// Transposed is the same memory with rows and columns exchanged.
func (m Matrix) Transposed() Matrix { return Matrix{m.Data, m.Columns, m.Rows} }

// A Product says what a left-hand matrix A is multiplied by, and where the
// result goes: C = A·B + Bias.
type Product struct {
	B       []float32 // row k starts at k*BStride
	BStride int
	C       []float32 // row i starts at CRows[i]; rows may overlap if Add is set
	CRows   Offsets
	Width   int       // columns of B and C
	Bias    []float32 // optional
	Add     bool      // add to C instead of replacing it
	ReLU    bool      // then raise negative results to zero
}

func (p *Product) check(rows, depth int) {
	require(p.CRows.at, rows)
	require(p.B, (depth-1)*p.BStride+p.Width)
	require(p.C, int(p.CRows.at[rows-1])+p.Width)
	if p.Bias != nil {
		require(p.Bias, p.Width)
	}
}

// target is the part of a Product that one call of a routine writes.
type target struct {
	c     []float32
	cRows []int32
	width int
	bias  []float32
	add   bool
	floor float32
}

func (p *Product) target(column, width int) target {
	t := target{c: p.C[column:], cRows: p.CRows.at, width: width, add: p.Add, floor: floorFor(p.ReLU)}
	if p.Bias != nil {
		t.bias = p.Bias[column:]
	}
	return t
}

// asPart makes t take one of several parts of each sum.
func (t *target) asPart(first, last bool) {
	if !first {
		t.bias, t.add = nil, true
	}
	if !last {
		t.floor = floorFor(false)
	}
}

// finish writes a row of sums to its place.
func (t *target) finish(row int, sums []float32) {
	c := t.c[t.cRows[row]:][:len(sums)]
	for j, sum := range sums {
		if t.bias != nil {
			sum += t.bias[j]
		}
		if t.add {
			sum += c[j]
		}
		c[j] = max(sum, t.floor)
	}
}

// A panel is a product narrow enough for a tile of its rows to stay in registers.
type panel struct {
	a             []float32
	rows, columns []int32
	b             []float32
	bStride       int
	to            target
}

const (
	maxDepth    = 640 // keeps a panel of B, and the rows of A beside it, in the second-level cache
	rowsPerCall = 480 // assembly cannot be preempted; a multiple of every tile's height
	rowsToPack  = 128 // from here on, copying a panel of B together pays for itself
)

// A Multiplier multiplies matrices. It keeps scratch memory, so each goroutine needs its own.
type Multiplier struct{ packed []float32 }

// Multiply carries out p with a as its left-hand side.
func (m *Multiplier) Multiply(a Matrix, p Product) {
	rows, depth := a.Rows.Len(), a.Columns.Len()
	require(a.Data, a.Rows.last()+a.Columns.last()+1)
	p.check(rows, depth)
	depthStep, widthStep := evenPart(depth, maxDepth, 1), evenPart(p.Width, active.panelWidth, Lanes)
	for k := 0; k < depth; k += depthStep {
		columns := a.Columns.at[k:min(k+depthStep, depth)]
		for j := 0; j < p.Width; j += widthStep {
			part := panel{
				a: a.Data, columns: columns, b: p.B[k*p.BStride+j:], bStride: p.BStride,
				to: p.target(j, min(widthStep, p.Width-j)),
			}
			part.to.asPart(k == 0, k+depthStep >= depth)
			if rows >= rowsToPack && p.BStride > 2*widthStep {
				m.packed = pack(m.packed, widthStep, part.b, p.BStride, len(columns), part.to.width)
				part.b, part.bStride = m.packed, widthStep
			}
			for i := 0; i < rows; i += rowsPerCall {
				part.rows, part.to.cRows = a.Rows.at[i:min(i+rowsPerCall, rows)], p.CRows.at[i:]
				active.multiply(part)
			}
		}
	}
}

// MultiplyEach carries out a small product many times: with B and C starting
// at each pair of places in turn. Products that Add may overlap.
func MultiplyEach(a Matrix, p Product, bStarts, cStarts Offsets) {
	require(a.Data, a.Rows.last()+a.Columns.last()+1)
	require(cStarts.at, bStarts.Len())
	last := p
	last.B, last.C = p.B[bStarts.last():], p.C[cStarts.last():]
	last.check(a.Rows.Len(), a.Columns.Len())
	part := panel{a: a.Data, rows: a.Rows.at, columns: a.Columns.at, bStride: p.BStride, to: p.target(0, 0)}
	for i, from := range bStarts.at {
		b, c := p.B[from:], p.C[cStarts.at[i]:]
		for j := 0; j < p.Width; j += active.panelWidth {
			part.b, part.to.c, part.to.width = b[j:], c[j:], min(active.panelWidth, p.Width-j)
			if p.Bias != nil {
				part.to.bias = p.Bias[j:]
			}
			active.multiply(part)
		}
	}
}

// pack copies rows of B next to each other: far apart, they compete for a few cache sets.
func pack(dst []float32, stride int, b []float32, bStride, rows, width int) []float32 {
	dst = Grow(dst, rows*stride)
	for k := range rows {
		copy(dst[k*stride:], b[k*bStride:][:width])
	}
	return dst
}

// evenPart cuts n into the fewest equal parts of at most limit, in whole units.
func evenPart(n, limit, unit int) int {
	if n <= limit {
		return min(limit, (n+unit-1)/unit*unit)
	}
	parts := (n + limit - 1) / limit
	return min(limit, (n+parts*unit-1)/(parts*unit)*unit)
}

func multiplyGo(p panel) {
	var buffer [64]float32
	sums := buffer[:p.to.width]
	for i, row := range p.rows {
		clear(sums)
		a := p.a[row:]
		k := 0
		for ; k+4 <= len(p.columns); k += 4 {
			a0, a1, a2, a3 := a[p.columns[k]], a[p.columns[k+1]], a[p.columns[k+2]], a[p.columns[k+3]]
			b0, b1 := p.b[k*p.bStride:][:len(sums)], p.b[(k+1)*p.bStride:][:len(sums)]
			b2, b3 := p.b[(k+2)*p.bStride:][:len(sums)], p.b[(k+3)*p.bStride:][:len(sums)]
			for j := range sums {
				sums[j] += a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
			}
		}
		for ; k < len(p.columns); k++ {
			combineGo(sums, 1, sums, a[p.columns[k]], p.b[k*p.bStride:])
		}
		p.to.finish(i, sums)
	}
}

// RowDots sets dst[i] to the dot product of x and the row of w that starts at i*stride.
func RowDots(dst, w []float32, stride int, x []float32) {
	require(w, (len(dst)-1)*stride+len(x))
	active.rowDots(dst, w, stride, x)
}

func rowDotsGo(dst, w []float32, stride int, x []float32) {
	for i := range dst {
		dst[i] = dotGo(x, w[i*stride:])
	}
}
