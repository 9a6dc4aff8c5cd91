package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A strip is the columns of a panel, held in a fixed number of vectors.
type strip struct {
	isa
	vectors int
	tail    mask // for the last vector
	to      gotypes.Component
}

// strips emits body for each number of vectors up to most, behind a jump on the panel's width.
func (s isa) strips(to gotypes.Component, most int, body func(strip)) {
	width := GP64()
	Load(to.Field("width"), width)
	for vectors := most; vectors >= 1; vectors-- {
		// Masked stores are slow before AVX-512, so the common full panel has none.
		if vectors == most && !s.wide() {
			narrower := newLabel("narrower")
			CMPQ(width, U32(most*s.lanes))
			JL(narrower)
			body(strip{s, most, nil, to})
			end()
			place(narrower)
		}
		narrower := newLabel("narrower")
		lanes := copyOf(width)
		SUBQ(U32((vectors-1)*s.lanes), lanes)
		JLE(narrower)
		body(strip{s, vectors, s.mask(lanes), to})
		end()
		place(narrower)
	}
	RET()
}

// at is vector j of the row that starts at base.
func (s strip) at(base reg.Register, j int) (Mem, mask) {
	place := Mem{Base: base, Disp: 4 * s.lanes * j}
	if j == s.vectors-1 {
		return place, s.tail
	}
	return place, nil
}

func (s strip) zeros() []vector {
	row := make([]vector, s.vectors)
	for j := range row {
		row[j] = s.zero()
	}
	return row
}

func (s strip) addRow(sums []vector, base reg.Register) {
	for j, sum := range sums {
		VADDPS(s.operand(s.at(base, j)), sum, sum)
	}
}

// finish writes rows of sums to C from row i on, advancing i, and jumps to next
// unless i reaches rows. It goes row by row, since rows of C may overlap.
func (s strip) finish(tile [][]vector, i reg.Register, rows Op, next LabelRef) {
	done := newLabel("done")
	bias, noBias := Load(s.to.Field("bias").Base(), GP64()), newLabel("noBias")
	TESTQ(bias, bias)
	JZ(noBias)
	for _, sums := range tile {
		s.addRow(sums, bias)
	}
	place(noBias)
	floor := s.broadcast(address(s.to.Field("floor")))
	base, cRows := Load(s.to.Field("c").Base(), GP64()), Load(s.to.Field("cRows").Base(), GP64())
	write := func(add bool) {
		for _, sums := range tile {
			c := lookUp(base, element(cRows, i))
			if add {
				s.addRow(sums, c)
			}
			for j, sum := range sums {
				VMAXPS(sum, floor, sum) // in this order, NaN survives
				to, m := s.at(c, j)
				s.store(sum, to, m)
			}
			INCQ(i)
			CMPQ(i, rows)
			JGE(done)
		}
		JMP(next)
	}
	replace := newLabel("replace")
	CMPB(address(s.to.Field("add")), U8(0))
	JE(replace)
	write(true)
	place(replace)
	write(false)
	place(done)
}

// multiply keeps a tile of C in registers while it walks along A's rows and down B.
func (s isa) multiply() {
	s.begin("multiply", "func(p panel)")
	p := Param("p")
	mostVectors, mostSums := 2, 12
	if s.wide() {
		mostVectors, mostSums = 4, 24
	}
	saved := AllocLocal(8)
	s.strips(p.Field("to"), mostVectors, func(s strip) {
		height := min(8, mostSums/s.vectors)
		rowCount := address(p.Field("rows").Len())
		nextTile, nextColumn := newLabel("tile"), newLabel("column")
		i := counter()
		place(nextTile)
		MOVQ(i, saved)

		// A short last tile repeats its last row; finish drops the repeats.
		base, rows, last := Load(p.Field("a").Base(), GP64()), Load(p.Field("rows").Base(), GP64()), copyOf(rowCount)
		DECQ(last)
		a, tile := make([]reg.Register, height), make([][]vector, height)
		for r := range height {
			a[r], tile[r] = lookUp(base, element(rows, i)), s.zeros()
			CMPQ(i, last)
			ADCQ(U8(0), i)
		}

		b, bStride := Load(p.Field("b").Base(), GP64()), inBytes(p.Field("bStride"))
		columns, k := Load(p.Field("columns").Base(), GP64()), Load(p.Field("columns").Len(), GP64())
		LEAQ(element(columns, k), columns)
		NEGQ(k)
		place(nextColumn)
		column := GP64()
		MOVLQSX(element(columns, k), column)
		fromB := make([]vector, s.vectors)
		for j := range fromB {
			fromB[j] = s.load(s.at(b, j))
		}
		for r, sums := range tile {
			fromA := s.broadcast(element(a[r], column))
			for j, sum := range sums {
				VFMADD231PS(fromB[j], fromA, sum)
			}
		}
		ADDQ(bStride, b)
		INCQ(k)
		JNZ(nextColumn)

		MOVQ(saved, i)
		s.finish(tile, i, rowCount, nextTile)
	})
}

func (s isa) rowDots() {
	s.begin("rowDots", "func(dst, w []float32, stride int, x []float32)")
	dst, w, stride, x := pointer("dst"), pointer("w"), inBytes(Param("stride")), pointer("x")
	row, i := s.span(length("x")), counter()
	loop(i, length("dst"), U8(1), func() {
		sum := s.zero()
		row.each(func(at cursor) { VFMADD231PS(at.read(w), at.get(x), sum) })
		VMOVSS(s.sum(sum), element(dst, i))
		ADDQ(stride, w)
	})
	end()
}

// transpose8 turns 8×8 blocks. Loading halves of rows saves the shuffles that cross lanes.
func transpose8() {
	isa{"AVX2", 8}.begin("transpose8", "func(dst []float32, dstStride int, src []float32, srcStride, blocks int)")
	dst, dstStride := pointer("dst"), inBytes(Param("dstStride"))
	src, srcStride := pointer("src"), inBytes(Param("srcStride"))
	loop(counter(), Load(Param("blocks"), GP64()), U8(1), func() {
		var halves [2][4]vector
		for r := range 8 {
			for h := range halves {
				from := Mem{Base: src, Disp: 16 * h}
				if r < 4 {
					halves[h][r] = YMM()
					VMOVUPS(from, halves[h][r].AsX())
				} else {
					VINSERTF128(U8(1), from, halves[h][r-4], halves[h][r-4])
				}
			}
			ADDQ(srcStride, src)
		}
		to := copyOf(dst)
		for _, rows := range halves {
			for _, interleave := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
				upper, lower := YMM(), YMM()
				interleave(rows[1], rows[0], upper)
				interleave(rows[3], rows[2], lower)
				for _, pick := range []U8{0x44, 0xee} {
					column := YMM()
					VSHUFPS(pick, lower, upper, column)
					VMOVUPS(column, Mem{Base: to})
					ADDQ(dstStride, to)
				}
			}
		}
		ADDQ(U8(32), dst)
	})
	end()
}
