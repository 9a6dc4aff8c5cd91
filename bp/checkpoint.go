package bp

import (
	"errors"
	"fmt"
	"slices"
)

// A Checkpoint is all that a run needs to go on: its weights, the method's
// memory, and the step, from which the order of the samples follows.
type Checkpoint struct {
	Method Method
	Step   int

	scalars map[string]float64
	arrays  map[string][]float32
}

// Checkpoint captures the run. Call it within Settings.Report, or on the Result.
func (p Progress) Checkpoint() *Checkpoint {
	if p.run == nil {
		return nil
	}
	if p.run.ending != nil {
		return p.run.ending
	}
	return p.run.checkpoint()
}

// state is what a run remembers from step to step. Methods take their memory
// from it by name, and so are saved and restored without code of their own.
type state struct {
	layout  *Net
	method  Method
	steps   int
	scalars map[string]*float64
	vectors map[string][]float32 // laid out like the weights
	arrays  map[string][]float32
	saved   Checkpoint
}

func (s *state) restore(net *Net, method Method, from *Checkpoint) error {
	*s = state{
		layout: net, method: method, scalars: map[string]*float64{},
		vectors: map[string][]float32{"weights": net.weights}, arrays: map[string][]float32{"statistics": net.statistics},
	}
	if from == nil {
		return nil
	}
	if from.Method != method {
		return fmt.Errorf("the checkpoint is of a run of %s, not %s", from.Method, method)
	}
	if len(from.arrays["weights"]) != net.WeightCount() || len(from.arrays["statistics"]) != len(net.statistics) {
		return errors.New("the checkpoint is of another net")
	}
	s.saved, s.steps = *from, from.Step
	net.pad(net.weights, from.arrays["weights"])
	copy(net.statistics, from.arrays["statistics"])
	return nil
}

func (s *state) scalar(name string, initial float64) *float64 {
	if saved, ok := s.saved.scalars[name]; ok {
		initial = saved
	}
	s.scalars[name] = &initial
	return &initial
}

// vector is zeros laid out like the weights, or what was saved under the name.
func (s *state) vector(name string) []float32 {
	s.vectors[name] = make([]float32, len(s.layout.weights))
	if saved := s.saved.arrays[name]; len(saved) == s.layout.WeightCount() {
		s.layout.pad(s.vectors[name], saved)
	}
	return s.vectors[name]
}

func (s *state) array(name string, size int) []float32 {
	s.arrays[name] = make([]float32, size)
	copy(s.arrays[name], s.saved.arrays[name])
	return s.arrays[name]
}

func (s *state) checkpoint() *Checkpoint {
	c := &Checkpoint{s.method, s.steps, map[string]float64{}, map[string][]float32{}}
	for name, value := range s.scalars {
		c.scalars[name] = *value
	}
	for name, vector := range s.vectors {
		c.arrays[name] = s.layout.unpadded(nil, vector)
	}
	for name, array := range s.arrays {
		c.arrays[name] = slices.Clone(array)
	}
	return c
}
