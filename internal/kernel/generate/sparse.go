package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// multiplySparse keeps one row of C in registers while it adds the rows of B that A's values pick.
func (s isa) multiplySparse() {
	s.begin("multiplySparse", "func(p sparsePanel)")
	p := Param("p")
	s.strips(p.Field("to"), 8, func(s strip) {
		starts, rows := Load(p.Field("starts").Base(), GP64()), Load(p.Field("starts").Len(), GP64())
		DECQ(rows)
		at, values := Load(p.Field("at").Base(), GP64()), Load(p.Field("values").Base(), GP64())
		b, bStride := Load(p.Field("b").Base(), GP64()), inBytes(p.Field("bStride"))
		i, e, stop := counter(), GP64(), GP64()
		accumulate := func(sums []vector, ahead int) {
			row := GP64()
			MOVLQSX(element(at, e).Offset(4*ahead), row)
			IMULQ(bStride, row)
			ADDQ(b, row)
			value := s.broadcast(element(values, e).Offset(4 * ahead))
			for j, sum := range sums {
				VFMADD231PS(s.operand(s.at(row, j)), value, sum)
			}
		}
		nextRow := newLabel("row")
		place(nextRow)
		MOVLQSX(element(starts, i), e)
		MOVLQSX(element(starts, i).Offset(4), stop)

		// A narrow row has too few sums to hide the latency of FMA, so it takes several values at a time.
		sums := s.zeros()
		if chains := min(4, 8/s.vectors); chains > 1 {
			partial := [][]vector{sums}
			for len(partial) < chains {
				partial = append(partial, s.zeros())
			}
			early := copyOf(stop)
			SUBQ(U8(chains-1), early)
			loop(e, early, U8(chains), func() {
				for ahead, sums := range partial {
					accumulate(sums, ahead)
				}
			})
			for _, more := range partial[1:] {
				for j, sum := range sums {
					VADDPS(more[j], sum, sum)
				}
			}
		}
		loop(e, stop, U8(1), func() { accumulate(sums, 0) })
		s.finish([][]vector{sums}, i, rows, nextRow)
	})
}

func (s isa) compress() {
	s.begin("compress", "func(at []int32, values, row []float32) int")
	at, values, row, count := pointer("at"), pointer("values"), pointer("row"), counter()
	zero, step, first := s.zero(), s.bits(uint32(s.lanes)), s.zero()
	var orders reg.Register
	if !s.wide() {
		orders = GP64()
		LEAQ(compressOrders(), orders)
	}
	s.span(length("row")).each(func(c cursor) {
		v, order, chosen := c.get(row), s.vector(), GP64()
		if nonZero := s.compare(v, notEqual, zero); s.wide() {
			KMOVW(nonZero, chosen.As32())
			VPCOMPRESSD_Z(s.load(laneNumbers(), nil), nonZero, order)
		} else {
			VMOVMSKPS(nonZero, chosen.As32())
			VPMOVZXBD(Mem{Base: orders, Index: chosen, Scale: 8}, order)
		}
		VPERMPS(v, order, v)
		VPADDD(first, order, order)
		VMOVUPS(v, element(values, count))
		VMOVUPS(order, element(at, count))
		POPCNTL(chosen.As32(), chosen.As32())
		ADDQ(chosen, count)
		VPADDD(step, first, first)
	})
	Store(count, ReturnIndex(0))
	end()
}

// compressOrders lists, for each set of 8 lanes, the numbers of those in it.
func compressOrders() Mem {
	table := GLOBL("compressOrders", RODATA|NOPTR)
	for set := range 256 {
		var order uint64
		for lane := 7; lane >= 0; lane-- {
			if set>>lane&1 == 1 {
				order = order<<8 | uint64(lane)
			}
		}
		DATA(8*set, U64(order))
	}
	return table
}

func (s isa) addOuter() {
	s.begin("addOuter", "func(w []float32, stride int, at []int32, values, y []float32)")
	w, stride, at, values, y := pointer("w"), inBytes(Param("stride")), pointer("at"), pointer("values"), pointer("y")
	count := length("at")
	// Down the columns, so that the inner loop is long and holds its part of y in registers.
	down := func(c cursor, vectors int) {
		factors, column, e := make([]vector, vectors), GP64(), counter()
		for j := range factors {
			factors[j] = s.load(element(y, c.index).Offset(4*s.lanes*j), c.mask)
		}
		LEAQ(element(w, c.index), column)
		loop(e, count, U8(1), func() {
			row, value := GP64(), s.broadcast(element(values, e))
			MOVLQSX(element(at, e), row)
			IMULQ(stride, row)
			ADDQ(column, row)
			for j, factor := range factors {
				place := Mem{Base: row, Disp: 4 * s.lanes * j}
				sum := s.load(place, c.mask)
				VFMADD231PS(value, factor, sum)
				s.store(sum, place, c.mask)
			}
		})
	}
	row, i, done := s.span(length("y")), counter(), newLabel("done")
	for _, vectors := range []int{4, 2, 1} {
		last := copyOf(row.whole)
		SUBQ(U8((vectors-1)*s.lanes), last)
		loop(i, last, U8(vectors*s.lanes), func() { down(cursor{s, i, nil}, vectors) })
	}
	TESTQ(row.rest, row.rest)
	JZ(done)
	down(cursor{s, i, row.tail}, 1)
	place(done)
	end()
}
