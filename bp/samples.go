package bp

import (
	"math/bits"
	"math/rand/v2"

	"github.com/numlens/numlens/internal/kernel"
)

// Samples is data to train or test on.
type Samples interface {
	// Len is the number of samples in an epoch.
	Len() int
	// Fill writes the samples that batch.Indexes names into batch. Each worker
	// calls it for its share of a step, at the same time as the others, so that
	// augmenting or synthesising samples here uses every core.
	Fill(batch *Batch)
}

// A Batch is a few samples with their answers. A worker reuses its own from step to step.
type Batch struct {
	// These are given to Fill.
	Indexes []int
	Step    int
	Rand    *rand.Rand // seeded by seed, step and worker; nil outside training, when nothing should be augmented

	// Inputs holds a sample for each index. Their shape may differ from batch to batch.
	Inputs Tensor

	// Fill sets one kind of answer.
	Classes   []int     // one for each sample, or for each pixel of its output
	Targets   []float32 // the outputs wanted, or whatever Settings.Grade expects
	Sequences [][]int   // for CTC: each sample's classes in order, without class 0, the blank
}

// choose sets the indexes to those at the places from first up to end in some order.
func (b *Batch) choose(first, end int, order func(place int) int) {
	b.Indexes = kernel.Grow(b.Indexes, end-first)
	for i := range b.Indexes {
		b.Indexes[i] = order(first + i)
	}
}

func inOrder(place int) int { return place }

// A Table is samples held in memory, with either a class or a row of targets for each.
type Table struct {
	Inputs  Tensor
	Classes []int
	Targets []float32
}

// Len is the number of samples.
func (t Table) Len() int { return t.Inputs.Count }

// Fill copies samples into batch.
func (t Table) Fill(batch *Batch) {
	batch.Inputs.Resize(len(batch.Indexes), t.Inputs.Shape)
	batch.Classes, batch.Targets = batch.Classes[:0], batch.Targets[:0]
	classes, targets := len(t.Classes)/t.Len(), len(t.Targets)/t.Len()
	for i, index := range batch.Indexes {
		copy(batch.Inputs.Sample(i), t.Inputs.Sample(index))
		batch.Classes = append(batch.Classes, t.Classes[index*classes:][:classes]...)
		batch.Targets = append(batch.Targets, t.Targets[index*targets:][:targets]...)
	}
}

// Each use of randomness has its own stream, so that none disturbs another.
const (
	initStream = iota
	orderStream
	batchStream
)

// mix is SplitMix64's scrambler: nearby numbers give unrelated ones.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// keyFor derives the seed of one draw. All of a run's randomness comes from
// here, so the number of the step is all the state that resuming needs.
func keyFor(seed, stream uint64, step int) uint64 { return mix(mix(mix(seed)+stream) + uint64(step)) }

// shuffled gives the index at a place in a random order of count indexes. It is
// a Feistel network, walked until it lands in range, and so needs no table.
func shuffled(place, count int, key uint64) int {
	half := (bits.Len(uint(count-1)) + 1) / 2
	mask, x := uint64(1)<<half-1, uint64(place)
	for {
		left, right := x>>half, x&mask
		for round := range uint64(4) {
			left, right = right, left^mix(key+round<<32+right)&mask
		}
		if x = left<<half | right; x < uint64(count) {
			return int(x)
		}
	}
}
