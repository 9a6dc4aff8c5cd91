//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// vectorSets lists what this processor runs, fastest first.
func vectorSets() (sets []routines) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI2 {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, routines{
			name: "avx512", panelWidth: 64, sparseWidth: 128,
			multiply: multiplyAVX512, multiplySparse: multiplySparseAVX512, compress: compressAVX512,
			addOuter: addOuterAVX512, rowDots: rowDotsAVX512, transpose8: transpose8AVX2,
			combine: combineAVX512, dot: dotAVX512, widen: widenAVX512,
			sigmoid: sigmoidAVX512, slope: slopeAVX512, gate: gateAVX512, adam: adamAVX512,
			columnSums: columnSumsAVX512, columnAffine: columnAffineAVX512, maxPool: maxPoolAVX512, unpool: unpoolAVX512,
		})
	}
	return append(sets, routines{
		name: "avx2", panelWidth: 16, sparseWidth: 64,
		multiply: multiplyAVX2, multiplySparse: multiplySparseAVX2, compress: compressAVX2,
		addOuter: addOuterAVX2, rowDots: rowDotsAVX2, transpose8: transpose8AVX2,
		combine: combineAVX2, dot: dotAVX2, widen: widenAVX2,
		sigmoid: sigmoidAVX2, slope: slopeAVX2, gate: gateAVX2, adam: adamAVX2,
		columnSums: columnSumsAVX2, columnAffine: columnAffineAVX2, maxPool: maxPoolAVX2, unpool: unpoolAVX2,
	})
}
