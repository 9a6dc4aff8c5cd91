package main

import (
	"fmt"
	"log"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa hides the differences between AVX2 and AVX-512.
type isa struct {
	name  string
	lanes int
}

type vector = reg.VecVirtual

func (s isa) wide() bool { return s.lanes == 16 }

func (s isa) begin(name, signature string) {
	TEXT(name+s.name, NOSPLIT, signature)
	Pragma("noescape")
	labels = 0
}

func end() {
	VZEROUPPER()
	RET()
}

func (s isa) vector() vector {
	if s.wide() {
		return ZMM()
	}
	return YMM()
}

func (s isa) zero() vector {
	v := s.vector()
	VXORPS(v, v, v)
	return v
}

func (s isa) broadcast(from Op) vector {
	v := s.vector()
	VBROADCASTSS(from, v)
	return v
}

var constants = map[uint32]Mem{}

func (s isa) constant(value float32) vector { return s.bits(math.Float32bits(value)) }

func (s isa) bits(value uint32) vector {
	if _, ok := constants[value]; !ok {
		constants[value] = ConstData(fmt.Sprintf("constant%08x", value), U32(value))
	}
	return s.broadcast(constants[value])
}

var laneTable *Mem

// laneNumbers is 0, 1, 2… as 32-bit integers.
func laneNumbers() Mem {
	if laneTable == nil {
		laneTable = new(GLOBL("laneNumbers", RODATA|NOPTR))
		for i := range 16 {
			DATA(4*i, U32(i))
		}
	}
	return *laneTable
}

// address is where an argument lies on the stack.
func address(argument gotypes.Component) Mem {
	resolved, err := argument.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return resolved.Addr
}

func (s isa) scalar(name string) vector { return s.broadcast(address(Param(name))) }
func pointer(name string) reg.Register  { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register   { return Load(Param(name).Len(), GP64()) }

// inBytes loads a count of floats as a count of bytes.
func inBytes(argument gotypes.Component) reg.Register {
	r := Load(argument, GP64())
	SHLQ(U8(2), r)
	return r
}

func copyOf(r Op) reg.GPVirtual {
	c := GP64()
	MOVQ(r, c)
	return c
}

func counter() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func element(base, index reg.Register) Mem { return Mem{Base: base, Index: index, Scale: 4} }

// lookUp returns the address of the float that table[index] points at in base.
func lookUp(base reg.Register, table Mem) reg.GPVirtual {
	r := GP64()
	MOVLQSX(table, r)
	LEAQ(element(base, r), r)
	return r
}

var labels int

func newLabel(name string) LabelRef {
	labels++
	return LabelRef(fmt.Sprint(name, labels))
}

func place(label LabelRef) { Label(string(label)) }

// loop runs body while i, which it advances by step, is below limit.
func loop(i reg.Register, limit Op, step Op, body func()) {
	again, done := newLabel("again"), newLabel("done")
	CMPQ(i, limit)
	JGE(done)
	place(again)
	body()
	ADDQ(step, i)
	CMPQ(i, limit)
	JL(again)
	place(done)
}

// A mask selects the first lanes of a vector. Nil selects them all.
type mask reg.Register

func (s isa) mask(lanes reg.GPVirtual) mask {
	if s.wide() {
		bits, k := GP32(), K()
		MOVL(U32(0xffff), bits)
		BZHIL(lanes.As32(), bits, bits)
		KMOVW(bits, k)
		return k
	}
	v := YMM()
	VMOVD(lanes.As32(), v.AsX())
	VPBROADCASTD(v.AsX(), v)
	VPCMPGTD(laneNumbers(), v, v)
	return v
}

// load reads the lanes that m selects, and zeroes the others.
func (s isa) load(from Mem, m mask) vector {
	v := s.vector()
	switch {
	case m == nil:
		VMOVUPS(from, v)
	case s.wide():
		VMOVUPS_Z(from, m, v)
	default:
		VMASKMOVPS(from, m, v)
	}
	return v
}

// operand is load for instructions that can read memory themselves.
func (s isa) operand(from Mem, m mask) Op {
	if m == nil {
		return from
	}
	return s.load(from, m)
}

func (s isa) store(v vector, to Mem, m mask) {
	switch {
	case m == nil:
		VMOVUPS(v, to)
	case s.wide():
		VMOVUPS(v, m, to)
	default:
		VMASKMOVPS(v, m, to)
	}
}

// The predicates of VCMPPS. Both negations also hold for NaN.
const (
	notEqual     = 4
	notLessEqual = 6
)

// compare returns the lanes in which a stands to b as the predicate says.
func (s isa) compare(a vector, predicate U8, b Op) mask {
	var m mask = YMM()
	if s.wide() {
		m = K()
	}
	VCMPPS(predicate, b, a, m)
	return m
}

// keep returns v with the lanes outside m zeroed.
func (s isa) keep(v vector, m mask) vector {
	kept := s.vector()
	if s.wide() {
		VMOVAPS_Z(v, m, kept)
	} else {
		VANDPS(v, m, kept)
	}
	return kept
}

// sum adds up the lanes of v, which it destroys.
func (s isa) sum(v vector) reg.Register {
	half := YMM()
	if s.wide() {
		VEXTRACTF32X8(U8(1), v, half)
		VADDPS(half, v.AsY(), v.AsY())
	}
	low, high := v.AsX(), half.AsX()
	VEXTRACTF128(U8(1), v.AsY(), high)
	VADDPS(high, low, low)
	VMOVHLPS(low, low, high)
	VADDPS(high, low, low)
	VMOVSHDUP(low, high)
	VADDSS(high, low, low)
	return low
}

// A span is a run of floats: whole vectors, then perhaps a part of one.
type span struct {
	isa
	whole, rest reg.GPVirtual
	tail        mask
}

func (s isa) span(floats reg.Register) span {
	whole, rest := copyOf(floats), copyOf(floats)
	ANDQ(I8(-s.lanes), whole)
	ANDQ(U8(s.lanes-1), rest)
	return span{s, whole, rest, s.mask(rest)}
}

// A cursor is one vector's place in a span.
type cursor struct {
	isa
	index reg.Register
	mask  mask
}

func (c cursor) get(base reg.Register) vector    { return c.load(element(base, c.index), c.mask) }
func (c cursor) read(base reg.Register) Op       { return c.operand(element(base, c.index), c.mask) }
func (c cursor) put(base reg.Register, v vector) { c.store(v, element(base, c.index), c.mask) }

// each emits body twice: as a loop over the whole vectors, and for the part left.
func (s span) each(body func(at cursor)) {
	i, done := counter(), newLabel("done")
	loop(i, s.whole, U8(s.lanes), func() { body(cursor{s.isa, i, nil}) })
	TESTQ(s.rest, s.rest)
	JZ(done)
	body(cursor{s.isa, i, s.tail})
	place(done)
}
