package kernel

// MaxPool writes one pixel of dst for each row of src: for each channel, the
// largest of the pixels that the row's columns point at.
func MaxPool(dst []float32, src Matrix, channels int) {
	checkPool(dst, src.Data, src, channels)
	active.maxPool(dst, src.Data, src.Rows.at, src.Columns.at, channels)
}

func maxPoolGo(dst, src []float32, windows, taps []int32, channels int) {
	for i, window := range windows {
		best := dst[i*channels:][:channels]
		copy(best, src[window+taps[0]:])
		for _, tap := range taps[1:] {
			for c, value := range src[window+tap:][:channels] {
				best[c] = max(best[c], value)
			}
		}
	}
}

// MaxPoolBackward hands each element of dDst to the first pixel of its window
// that held the maximum, and zero to the window's others. Windows must not overlap.
func MaxPoolBackward(dSrc, dDst, dst []float32, src Matrix, channels int) {
	checkPool(dst, src.Data, src, channels)
	checkPool(dDst, dSrc, src, channels)
	active.unpool(dSrc, dDst, src.Data, dst, src.Rows.at, src.Columns.at, channels)
}

func unpoolGo(dSrc, dDst, src, dst []float32, windows, taps []int32, channels int) {
	for i, window := range windows {
		for c := range channels {
			d := dDst[i*channels+c]
			for _, tap := range taps {
				at := int(window+tap) + c
				dSrc[at] = 0
				if src[at] == dst[i*channels+c] {
					dSrc[at], d = d, 0
				}
			}
		}
	}
}

func checkPool(pooled, whole []float32, windows Matrix, channels int) {
	require(pooled, windows.Rows.Len()*channels)
	require(whole, windows.Rows.last()+windows.Columns.last()+channels)
}
