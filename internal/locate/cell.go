package locate

import "math"

// The network describes each cell of cellSize by cellSize pixels with these outputs.
const (
	textOutput      = iota // logit: the centre line of some text passes through the cell
	finePrintOutput        // logit: there is text here that only a finer level can show
	offsetXOutput          // from the cell's centre to the centre line, in cells
	offsetYOutput
	heightOutput // log of the digit height over usualHeight
	axisXOutput  // cosine and sine of twice the line's angle, which is the same either way up
	axisYOutput
)

const (
	cellSize    = 8
	usualHeight = 13

	// inputStep is the stride of the network's deepest layers: its input's sides are multiples of it.
	inputStep = 16
)

// Spec is the detector's network. Of its last layer's 16 channels, the kernels' width, seven are used.
const Spec = "NxNx1-conv16:k5:s2:bn-conv32:s2:bn-conv48:s2:bn-conv48:bn-add1" +
	"-conv64:s2:bn-conv64:bn-conv64:bn-add2-conv48:k1:bn-up2-add6" +
	"-conv48:bn-conv16:k1:purelin"

func sigmoid(logit float32) float64 { return 1 / (1 + math.Exp(-float64(logit))) }

// ramp goes from 0 at one value to 1 at another, and stays there.
func ramp(x, zeroAt, oneAt float64) float64 { return min(max((x-zeroAt)/(oneAt-zeroAt), 0), 1) }
