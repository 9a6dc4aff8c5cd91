package kernel

// Sparse is a matrix without its zeros. Pictures of digits and the outputs of
// ReLU are mostly zero, and skipping them beats any dense product.
type Sparse struct {
	starts        []int32 // where each row of each block begins in at and values, then where the last ends
	at            []int32 // the column of each value, within its block
	values        []float32
	rows, columns int
	block         int // the columns in a block
	packed        []float32
}

// firstCacheFloats fit in the smallest first-level cache of the processors that have vector routines.
const firstCacheFloats = 32 << 10 / 4

// Set takes the non-zero elements of a plain matrix.
func (s *Sparse) Set(dense []float32, rows, columns int) { s.set(dense, rows, columns, columns) }

// SetInBlocks is Set for Multiply alone. It cuts long rows into blocks, so that
// the part of B that a block picks from stays in the first-level cache.
func (s *Sparse) SetInBlocks(dense []float32, rows, columns int) {
	block := columns
	if most := firstCacheFloats / active.sparseWidth; rows >= 16 && columns > 2*most && most >= 128 {
		block = evenPart(columns, most-Lanes, Lanes)
	}
	s.set(dense, rows, columns, block)
}

func (s *Sparse) set(dense []float32, rows, columns, block int) {
	require(dense, rows*columns)
	// The vector routines store whole vectors past the last value.
	s.at, s.values = Grow(s.at, rows*columns+Lanes), Grow(s.values, rows*columns+Lanes)
	s.starts, s.rows, s.columns, s.block = append(s.starts[:0], 0), rows, columns, block
	count := 0
	for k := 0; k < columns; k += block {
		for i := range rows {
			count += active.compress(s.at[count:], s.values[count:], dense[i*columns+k:][:min(block, columns-k)])
			s.starts = append(s.starts, int32(count))
		}
	}
}

func (s *Sparse) count() int { return int(s.starts[len(s.starts)-1]) }

// Scatter moves each column j to places[j], so that with a BStride of 1 the rows of B may lie anywhere.
func (s *Sparse) Scatter(places Offsets) {
	for e, column := range s.at[:s.count()] {
		s.at[e] = places.at[column]
	}
	s.columns, s.block = places.last()+1, places.last()+1
}

// Density is the share of the elements that are not zero.
func (s *Sparse) Density() float64 { return float64(s.count()) / float64(s.rows*s.columns) }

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
	p.check(s.rows, s.columns)
	step := evenPart(p.Width, active.sparseWidth, Lanes)
	packs := p.BStride > step && s.columns*step <= firstCacheFloats && s.count() > 16*s.columns
	for k, starts := 0, s.starts; k < s.columns; k, starts = k+s.block, starts[s.rows:] {
		for j := 0; j < p.Width; j += step {
			part := sparsePanel{starts[:s.rows+1], s.at, s.values, p.B[k*p.BStride+j:], p.BStride, p.target(j, min(step, p.Width-j))}
			part.to.asPart(k == 0, k+s.block >= s.columns)
			if packs {
				s.packed = pack(s.packed, step, part.b, p.BStride, min(s.block, s.columns-k), part.to.width)
				part.b, part.bStride = s.packed, step
			}
			active.multiplySparse(part)
		}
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
