//go:build !purego

package kernel

// vectorSets has NEON, which every arm64 processor runs, for the routines that
// take most of the time. The assembly does whole vectors, and the twins the rest.
func vectorSets() []routines {
	neon := portable
	neon.name, neon.panelWidth, neon.sparseWidth = "neon", 16, 32
	neon.multiply = func(p panel) {
		multiplyVectors(&p)
		if done := whole(p.to.width); done < p.to.width {
			p.b, p.to = p.b[done:], p.to.from(done)
			multiplyGo(p)
		}
	}
	neon.multiplySparse = func(p sparsePanel) {
		multiplySparseVectors(&p)
		if done := whole(p.to.width); done < p.to.width {
			p.b, p.to = p.b[done:], p.to.from(done)
			multiplySparseGo(p)
		}
	}
	neon.combine = combineNEON
	neon.dot = dotNEON
	neon.addOuter = func(w []float32, stride int, at []int32, values, y []float32) {
		for e, i := range at {
			row := w[int(i)*stride:][:len(y)]
			combineNEON(row, 1, row, values[e], y)
		}
	}
	neon.gate = func(d, y []float32) {
		n := whole(len(d))
		gateVectors(d[:n], y)
		gateGo(d[n:], y[n:])
	}
	neon.adam = func(w, g, m, v []float32, s AdamStep) {
		n := whole(len(w))
		adamVectors(w[:n], g, m, v, s, tiny)
		adamGo(w[n:], g[n:], m[n:], v[n:], s)
	}
	neon.maxPool = func(dst, src []float32, windows, taps []int32, channels int) {
		if whole(channels) == channels {
			maxPoolVectors(dst, src, windows, taps, channels)
		} else {
			maxPoolGo(dst, src, windows, taps, channels)
		}
	}
	return []routines{neon}
}

func whole(floats int) int { return floats &^ 3 }

// from is the part of the target from a column on.
func (t target) from(column int) target {
	t.c, t.width = t.c[column:], t.width-column
	if t.bias != nil {
		t.bias = t.bias[column:]
	}
	return t
}

func combineNEON(dst []float32, a float32, x []float32, b float32, y []float32) {
	n := whole(len(dst))
	combineVectors(dst[:n], a, x, b, y)
	combineGo(dst[n:], a, x[n:], b, y[n:])
}

func dotNEON(x, y []float32) float32 {
	n := whole(len(x))
	return dotVectors(x[:n], y) + dotGo(x[n:], y[n:])
}

//go:noescape
func multiplyVectors(p *panel)

//go:noescape
func multiplySparseVectors(p *sparsePanel)

//go:noescape
func combineVectors(dst []float32, a float32, x []float32, b float32, y []float32)

//go:noescape
func dotVectors(x, y []float32) float32

//go:noescape
func gateVectors(d, y []float32)

//go:noescape
func adamVectors(w, g, m, v []float32, s AdamStep, floor float32)

//go:noescape
func maxPoolVectors(dst, src []float32, windows, taps []int32, channels int)
