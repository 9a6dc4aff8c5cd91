package kernel

// Transpose writes a matrix of the given rows and columns to dst with the two exchanged.
func Transpose(dst []float32, dstStride int, src []float32, srcStride, rows, columns int) {
	require(src, (rows-1)*srcStride+columns)
	require(dst, (columns-1)*dstStride+rows)
	wholeRows, wholeColumns := rows&^7, columns&^7
	for j := 0; j < wholeColumns && wholeRows > 0; j += 8 {
		active.transpose8(dst[j*dstStride:], dstStride, src[j:], srcStride, wholeRows/8)
	}
	for j := range columns {
		first := 0
		if j < wholeColumns {
			first = wholeRows
		}
		for i := first; i < rows; i++ {
			dst[j*dstStride+i] = src[i*srcStride+j]
		}
	}
}

// transpose8Go turns a strip of src, 8 columns wide and 8*blocks rows high, into 8 rows of dst.
func transpose8Go(dst []float32, dstStride int, src []float32, srcStride, blocks int) {
	for i := range 8 * blocks {
		for j, value := range src[i*srcStride:][:8] {
			dst[j*dstStride+i] = value
		}
	}
}
