package dataset

import "math"

// Scaling brings inputs into the range that a net learns well from: each becomes
// (input − Offset) × Scale. The slices hold one value for all inputs, or one for
// each. The zero value changes nothing.
type Scaling struct {
	Offset []float32 `json:"offset"`
	Scale  []float32 `json:"scale"`
}

// Apply scales one sample's inputs in place.
func (s Scaling) Apply(inputs []float32) {
	if len(s.Scale) == 1 {
		for i, value := range inputs {
			inputs[i] = (value - s.Offset[0]) * s.Scale[0]
		}
		return
	}
	for i, scale := range s.Scale {
		inputs[i] = (inputs[i] - s.Offset[i]) * scale
	}
}

func (s *Set) fitScaling() {
	switch {
	case s.fixedScale || s.Len() == 0:
	case s.IsPicture():
		s.Scaling = s.unitRange()
	default:
		s.Scaling = s.standardised()
	}
}

// unitRange maps the darkest and brightest of all pixels to 0 and 1.
func (s *Set) unitRange() Scaling {
	low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	pixels := make([]float32, s.Shape.Size())
	for i := range s.order {
		s.unscaled(pixels, i)
		for _, value := range pixels {
			low, high = min(low, value), max(high, value)
		}
		if s.values.Floats == nil && high-low == math.MaxUint8 {
			break
		}
	}
	return Scaling{[]float32{low}, []float32{inverse(float64(high) - float64(low))}}
}

// standardised gives each column the mean 0 and the standard deviation 1.
func (s *Set) standardised() Scaling {
	size := s.Shape.Size()
	inputs, means, squares := make([]float32, size), make([]float64, size), make([]float64, size)
	for i := range s.order { // Welford's method
		s.unscaled(inputs, i)
		weight := 1 / float64(i+1)
		for column, value := range inputs {
			gap := float64(value) - means[column]
			means[column] += gap * weight
			squares[column] += gap * (float64(value) - means[column])
		}
	}
	scaling := Scaling{make([]float32, size), make([]float32, size)}
	for column := range size {
		scaling.Offset[column] = float32(means[column])
		scaling.Scale[column] = inverse(math.Sqrt(squares[column] / float64(s.Len())))
	}
	return scaling
}

// inverse is 0 for an input that never varied: the net has learnt nothing about it.
func inverse(spread float64) float32 {
	if spread < 1/math.MaxFloat32 {
		return 0
	}
	return float32(1 / spread)
}
