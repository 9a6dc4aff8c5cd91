package bp

import (
	"math"
	"slices"
	"testing"
)

// wave stands in for random numbers, so that another program can make the same ones.
func wave(count int, frequency, amplitude float64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(amplitude * math.Sin(frequency*float64(i+1)))
	}
	return values
}

// pytorchWeights are what PyTorch 2.10 ended on, by weight decay: 100 steps of
// torch.optim.AdamW(lr=0.01) on cross_entropy(relu(x @ w1 + b1) @ w2 + b2, y),
// from the waves below. They run w1, b1, w2, b2.
var pytorchWeights = map[float64][]float32{
	0: {
		1.000775, -0.535670, -0.884591, -0.259216, 0.936428, 0.077096, -0.065786, 0.054875, -0.989346, -0.003675, 0.163957,
		1.003271, -0.085808, -1.028632, 0.482956, 0.343298, -0.048201, -1.136861, 0.338254, 0.986779, -0.266432, -0.206426,
		-0.190688, 0.261775, -0.054562, 0.381258, 0.342482, -0.919548, -0.346965, 1.202842, 0.881237, -0.667340, -0.955351,
		0.639135, 0.443380, 0.792847, -0.999197, 0.853070, 0.677898, -1.187699, 0.349910, 0.869138, -0.127919, 1.010154,
		-1.462993, 1.491610, 1.377509, -1.555679, -1.241919, 0.197886, 1.354304, -1.350064, -0.229591, 1.546731, 0.628662,
		-1.626115, 1.459443, 1.154894, -0.421164, -1.024367, 1.481857, 0.039322, -1.623449, -0.459036, -0.611772, 0.830674,
	},
	0.1: {
		0.948141, -0.551593, -0.844550, -0.218508, 0.899820, 0.047553, -0.087163, 0.053810, -0.925976, -0.027868, 0.126208,
		0.959641, -0.050222, -0.980094, 0.438438, 0.305869, -0.049484, -1.063929, 0.334794, 0.913813, -0.302922, -0.192335,
		-0.167695, 0.256476, -0.085300, 0.351158, 0.341409, -0.858515, -0.343860, 1.137665, 0.844223, -0.629433, -0.896087,
		0.615499, 0.416414, 0.758873, -0.962176, 0.828119, 0.647022, -1.118649, 0.358159, 0.839412, -0.089307, 0.974928,
		-1.396417, 1.416870, 1.315676, -1.473688, -1.200097, 0.195371, 1.296531, -1.292674, -0.194182, 1.461928, 0.621283,
		-1.533152, 1.385101, 1.091774, -0.404131, -1.010025, 1.410043, 0.031183, -1.535666, -0.448746, -0.596213, 0.800691,
	},
}

func TestAdamEndsWherePyTorchDoes(t *testing.T) {
	samples := Table{Inputs: Tensor{Count: 24, Shape: Shape{1, 1, 5}, Data: wave(24*5, 0.7, 1)}, Classes: slices.Repeat([]int{0, 1, 2}, 8)}
	for decay, want := range pytorchWeights {
		n, err := New("5-7-3")
		if err != nil {
			t.Fatal(err)
		}
		n.SetWeights(0, wave(35, 1.3, 0.5), wave(7, 2.1, 0.1))
		n.SetWeights(1, wave(21, 1.7, 0.5), wave(3, 2.9, 0.1))
		train(t, n, samples, Settings{Method: Adam, Rate: 0.01, WeightDecay: decay, Batch: FullBatch, Steps: 100})
		w1, b1 := n.Weights(0)
		w2, b2 := n.Weights(1)
		for i, got := range slices.Concat(w1, b1, w2, b2) {
			if math.Abs(float64(got-want[i])) > 1e-5 {
				t.Errorf("decay %v, weight %d: got %v, want %v", decay, i, got, want[i])
			}
		}
	}
}
