package kernel

// rowsPerBlock keeps a block in the first-level cache while its columns are walked one vector at a time.
const rowsPerBlock = 64

// ColumnSums treats x and y as rows of len(sums) columns. It adds each column's
// sum of x to sums, and its sum of x*y to products.
func ColumnSums(sums, products, x, y []float32) {
	require(products, len(sums))
	require(y, len(x))
	requireRows(x, len(sums))
	block := rowsPerBlock * len(sums)
	for i := 0; i < len(x); i += block {
		active.columnSums(sums, products, x[i:min(i+block, len(x))], y[i:])
	}
}

func columnSumsGo(sums, products, x, y []float32) {
	for i := 0; i < len(x); i += len(sums) {
		for j := range sums {
			sums[j] += x[i+j]
			products[j] += x[i+j] * y[i+j]
		}
	}
}

// ColumnAffine treats dst, x and y as rows of len(a) columns, and sets each row
// of dst to a*x + b*y + shift. It may be x or y itself.
func ColumnAffine(dst, x, a, y, b, shift []float32, relu bool) {
	require(x, len(dst))
	require(y, len(dst))
	require(b, len(a))
	require(shift, len(a))
	requireRows(dst, len(a))
	if len(dst) > 0 {
		active.columnAffine(dst, x, a, y, b, shift, floorFor(relu))
	}
}

func columnAffineGo(dst, x, a, y, b, shift []float32, floor float32) {
	for i := 0; i < len(dst); i += len(a) {
		for j := range a {
			dst[i+j] = max(a[j]*x[i+j]+b[j]*y[i+j]+shift[j], floor)
		}
	}
}

func requireRows(s []float32, columns int) {
	if len(s)%columns != 0 {
		panic("kernel: incomplete row")
	}
}
