package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) columnSums() {
	s.begin("columnSums", "func(sums, products, x, y []float32)")
	sums, products, x, y := pointer("sums"), pointer("products"), pointer("x"), pointer("y")
	columns, size := length("sums"), length("x")
	s.span(columns).each(func(column cursor) {
		sum, product, i := s.zero(), s.zero(), copyOf(column.index)
		loop(i, size, columns, func() {
			at := cursor{s, i, column.mask}
			value := at.get(x)
			VADDPS(value, sum, sum)
			VFMADD231PS(at.read(y), value, product)
		})
		VADDPS(column.read(sums), sum, sum)
		column.put(sums, sum)
		VADDPS(column.read(products), product, product)
		column.put(products, product)
	})
	end()
}

func (s isa) columnAffine() {
	s.begin("columnAffine", "func(dst, x, a, y, b, shift []float32, floor float32)")
	dst, x, a, y, b, shift := pointer("dst"), pointer("x"), pointer("a"), pointer("y"), pointer("b"), pointer("shift")
	floor, columns := s.scalar("floor"), length("a")
	row := s.span(columns)
	loop(counter(), length("dst"), columns, func() {
		row.each(func(at cursor) {
			v := at.get(shift)
			VFMADD231PS(at.read(a), at.get(x), v)
			VFMADD231PS(at.read(b), at.get(y), v)
			VMAXPS(v, floor, v)
			at.put(dst, v)
		})
		for _, p := range []reg.Register{dst, x, y} {
			LEAQ(element(p, columns), p)
		}
	})
	end()
}

// eachWindow emits body for each vector of channels of each window. The pooled
// pointers move on by a pixel a window; taps loops over the window's places in the source.
func (s isa) eachWindow(pooled []reg.Register, body func(at cursor, taps func(func(source cursor)))) {
	channels, windows, taps, i := Load(Param("channels"), GP64()), pointer("windows"), pointer("taps"), counter()
	pixel := s.span(channels)
	loop(i, address(Param("windows").Len()), U8(1), func() {
		pixel.each(func(at cursor) {
			body(at, func(visit func(cursor)) {
				t, window := counter(), GP64()
				MOVLQSX(element(windows, i), window)
				ADDQ(at.index, window)
				loop(t, address(Param("taps").Len()), U8(1), func() {
					place := GP64()
					MOVLQSX(element(taps, t), place)
					ADDQ(window, place)
					visit(cursor{s, place, at.mask})
				})
			})
		})
		for _, p := range pooled {
			LEAQ(element(p, channels), p)
		}
	})
	end()
}

func (s isa) maxPool() {
	s.begin("maxPool", "func(dst, src []float32, windows, taps []int32, channels int)")
	dst, src, lowest := pointer("dst"), pointer("src"), s.bits(0xff800000)
	s.eachWindow([]reg.Register{dst}, func(at cursor, taps func(func(cursor))) {
		best := s.vector()
		VMOVAPS(lowest, best)
		taps(func(source cursor) { VMAXPS(source.read(src), best, best) })
		at.put(dst, best)
	})
}

func (s isa) unpool() {
	s.begin("unpool", "func(dSrc, dDst, src, dst []float32, windows, taps []int32, channels int)")
	dSrc, dDst, src, dst := pointer("dSrc"), pointer("dDst"), pointer("src"), pointer("dst")
	s.eachWindow([]reg.Register{dDst, dst}, func(at cursor, taps func(func(cursor))) {
		best, d := at.get(dst), at.get(dDst)
		taps(func(source cursor) {
			left, given := s.keep(d, s.compare(best, notEqual, source.read(src))), s.vector()
			VXORPS(left, d, given)
			source.put(dSrc, given)
			VMOVAPS(left, d)
		})
	})
}
