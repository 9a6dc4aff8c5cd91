package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// awkward sizes fall on both sides of every vector and tile boundary.
var awkward = []int{1, 2, 5, 7, 8, 9, 15, 16, 17, 31, 33, 48, 49, 64, 65, 100, 129, 200}

// A trial hands out repeatable random slices, each between guard values.
type trial struct {
	*rand.Rand
	buffers [][]float32
}

func (tr *trial) floats(n int) []float32 {
	const guard = 20
	buffer := make([]float32, n+2*guard)
	for i := range buffer {
		buffer[i] = tr.Float32()*2 - 1
	}
	tr.buffers = append(tr.buffers, buffer)
	return buffer[guard : guard+n : guard+n]
}

func (tr *trial) mostlyZeros(n int) []float32 {
	s := tr.floats(n)
	for i := range s {
		if tr.IntN(3) > 0 {
			s[i] = 0
		}
	}
	return s
}

func (tr *trial) size() int { return awkward[tr.IntN(len(awkward))] }

func grid(axes ...Axis) (o Offsets) {
	o.Set(axes...)
	return o
}

func eachSet(visit func(name string)) {
	defer func(was routines) { active = was }(active)
	for _, active = range append([]routines{portable}, vectorSets()...) {
		visit(active.name)
	}
}

func near(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-4*max(1, math.Abs(float64(b))) }

// product draws a Product whose rows of C overlap now and then.
func (tr *trial) product(rows, depth int) Product {
	p := Product{Width: tr.size(), Add: tr.IntN(2) == 0, ReLU: tr.IntN(2) == 0}
	p.BStride = p.Width + tr.IntN(2)*tr.size()
	p.B = tr.floats((depth-1)*p.BStride + p.Width)
	cStride := p.Width + tr.IntN(3)
	if p.Add && !p.ReLU {
		cStride = tr.size()
	}
	p.C, p.CRows = tr.floats((rows-1)*cStride+p.Width), grid(Axis{rows, cStride})
	if tr.IntN(2) == 0 {
		p.Bias = tr.floats(p.Width)
	}
	return p
}

// expect works a product out element by element.
func expect(a Matrix, p Product) []float32 {
	c := slices.Clone(p.C)
	for i, row := range a.Rows.at {
		for j := range p.Width {
			sum, at := 0.0, int(p.CRows.at[i])+j
			for k, column := range a.Columns.at {
				sum += float64(a.Data[row+column]) * float64(p.B[k*p.BStride+j])
			}
			if p.Bias != nil {
				sum += float64(p.Bias[j])
			}
			if p.Add {
				sum += float64(c[at])
			}
			c[at] = max(float32(sum), floorFor(p.ReLU))
		}
	}
	return c
}

var exercises = map[string]func(*testing.T, *trial){
	"Multiply": func(t *testing.T, tr *trial) {
		rows, depth := tr.size(), tr.size()
		if tr.IntN(20) == 0 {
			rows, depth = rows%9+1, depth+maxDepth
		} else if tr.IntN(20) == 0 {
			rows, depth = rows+rowsPerCall, depth%9+1
		}
		a := Matrix{tr.floats(rows * depth), grid(Axis{rows, depth}), grid(Axis{depth, 1})}
		if tr.IntN(2) == 0 {
			a = Matrix{a.Data, grid(Axis{depth, rows}), grid(Axis{rows, 1})}.Transposed()
		}
		p := tr.product(rows, depth)
		want := expect(a, p)
		if new(Multiplier).Multiply(a, p); !slices.EqualFunc(p.C, want, near) {
			t.Errorf("%s: wrong %d×%d×%d product", Name(), rows, depth, p.Width)
		}
	},
	"Sparse": func(t *testing.T, tr *trial) {
		rows, depth := tr.size()%9+1, tr.size()
		a := Matrix{tr.mostlyZeros(rows * depth), grid(Axis{rows, depth}), grid(Axis{depth, 1})}
		p := tr.product(rows, depth)
		want := expect(a, p)
		var s Sparse
		s.Set(a.Data, rows, depth)
		if s.Multiply(p); !slices.EqualFunc(p.C, want, near) {
			t.Errorf("%s: wrong %d×%d×%d product", Name(), rows, depth, p.Width)
		}
		tr.floats(1)[0] = float32(s.Density())
		s.AddOuter(p.B, p.BStride, tr.floats(p.Width))
		want = expect(a, p)
		s.Scatter(grid(Axis{depth, p.BStride}))
		p.BStride = 1
		if s.Multiply(p); !slices.EqualFunc(p.C, want, near) {
			t.Errorf("%s: wrong product after Scatter", Name())
		}
	},
	"SparseInBlocks": func(t *testing.T, tr *trial) {
		rows, depth := 16+tr.size(), 1+tr.IntN(400)
		a := Matrix{tr.mostlyZeros(rows * depth), grid(Axis{rows, depth}), grid(Axis{depth, 1})}
		p := tr.product(rows, depth)
		want := expect(a, p)
		var s Sparse
		s.SetInBlocks(a.Data, rows, depth)
		if s.Multiply(p); !slices.EqualFunc(p.C, want, near) {
			t.Errorf("%s: wrong %d×%d×%d product", Name(), rows, depth, p.Width)
		}
	},
	"RowDots": func(_ *testing.T, tr *trial) {
		rows, n := tr.size(), tr.size()
		RowDots(tr.floats(rows), tr.floats(rows*(n+3)), n+3, tr.floats(n))
	},
	"Transpose": func(t *testing.T, tr *trial) {
		rows, columns := tr.size(), tr.size()
		dst, src := tr.floats(columns*(rows+1)), tr.floats(rows*(columns+2))
		Transpose(dst, rows+1, src, columns+2, rows, columns)
		if i, j := tr.IntN(rows), tr.IntN(columns); dst[j*(rows+1)+i] != src[i*(columns+2)+j] {
			t.Errorf("%s: element %d,%d of %d×%d is misplaced", Name(), i, j, rows, columns)
		}
	},
	"Vectors": func(_ *testing.T, tr *trial) {
		n := tr.size()
		Combine(tr.floats(n), 0.3, tr.floats(n), -2, tr.floats(n))
		tr.floats(1)[0] = float32(Dot(tr.floats(11*n), tr.floats(11*n)))
		bytes := make([]byte, n)
		for i := range bytes {
			bytes[i] = byte(tr.Uint32())
		}
		Widen(tr.floats(n), bytes, 0.5)
		squares := tr.floats(n)
		ReLU(squares)
		Adam(tr.floats(n), tr.floats(n), tr.floats(n), squares, AdamStep{0.9, 0.1, 0.99, 0.01, 0.999, 0.1, 1e-3})
	},
	"Activations": func(_ *testing.T, tr *trial) {
		n := tr.size()
		for _, squash := range []func([]float32){Logsig, Tansig} {
			x := tr.floats(n)
			Scale(x, float32(n), x)
			squash(x)
		}
		for _, backward := range []func(d, y []float32){LogsigBackward, TansigBackward, ReLUBackward} {
			backward(tr.floats(n), tr.mostlyZeros(n))
		}
	},
	"Columns": func(_ *testing.T, tr *trial) {
		n := tr.size()
		size := n * tr.size()
		ColumnSums(tr.floats(n), tr.floats(n), tr.floats(size), tr.floats(size))
		ColumnAffine(tr.floats(size), tr.floats(size), tr.floats(n), tr.floats(size), tr.floats(n), tr.floats(n), n%2 == 0)
	},
	"MaxPool": func(_ *testing.T, tr *trial) {
		channels, windows, taps := tr.size(), 1+tr.IntN(4), 1+tr.IntN(4)
		src := Matrix{tr.mostlyZeros(windows * taps * channels), grid(Axis{windows, channels}), grid(Axis{taps, windows * channels})}
		dst := tr.floats(windows * channels)
		MaxPool(dst, src, channels)
		MaxPoolBackward(tr.floats(len(src.Data)), tr.floats(len(dst)), dst, src, channels)
	},
}

func TestEverySetMatchesThePortableOneAndStaysInBounds(t *testing.T) {
	for name, exercise := range exercises {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(200) {
				var want []float32
				eachSet(func(set string) {
					tr := &trial{Rand: rand.New(rand.NewPCG(seed, 0))}
					exercise(t, tr)
					if got := slices.Concat(tr.buffers...); want == nil {
						want = got
					} else if !slices.EqualFunc(got, want, near) {
						t.Fatalf("%s differs with seed %d", set, seed)
					}
				})
			}
		})
	}
}

func TestSigmoidsAreAccurateAndPassNaN(t *testing.T) {
	eachSet(func(set string) {
		for x := float32(-100); x < 100; x += 0.37 {
			logsig, tansig := []float32{x}, []float32{x}
			Logsig(logsig)
			Tansig(tansig)
			if math.Abs(float64(logsig[0])-1/(1+math.Exp(float64(-x)))) > 2e-7 || math.Abs(float64(tansig[0])-math.Tanh(float64(x))) > 4e-7 {
				t.Fatalf("%s at %g: logsig %g, tansig %g", set, x, logsig[0], tansig[0])
			}
		}
		for _, activate := range []func([]float32){Logsig, Tansig, ReLU} {
			x := []float32{float32(math.NaN())}
			if activate(x); !math.IsNaN(float64(x[0])) {
				t.Errorf("%s turned NaN into %g", set, x[0])
			}
		}
	})
}

func TestOffsetsWalkTheGrid(t *testing.T) {
	got := grid(Axis{2, 100}, Axis{1, 7}, Axis{2, 10}, Axis{2, 1}, Axis{1, 5}).at
	if want := []int32{0, 1, 10, 11, 100, 101, 110, 111}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAShortSliceIsCaughtBeforeTheAssemblyRuns(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	Combine(make([]float32, 9), 1, make([]float32, 8, 9), 1, make([]float32, 9))
}

func BenchmarkMultiply512(b *testing.B) {
	const n = 512
	tr := &trial{Rand: rand.New(rand.NewPCG(1, 0))}
	a := Matrix{slices.Clone(tr.floats(n * n)), grid(Axis{n, n}), grid(Axis{n, 1})}
	p := Product{B: slices.Clone(tr.floats(n * n)), BStride: n, C: make([]float32, n*n), CRows: a.Rows, Width: n}
	eachSet(func(set string) {
		b.Run(set, func(b *testing.B) {
			var m Multiplier
			for b.Loop() {
				m.Multiply(a, p)
			}
			b.ReportMetric(2*n*n*n*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	})
}
