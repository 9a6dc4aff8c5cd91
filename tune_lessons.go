package numlens

import (
	"cmp"
	"math"
	"slices"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/picture"
)

// lessons gives the trainer ever new variations of the examples.
type lessons struct {
	all, trusted []*example // from the shortest line to the longest
	spliceable   []*example // the trusted ones whose characters were told apart
}

func newLessons(examples []*example) *lessons {
	sorted := slices.SortedStableFunc(slices.Values(examples), func(a, b *example) int { return cmp.Compare(a.length(), b.length()) })
	l := &lessons{all: sorted}
	l.setAside(nil, 0)
	return l
}

// setAside stops teaching the labels that a model contradicts most surely, before it learns them by heart.
// A network learns what many examples share long before it learns one mistyped label.
func (l *lessons) setAside(all verdicts, progress float64) {
	const mostOneIn = 12
	contradicted, aside := all.contradicted(), map[*example]bool{}
	for _, v := range contradicted[:min(len(contradicted), len(all)/mostOneIn)] {
		aside[v.example] = v.probability > max(0.95-2*progress, 0.5) // early on, most contradictions are the model's own mistakes
	}
	l.trusted = slices.DeleteFunc(slices.Clone(l.all), func(e *example) bool { return aside[e] })
	l.spliceable = slices.DeleteFunc(slices.Clone(l.trusted), func(e *example) bool { return e.cuts == nil })
}

// Len is large, as each variation is a new sample.
func (l *lessons) Len() int { return 1 << 14 }

// Fill draws lines of about one length and stretches them to the same, so that no work goes on padding.
func (l *lessons) Fill(batch *bp.Batch) {
	random, count := batch.Rand, len(l.trusted)
	reach := max(count/8, 2)
	// Every worker's lines have one length, or each step would wait for the longest.
	_, share := math.Modf(float64(batch.Step) * math.Phi)
	middle := int(share * float64(count))
	width := (lineWidth(l.trusted[middle].length()*(0.92+0.16*random.Float64())) + 7) / 8 * 8
	batch.Inputs.Resize(len(batch.Indexes), bp.Shape{Height: picture.LineHeight, Width: width, Channels: 1})
	batch.Sequences = batch.Sequences[:0]
	for i := range batch.Indexes {
		index := middle + random.IntN(2*reach+1) - reach
		if index < 0 || index >= count || math.Abs(math.Log(l.trusted[index].length()/l.trusted[middle].length())) > 0.3 {
			index = middle
		}
		e, line := l.trusted[index], picture.Plane{Width: width, Height: picture.LineHeight, Pix: batch.Inputs.Sample(i)}
		if e.cuts != nil && random.Float64() < spliceOdds {
			e = splice(l.spliceable, width, random)
		}
		picture.VaryLine(&line, e.patch, e.quad, random)
		batch.Sequences = append(batch.Sequences, e.classes)
	}
}
