// Command generate writes the amd64 assembly of package kernel. Each routine is
// described once, and emitted for AVX2 and for AVX-512.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	// The routines' arguments are the kernel package's own types. Its portable
	// build is loaded, so that the files made here need not exist yet.
	loadKernelTypes()
	ConstraintExpr("!purego")
	for _, set := range []isa{{"AVX2", 8}, {"AVX512", 16}} {
		set.multiply()
		set.multiplySparse()
		set.compress()
		set.addOuter()
		set.rowDots()
		set.combine()
		set.dot()
		set.widen()
		set.sigmoid()
		set.slope()
		set.gate()
		set.adam()
		set.columnSums()
		set.columnAffine()
		set.maxPool()
		set.unpool()
	}
	transpose8()
	Generate()
}
