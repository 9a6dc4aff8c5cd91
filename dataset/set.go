// Package dataset loads labelled samples for package bp from CSV, IDX, npy and
// npz files and from folders of pictures. It embeds the UCI 8×8 digits, and
// downloads MNIST and Fashion-MNIST.
package dataset

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/array"
	"github.com/numlens/numlens/internal/kernel"
)

// A Set is a list of samples held in memory, a byte a value where they fit.
// It is a [bp.Samples], and safe for concurrent use. Sets made from it share its memory.
type Set struct {
	Name string // the file, folder or name that it was loaded from
	Format

	values *array.Array // unscaled, one stored sample after another
	labels []int        // by stored sample; nil if there are none
	rows   []int        // by stored sample, for a table
	files  []string     // by stored sample, for picture files
	order  []int        // the stored samples that make up the set
	// fixedScale marks values whose range is known, and so is not fitted.
	fixedScale bool
}

func newSet(name string, values *array.Array, count int, shape bp.Shape) *Set {
	s := &Set{Name: name, Shape: shape, values: values, order: make([]int, count)}
	for i := range s.order {
		s.order[i] = i
	}
	return s
}

// Len returns the number of samples.
func (s *Set) Len() int { return len(s.order) }

// Class returns sample i's index in Classes. It panics in a set loaded as Unlabelled.
func (s *Set) Class(i int) int { return s.labels[s.order[i]] }

// Origin says where sample i came from: a picture file and 0, or the set's Name
// and the sample's row in it, counted from 1.
func (s *Set) Origin(i int) (file string, row int) {
	switch stored := s.order[i]; {
	case s.files != nil:
		return s.files[stored], 0
	case s.rows != nil:
		return s.Name, s.rows[stored]
	default:
		return s.Name, stored + 1
	}
}

// Input puts the scaled inputs of sample i in dst, which holds Shape.Size() values.
func (s *Set) Input(dst []float32, i int) {
	if len(s.Scaling.Scale) == 1 && s.Scaling.Offset[0] == 0 && s.values.Floats == nil {
		kernel.Widen(dst, s.values.Bytes[s.order[i]*len(dst):], s.Scaling.Scale[0])
		return
	}
	s.unscaled(dst, i)
	s.Scaling.Apply(dst)
}

func (s *Set) unscaled(dst []float32, i int) {
	if start := s.order[i] * len(dst); s.values.Floats != nil {
		copy(dst, s.values.Floats[start:])
	} else {
		kernel.Widen(dst, s.values.Bytes[start:], 1)
	}
}

// Fill gives a batch its inputs and classes.
func (s *Set) Fill(batch *bp.Batch) {
	batch.Inputs.Resize(len(batch.Indexes), s.Shape)
	batch.Classes = batch.Classes[:0]
	for place, i := range batch.Indexes {
		s.Input(batch.Inputs.Sample(place), i)
		if s.labels != nil {
			batch.Classes = append(batch.Classes, s.Class(i))
		}
	}
}

// Split draws a share of the samples at random for testing, rounded up, and
// leaves the rest for training. Both parts are scaled from the training part.
func (s *Set) Split(share float64, seed uint64) (train, test *Set) {
	order := slices.Clone(s.order)
	rand.New(rand.NewPCG(seed, uint64(len(order)))).Shuffle(len(order), func(i, j int) {
		order[i], order[j] = order[j], order[i]
	})
	count := min(max(int(math.Ceil(share*float64(len(order)))), 0), len(order))
	train, test = s.only(order[count:]), s.only(order[:count])
	train.fitScaling()
	test.Scaling = train.Scaling
	return train, test
}

func (s *Set) only(order []int) *Set {
	part := *s
	part.order = order
	slices.Sort(order)
	return &part
}

// Fingerprint tells sets with different samples apart, whatever files they came from.
// It gives their count and size, a colon, and a checksum that depends on their order.
func (s *Set) Fingerprint() string {
	sum, size := crc32.NewIEEE(), s.Shape.Size()
	var encoded []byte
	for i, stored := range s.order {
		encoded = encoded[:0]
		if s.labels != nil {
			encoded = append(encoded, s.Classes[s.Class(i)]...)
		}
		if s.values.Floats == nil {
			encoded = append(encoded, s.values.Bytes[stored*size:][:size]...)
		} else {
			encoded, _ = binary.Append(encoded, binary.LittleEndian, s.values.Floats[stored*size:][:size])
		}
		sum.Write(encoded)
	}
	return fmt.Sprintf("%dx%d:%08x", s.Len(), size, sum.Sum32())
}
