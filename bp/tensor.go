package bp

import (
	"fmt"
	"strconv"

	"github.com/numlens/numlens/internal/kernel"
)

// A Shape is the extent of one sample, stored row by row with the channels of a
// pixel together. A plain vector is 1×1×N. In a spec's input, a Height or Width
// of 0 stands for any size.
type Shape struct{ Height, Width, Channels int }

// Size is the number of values in a sample.
func (s Shape) Size() int { return s.Height * s.Width * s.Channels }

// String gives the shape as a spec writes it: "64", "28x28x1" or "32xNx1".
func (s Shape) String() string {
	if s.Height == 1 && s.Width == 1 {
		return strconv.Itoa(s.Channels)
	}
	side := func(n int) string {
		if n == 0 {
			return "N"
		}
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%sx%sx%d", side(s.Height), side(s.Width), s.Channels)
}

// A Tensor is Count samples of one shape, one after another in Data.
type Tensor struct {
	Count int
	Shape
	Data []float32
}

// Sample is the part of Data that holds sample i.
func (t Tensor) Sample(i int) []float32 { return t.Data[i*t.Size():][:t.Size()] }

// Resize makes room for count samples, reusing memory where it can. The values are then undefined.
func (t *Tensor) Resize(count int, shape Shape) {
	t.Count, t.Shape, t.Data = count, shape, kernel.Grow(t.Data, count*shape.Size())
}

// pixels is the number of positions in all the samples together.
func (t *Tensor) pixels() int { return t.Count * t.Height * t.Width }

// plain views data as a matrix stored row by row, reusing m's tables.
func plain(m *kernel.Matrix, data []float32, rows, columns int) kernel.Matrix {
	m.Data = data
	if m.Rows.Len() != rows || m.Columns.Len() != columns {
		m.Rows.Set(kernel.Axis{Count: rows, Stride: columns})
		m.Columns.Set(kernel.Axis{Count: columns, Stride: 1})
	}
	return *m
}
