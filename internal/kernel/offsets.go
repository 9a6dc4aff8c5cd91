package kernel

import "math"

// An Axis is Count places, Stride floats apart.
type Axis struct{ Count, Stride int }

// Offsets is a table of places in a slice. With one for the rows of a matrix
// and one for its columns, the matrix can be plain, transposed, or the windows
// of a convolution, with no copy made.
type Offsets struct{ at []int32 }

// Set fills the table with every point of a grid, the last axis varying fastest.
func (o *Offsets) Set(axes ...Axis) {
	count, reach := 1, 0
	for _, axis := range axes {
		if axis.Count < 1 || axis.Stride < 0 {
			panic("kernel: empty or backward axis")
		}
		count *= axis.Count
		reach += (axis.Count - 1) * axis.Stride
	}
	if reach > math.MaxInt32 {
		panic("kernel: grid too large")
	}
	o.at = Grow(o.at, count)
	o.at[0] = 0
	filled := 1
	for i := len(axes) - 1; i >= 0; i-- {
		stride, rest := int32(axes[i].Stride), o.at[filled:filled*axes[i].Count]
		if filled == 1 {
			for j := range rest {
				rest[j] = int32(j+1) * stride
			}
		} else {
			for j := range rest {
				rest[j] = o.at[j] + stride
			}
		}
		filled *= axes[i].Count
	}
}

// Len is the number of places.
func (o Offsets) Len() int { return len(o.at) }

// last is the largest offset, since no axis runs backwards.
func (o Offsets) last() int { return int(o.at[len(o.at)-1]) }
