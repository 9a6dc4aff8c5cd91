package main

import "fmt"

// each runs body once for every four of the floats that R0 counts.
func each(body func()) {
	emit("CBZ R0, done; again:")
	body()
	emit("SUB $4, R0; CBNZ R0, again; done:")
}

func combine() {
	begin("combine", 88)
	emit("MOVD dst_len+8(FP), R0; MOVD dst_base+0(FP), R1; MOVD x_base+32(FP), R2; MOVD y_base+64(FP), R3")
	broadcast("a+24(FP)", 2)
	broadcast("b+56(FP)", 3)
	each(func() {
		emit("VLD1.P 16(R2), [V0.S4]; VLD1.P 16(R3), [V1.S4]")
		fmul.on(0, 0, 2)
		emit("VFMLA V1.S4, V3.S4, V0.S4; VST1.P [V0.S4], 16(R1)")
	})
	emit("RET")
}

func dot() {
	begin("dot", 52)
	emit("MOVD x_len+8(FP), R0; MOVD x_base+0(FP), R1; MOVD y_base+24(FP), R2")
	zero(0, 1)
	each(func() { emit("VLD1.P 16(R1), [V1.S4]; VLD1.P 16(R2), [V2.S4]; VFMLA V1.S4, V2.S4, V0.S4") })
	faddp.on(0, 0, 0)
	faddp.on(0, 0, 0)
	emit("FMOVS F0, ret+48(FP); RET")
}

func gate() {
	begin("gate", 48)
	emit("MOVD d_len+8(FP), R0; MOVD d_base+0(FP), R1; MOVD y_base+24(FP), R2")
	each(func() {
		emit("VLD1 (R1), [V0.S4]; VLD1.P 16(R2), [V1.S4]")
		fcmleZero.on(1, 1, 0)
		bic.on(0, 0, 1)
		emit("VST1.P [V0.S4], 16(R1)")
	})
	emit("RET")
}

func adam() {
	const keepM, takeM, keepV, takeV, keepW, rate, epsilon, tiny = 16, 17, 18, 19, 20, 21, 22, 23
	const w, g, m, v, work = 0, 1, 2, 3, 4
	begin("adam", 128)
	emit("MOVD w_len+8(FP), R0; MOVD w_base+0(FP), R1; MOVD g_base+24(FP), R2; MOVD m_base+48(FP), R3; MOVD v_base+72(FP), R4")
	for i, name := range []string{"s_KeepM", "s_TakeM", "s_KeepV", "s_TakeV", "s_KeepW", "s_Rate", "s_Epsilon", "floor"} {
		broadcast(fmt.Sprintf("%s+%d(FP)", name, 96+4*i), keepM+i)
	}
	moment := func(moment, keep, take int) {
		fmul.on(moment, moment, keep)
		fadd.on(moment, moment, tiny)
		emit("VFMLA V%d.S4, V%d.S4, V%d.S4", g, take, moment)
	}
	each(func() {
		emit("VLD1 (R1), [V0.S4]; VLD1.P 16(R2), [V1.S4]; VLD1 (R3), [V2.S4]; VLD1 (R4), [V3.S4]")
		moment(m, keepM, takeM)
		fmul.on(work, g, takeV)
		moment(v, keepV, work)
		emit("VST1.P [V2.S4], 16(R3); VST1.P [V3.S4], 16(R4)")
		fsqrt.on(v, v, 0)
		fadd.on(v, v, epsilon)
		fdiv.on(m, m, v)
		fmul.on(w, w, keepW)
		emit("VFMLS V%d.S4, V%d.S4, V%d.S4; VST1.P [V0.S4], 16(R1)", m, rate, w)
	})
	emit("RET")
}

func maxPool() {
	begin("maxPool", 104)
	emit("MOVD dst_base+0(FP), R1; MOVD src_base+24(FP), R2; MOVD windows_base+48(FP), R3; MOVD windows_len+56(FP), R4")
	emit("MOVD taps_base+72(FP), R5; MOVD $0xff800000, R6; VDUP R6, V2.S4")
	emit("window:; MOVW.P 4(R3), R6; ADD R6<<2, R2, R6; MOVD channels+96(FP), R0")
	each(func() {
		emit("VMOV V2.B16, V0.B16; MOVD taps_len+80(FP), R7")
		emit("tap:; SUB $1, R7; MOVW (R5)(R7<<2), R8; ADD R8<<2, R6, R8; VLD1 (R8), [V1.S4]")
		fmax.on(0, 0, 1)
		emit("CBNZ R7, tap; VST1.P [V0.S4], 16(R1); ADD $16, R6")
	})
	emit("SUB $1, R4; CBNZ R4, window; RET")
}
