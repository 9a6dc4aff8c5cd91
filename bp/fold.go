package bp

import "github.com/numlens/numlens/internal/kernel"

// Folded is a copy that gives the same predictions sooner: batch normalisation
// is merged into the weights before it, and dropout is gone.
func (n *Net) Folded() *Net {
	spec := Spec{Input: n.spec.Input}
	var source []int   // for each layer kept, its place in n
	keptBy := []int{0} // for the input and each layer's output, how many layers were kept so far
	for i, layer := range n.spec.Layers {
		layer.Norm = false
		if layer.Kind == Add {
			layer.Size = keptBy[i] - keptBy[i-layer.Size]
		}
		if layer.Kind != Dropout {
			spec.Layers, source = append(spec.Layers, layer), append(source, i)
		}
		keptBy = append(keptBy, len(spec.Layers))
	}
	folded, err := NewFromSpec(spec)
	if err != nil {
		panic(err) // a part of a valid net is valid
	}
	for i, to := range folded.blocks {
		from := n.blocks[source[i]]
		copy(folded.weights[to.start:to.end], n.weights[from.start:])
		if n.spec.Layers[source[i]].Norm {
			scale, zeros := make([]float32, to.outputs), make([]float32, to.outputs)
			from.normalisation(scale, to.biases(folded.weights), n.weights, n.statistics)
			for k := range to.inputs {
				row := to.row(folded.weights, k)
				kernel.ColumnAffine(row, row, scale, row, zeros, zeros, false)
			}
		}
	}
	return folded
}
