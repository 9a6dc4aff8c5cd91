// Package kernel holds the float32 routines that networks spend their time in.
//
// Each routine has a portable twin in Go and, where the processor allows, a
// generated vector version chosen at start-up. The purego build tag leaves the
// assembly out. Exported functions check bounds, so that the assembly need not.
package kernel

//go:generate go run -C generate . -out routines_amd64.s -stubs routines_amd64.go -pkg kernel
//go:generate go run -C generate ./neon ../routines_arm64.s

import "math"

// routines is one implementation of everything, for one instruction set.
type routines struct {
	name        string
	panelWidth  int // the most columns that one call of multiply takes
	sparseWidth int // likewise for multiplySparse

	multiply       func(p panel)
	multiplySparse func(p sparsePanel)
	compress       func(at []int32, values, row []float32) int
	addOuter       func(w []float32, stride int, at []int32, values, y []float32)
	rowDots        func(dst, w []float32, stride int, x []float32)
	transpose8     func(dst []float32, dstStride int, src []float32, srcStride, blocks int)

	combine func(dst []float32, a float32, x []float32, b float32, y []float32)
	dot     func(x, y []float32) float32
	widen   func(dst []float32, src []byte, scale float32)
	sigmoid func(x []float32, steepness, height, floor float32)
	slope   func(d, y []float32, constant, linear float32)
	gate    func(d, y []float32)
	adam    func(w, g, m, v []float32, s AdamStep)

	columnSums   func(sums, products, x, y []float32)
	columnAffine func(dst, x, a, y, b, shift []float32, floor float32)
	maxPool      func(dst, src []float32, windows, taps []int32, channels int)
	unpool       func(dSrc, dDst, src, dst []float32, windows, taps []int32, channels int)
}

var portable = routines{
	name: "portable", panelWidth: 64, sparseWidth: 256,
	multiply: multiplyGo, multiplySparse: multiplySparseGo, compress: compressGo,
	addOuter: addOuterGo, rowDots: rowDotsGo, transpose8: transpose8Go,
	combine: combineGo, dot: dotGo, widen: widenGo,
	sigmoid: sigmoidGo, slope: slopeGo, gate: gateGo, adam: adamGo,
	columnSums: columnSumsGo, columnAffine: columnAffineGo, maxPool: maxPoolGo, unpool: unpoolGo,
}

// active is the fastest set that this processor runs.
var active = append(vectorSets(), portable)[0]

// Name is the instruction set in use, such as "avx2".
func Name() string { return active.name }

// Lanes is the widest vector, in floats. Rows that start at a multiple of it
// never straddle a cache line.
const Lanes = 16

// floorFor turns a wish for ReLU into the lower limit that the routines apply.
func floorFor(relu bool) float32 {
	if relu {
		return 0
	}
	return float32(math.Inf(-1))
}

// Grow returns s with length n, reusing its memory if it can. The contents are undefined.
func Grow[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	// Headroom, so that slowly growing inputs do not allocate each time.
	return make([]T, n, max(n, cap(s)+cap(s)/2))
}

// require panics unless s has n elements: reslicing would let spare capacity pass.
func require[T any](s []T, n int) {
	if len(s) < n {
		panic("kernel: slice too short")
	}
}
