package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func (s isa) combine() {
	s.begin("combine", "func(dst []float32, a float32, x []float32, b float32, y []float32)")
	dst, a, x, b, y := pointer("dst"), s.scalar("a"), pointer("x"), s.scalar("b"), pointer("y")
	s.span(length("dst")).each(func(at cursor) {
		v := s.vector()
		VMULPS(at.read(x), a, v)
		VFMADD231PS(at.read(y), b, v)
		at.put(dst, v)
	})
	end()
}

func (s isa) dot() {
	s.begin("dot", "func(x, y []float32) float32")
	x, y, sum := pointer("x"), pointer("y"), s.zero()
	s.span(length("x")).each(func(at cursor) { VFMADD231PS(at.read(y), at.get(x), sum) })
	VMOVSS(s.sum(sum), address(ReturnIndex(0)))
	end()
}

// widen takes whole vectors only.
func (s isa) widen() {
	s.begin("widen", "func(dst []float32, src []byte, scale float32)")
	dst, src, scale, i := pointer("dst"), pointer("src"), s.scalar("scale"), counter()
	loop(i, length("dst"), U8(s.lanes), func() {
		v := s.vector()
		VPMOVZXBD(Mem{Base: src, Index: i, Scale: 1}, v)
		VCVTDQ2PS(v, v)
		VMULPS(scale, v, v)
		VMOVUPS(v, element(dst, i))
	})
	end()
}

// sigmoid finds exp(t) as 2^n · 2^f, with n whole and a Taylor series for |f| ≤ ½.
func (s isa) sigmoid() {
	s.begin("sigmoid", "func(x []float32, steepness, height, floor float32)")
	x, height, floor := pointer("x"), s.scalar("height"), s.scalar("floor")
	scale := s.scalar("steepness")
	VMULPS(s.constant(-math.Log2E), scale, scale)
	const limit = 40 * math.Log2E // exponentLimit in package kernel
	high, low := s.constant(limit), s.constant(-limit)
	terms, term := make([]vector, 7), 1.0
	for i := range terms {
		terms[i] = s.constant(float32(term))
		term *= math.Ln2 / float64(i+1)
	}
	s.span(length("x")).each(func(at cursor) {
		f, n, power := at.get(x), s.vector(), s.vector()
		VMULPS(scale, f, f)
		VMINPS(f, high, f)
		VMAXPS(f, low, f)
		VCVTPS2DQ(f, n)
		VCVTDQ2PS(n, power)
		VSUBPS(power, f, f)
		VMOVAPS(terms[6], power)
		for i := 5; i >= 0; i-- {
			VFMADD213PS(terms[i], f, power)
		}
		VPSLLD(U8(23), n, n)
		VPADDD(terms[0], n, n)
		VFMADD213PS(terms[0], n, power)
		VDIVPS(power, height, power)
		VADDPS(floor, power, power)
		at.put(x, power)
	})
	end()
}

func (s isa) slope() {
	s.begin("slope", "func(d, y []float32, constant, linear float32)")
	d, y, constant, linear := pointer("d"), pointer("y"), s.scalar("constant"), s.scalar("linear")
	s.span(length("d")).each(func(at cursor) {
		value, slope := at.get(y), s.vector()
		VSUBPS(value, linear, slope)
		VFMADD213PS(constant, value, slope)
		VMULPS(at.read(d), slope, slope)
		at.put(d, slope)
	})
	end()
}

func (s isa) gate() {
	s.begin("gate", "func(d, y []float32)")
	d, y, zero := pointer("d"), pointer("y"), s.zero()
	s.span(length("d")).each(func(at cursor) {
		at.put(d, s.keep(at.get(d), s.compare(at.get(y), notLessEqual, zero)))
	})
	end()
}

func (s isa) adam() {
	s.begin("adam", "func(w, g, m, v []float32, s AdamStep)")
	w, g, m, v := pointer("w"), pointer("g"), pointer("m"), pointer("v")
	factor := func(name string) vector { return s.broadcast(address(Param("s").Field(name))) }
	keepM, takeM, keepV, takeV := factor("KeepM"), factor("TakeM"), factor("KeepV"), factor("TakeV")
	keepW, rate, epsilon := factor("KeepW"), factor("Rate"), factor("Epsilon")
	tiny := s.constant(1e-25) // as in package kernel
	s.span(length("w")).each(func(at cursor) {
		gradient, mean, square, work := at.get(g), at.get(m), at.get(v), s.vector()
		VFMADD213PS(tiny, keepM, mean)
		VFMADD231PS(gradient, takeM, mean)
		at.put(m, mean)
		VFMADD213PS(tiny, keepV, square)
		VMULPS(gradient, takeV, work)
		VFMADD231PS(gradient, work, square)
		at.put(v, square)
		VSQRTPS(square, square)
		VADDPS(epsilon, square, square)
		VDIVPS(square, mean, mean)
		VMULPS(at.read(w), keepW, work)
		VFNMADD231PS(mean, rate, work)
		at.put(w, work)
	})
	end()
}
