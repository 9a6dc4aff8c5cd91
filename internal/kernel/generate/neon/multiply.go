package main

import "fmt"

// In both products R0 points at the panel, R1 is the row and R2 the number of
// rows. V0 to V23 hold sums, V24 to V27 a row of B or C, and V28 on values of A.
const (
	rowOfB  = 24
	valueA  = 28
	floorOf = 31
)

// strips emits body for each number of vectors up to most, behind a jump on the panel's width.
func strips(panel string, most int, body func(vectors int)) {
	emit("MOVD p+0(FP), R0; ADD $%s_to, R0, R3; MOVD target_width(R3), R4; MOVD ZR, R1", panel)
	for vectors := most; vectors >= 1; vectors-- {
		emit("CMP $%d, R4; BLT narrower%d", 4*vectors, vectors)
		body(vectors)
		emit("narrower%d:", vectors)
	}
	emit("done:; RET")
}

// eachGroup visits a row of vectors four at a time, which is the most that one load takes.
func eachGroup(vectors int, visit func(first, count int)) {
	for first := 0; first < vectors; first += 4 {
		visit(first, min(4, vectors-first))
	}
}

// addRow adds the floats at R7, which it advances, to a row of sums.
func addRow(sums, vectors int) {
	eachGroup(vectors, func(first, count int) {
		emit("VLD1.P %d(R7), %s", 16*count, list(rowOfB, count))
		for j := range count {
			fadd.on(sums+first+j, sums+first+j, rowOfB+j)
		}
	})
}

// finish writes rows of sums to C from row R1 on, and leaves when they run out.
// It goes row by row, since rows of C may overlap.
func finish(height, vectors int) {
	broadcast("target_floor(R3)", floorOf)
	emit("MOVD target_c(R3), R4; MOVD target_cRows(R3), R5; MOVD target_bias(R3), R8; MOVBU target_add(R3), R9")
	for r := range height {
		sums, place := r*vectors, fmt.Sprintf("%d_%d", vectors, r)
		emit("CBZ R8, unbiased%s; MOVD R8, R7", place)
		addRow(sums, vectors)
		emit("unbiased%s:; MOVW (R5)(R1<<2), R6; ADD R6<<2, R4, R6; CBZ R9, replace%[1]s; MOVD R6, R7", place)
		addRow(sums, vectors)
		emit("replace%s:", place)
		for j := range vectors {
			fmax.on(sums+j, sums+j, floorOf)
		}
		eachGroup(vectors, func(first, count int) { emit("VST1.P %s, %d(R6)", list(sums+first, count), 16*count) })
		emit("ADD $1, R1; CMP R2, R1; BGE done")
	}
}

// multiply keeps a tile of 6 rows and up to 16 columns in registers.
func multiply() {
	const height, rowOfA = 6, 10 // R10 to R15 point at A's rows
	begin("multiply", 8)
	strips("panel", 4, func(vectors int) {
		emit("MOVD panel_rows+8(R0), R2; tile%d:", vectors)
		// A short last tile repeats its last row; finish drops the repeats.
		emit("MOVD panel_a(R0), R4; MOVD panel_rows(R0), R5; SUB $1, R2, R6")
		for r := range height {
			emit("ADD $%d, R1, R7; CMP R6, R7; CSEL LT, R7, R6, R7; MOVW (R5)(R7<<2), R7; ADD R7<<2, R4, R%d", r, rowOfA+r)
		}
		zero(0, height*vectors)
		emit("MOVD panel_b(R0), R4; MOVD panel_bStride(R0), R5; LSL $2, R5; MOVD panel_columns(R0), R6; MOVD panel_columns+8(R0), R7")
		emit("column%d:; MOVW.P 4(R6), R8; VLD1.P (R4)(R5), %s", vectors, list(rowOfB, vectors))
		for r := range height {
			value := valueA + r%4
			emit("FMOVS (R%d)(R8<<2), F%d", rowOfA+r, value)
			for j := range vectors {
				fmlaLane0.on(r*vectors+j, rowOfB+j, value)
			}
		}
		emit("SUB $1, R7; CBNZ R7, column%d", vectors)
		finish(height, vectors)
		emit("B tile%d", vectors)
	})
}

// multiplySparse keeps one row of up to 32 columns in registers.
func multiplySparse() {
	begin("multiplySparse", 8)
	strips("sparsePanel", 8, func(vectors int) {
		emit("MOVD sparsePanel_starts(R0), R10; MOVD sparsePanel_starts+8(R0), R2; SUB $1, R2")
		emit("MOVD sparsePanel_at(R0), R11; MOVD sparsePanel_values(R0), R12")
		emit("MOVD sparsePanel_b(R0), R13; MOVD sparsePanel_bStride(R0), R14; LSL $2, R14")
		emit("row%d:; MOVW.P 4(R10), R4; MOVW (R10), R5", vectors)
		zero(0, vectors)
		emit("B more%d; value%[1]d:; MOVW (R11)(R4<<2), R7; MADD R14, R13, R7, R7; FMOVS (R12)(R4<<2), F%d", vectors, valueA)
		eachGroup(vectors, func(first, count int) {
			emit("VLD1.P %d(R7), %s", 16*count, list(rowOfB, count))
			for j := range count {
				fmlaLane0.on(first+j, rowOfB+j, valueA)
			}
		})
		emit("ADD $1, R4; more%d:; CMP R5, R4; BLT value%[1]d", vectors)
		finish(1, vectors)
		emit("B row%d", vectors)
	})
}
