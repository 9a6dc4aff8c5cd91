package kernel

import "math"

// Logsig replaces each x with 1/(1+exp(-x)).
func Logsig(x []float32) { active.sigmoid(x, 1, 1, 0) }

// Tansig replaces each x with tanh(x).
func Tansig(x []float32) { active.sigmoid(x, 2, 2, -1) }

// exponentLimit saturates the sigmoid while its slope is still far from denormal.
const exponentLimit = 40

func sigmoidGo(x []float32, steepness, height, floor float32) {
	for i, value := range x {
		exponent := max(-exponentLimit, min(exponentLimit, -steepness*value))
		x[i] = height/(1+float32(math.Exp(float64(exponent)))) + floor
	}
}

// LogsigBackward multiplies d by the slope of Logsig where it gave y.
func LogsigBackward(d, y []float32) {
	require(y, len(d))
	active.slope(d, y, 0, 1)
}

// TansigBackward multiplies d by the slope of Tansig where it gave y.
func TansigBackward(d, y []float32) {
	require(y, len(d))
	active.slope(d, y, 1, 0)
}

func slopeGo(d, y []float32, constant, linear float32) {
	for i, value := range y[:len(d)] {
		d[i] *= constant + (linear-value)*value
	}
}

// ReLU raises negative elements to zero.
func ReLU(x []float32) { active.gate(x, x) }

// ReLUBackward zeroes d wherever y is zero or less.
func ReLUBackward(d, y []float32) {
	require(y, len(d))
	active.gate(d, y)
}

func gateGo(d, y []float32) {
	for i, value := range y[:len(d)] {
		if value <= 0 {
			d[i] = 0
		}
	}
}
