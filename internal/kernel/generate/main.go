// Command generate writes the amd64 assembly of package kernel. Each routine is
// described once, and emitted for AVX2 and for AVX-512.
package main

import (
	"errors"
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	// The routines' arguments are the kernel package's own types. Its portable
	// build is loaded, so that the files made here need not exist yet.
	if err := errors.Join(os.Chdir(".."), os.Setenv("GOFLAGS", "-tags=purego")); err != nil {
		log.Fatal(err)
	}
	Package(".")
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
