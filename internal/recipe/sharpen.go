package recipe

import (
	"math"
	"slices"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
	"github.com/numlens/numlens/internal/kernel"
)

// sharpened undoes what label smoothing does to confidence: a net that was taught
// never to be surer than 0.91 would have every long number refused. The copy gives
// the same answers, and on its training data is as sure of them as it is right.
func sharpened(net *bp.Net, data *dataset.Set, seed uint64, threads int) *bp.Net {
	const lookedAt, mostFactor = 2000.0, 4
	layers := net.Spec().Layers
	last := len(layers) - 1
	weights, biases := net.Weights(last)
	if layers[last].Activation != bp.Softmax || layers[last].Norm || len(weights) == 0 {
		return net
	}
	_, some, err := splitAlike(data, lookedAt/float64(data.Len()), seed)
	if err != nil {
		return net
	}
	outputs, right := bp.Predict(net, some, threads), 0
	for i := range outputs.Count {
		if scores := outputs.Sample(i); scores[some.Class(i)] == slices.Max(scores) {
			right++
		}
	}
	wanted := float64(right+1) / float64(outputs.Count+2) // Laplace's rule: a few samples prove little
	factor := 1.0
	for step := (mostFactor - factor) / 2; step > 0.02; step /= 2 {
		if meanConfidence(outputs, factor+step) < wanted {
			factor += step
		}
	}
	kernel.Scale(weights, float32(factor), weights)
	kernel.Scale(biases, float32(factor), biases)
	net = net.Clone()
	net.SetWeights(last, weights, biases)
	return net
}

// meanConfidence is that of a softmax's outputs, had its inputs been multiplied by factor.
func meanConfidence(outputs bp.Tensor, factor float64) (mean float64) {
	for i := range outputs.Count {
		best, total := slices.Max(outputs.Sample(i)), 0.0
		for _, score := range outputs.Sample(i) {
			total += math.Pow(float64(score/best), factor)
		}
		mean += 1 / total / float64(outputs.Count)
	}
	return mean
}
