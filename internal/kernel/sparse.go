package kernel

// Sparse is a matrix without its zeros. Pictures of digits and the outputs of
// ReLU are mostly zero, and skipping them beats any dense product.
type Sparse struct {
	starts  []int32 // where each row begins in at and values, then where the last ends
	at      []int32 // the column of each value
	values  []float32
	columns int
}

// Set takes the non-zero elements of a plain matrix.
func (s *Sparse) Set(dense []float32, rows, columns int) {
	require(dense, rows*columns)
	// The vector routines store whole vectors past the last value.
	s.at, s.values = Grow(s.at, rows*columns+Lanes), Grow(s.values, rows*columns+Lanes)
	s.starts, s.columns = Grow(s.starts, rows+1), columns
	count := 0
	for i := range rows {
		s.starts[i] = int32(count)
		count += active.compress(s.at[count:], s.values[count:], dense[i*columns:][:columns])
	}
	s.starts[rows] = int32(count)
}

// Scatter moves each column j to places[j], so that with a BStride of 1 the rows of B may lie anywhere.
func (s *Sparse) Scatter(places Offsets) {
	for e, column := range s.at[:s.starts[len(s.starts)-1]] {
		s.at[e] = places.at[column]
	}
	s.columns = places.last() + 1
}

// Density is the share of the elements that are not zero.
func (s *Sparse) Density() float64 {
	rows := len(s.starts) - 1
	return float64(s.starts[rows]) / float64(rows*s.columns)
}

func compressGo(at []int32, values, row []float32) int {
	count := 0
	for j, value := range row {
		at[count], values[count] = int32(j), value
		if value != 0 {
			count++
		}
	}
	return count
}

// A sparsePanel is a product narrow enough for one of its rows to stay in registers.
type sparsePanel struct {
	starts, at []int32
	values, b  []float32
	bStride    int
	to         target
}

// Multiply carries out p with s as its left-hand side.
func (s *Sparse) Multiply(p Product) {
	p.check(len(s.starts)-1, s.columns)
	step := evenPart(p.Width, active.sparseWidth, Lanes)
	for j := 0; j < p.Width; j += step {
		active.multiplySparse(sparsePanel{s.starts, s.at, s.values, p.B[j:], p.BStride, p.target(j, min(step, p.Width-j))})
	}
}

func multiplySparseGo(p sparsePanel) {
	var buffer [256]float32
	sums := buffer[:p.to.width]
	for i := range len(p.starts) - 1 {
		clear(sums)
		for e := p.starts[i]; e < p.starts[i+1]; e++ {
			combineGo(sums, 1, sums, p.values[e], p.b[int(p.at[e])*p.bStride:])
		}
		p.to.finish(i, sums)
	}
}

// AddOuter adds the outer product of s's first row and y to w, whose rows are stride apart.
func (s *Sparse) AddOuter(w []float32, stride int, y []float32) {
	require(w, (s.columns-1)*stride+len(y))
	active.addOuter(w, stride, s.at[:s.starts[1]], s.values, y)
}

func addOuterGo(w []float32, stride int, at []int32, values, y []float32) {
	for e, i := range at {
		row := w[int(i)*stride:][:len(y)]
		combineGo(row, 1, row, values[e], y)
	}
}
