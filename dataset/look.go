package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

const (
	lookedAt     = 400 // samples that show what the data looks like
	smallestSide = 7   // of a picture that is found in a row of numbers
)

// glimpse returns the unscaled inputs of some samples, spread through the set.
func (s *Set) glimpse() [][]float32 {
	samples := make([][]float32, min(s.Len(), lookedAt))
	for i := range samples {
		samples[i] = make([]float32, s.Shape.Size())
		s.unscaled(samples[i], i*s.Len()/len(samples))
	}
	return samples
}

// squareSide returns the side of a square picture with so many pixels, or 0.
func squareSide(pixels int) int {
	if side := int(math.Sqrt(float64(pixels))); side >= smallestSide && side*side == pixels {
		return side
	}
	return 0
}

// findShape gives flat samples the shape that the options or their content call for.
func (s *Set) findShape(options Options) error {
	size := s.Shape.Size()
	switch side := squareSide(size); {
	case options.Shape.Size() == size:
		s.Shape = options.Shape
	case options.Shape.Size() != 0:
		return fmt.Errorf("a sample has %d values, which do not make %s", size, Format{Shape: options.Shape}.Inputs())
	case s.IsPicture() || side == 0:
	case options.Like == nil && rowsJoinUp(s.glimpse(), side),
		options.Like != nil && options.Like.Preprocessing == string(picture.Zoning):
		s.Shape = grey(side, side)
	}
	if s.IsPicture() {
		s.Columns, s.Label = nil, ""
	}
	return nil
}

// rowsJoinUp reports whether values are like those one row of a picture later,
// and more so than like those half a row later, which a smooth signal would fail.
func rowsJoinUp(samples [][]float32, side int) bool {
	means := make([]float64, side*side)
	for _, sample := range samples {
		for i, value := range sample {
			means[i] += float64(value) / float64(len(samples))
		}
	}
	covariance := func(lag int) (sum float64) {
		for _, sample := range samples {
			for i, value := range sample[lag:] {
				sum += (float64(sample[i]) - means[i]) * (float64(value) - means[i+lag])
			}
		}
		return sum / float64(len(means)-lag)
	}
	variance, below := covariance(0), covariance(side)
	return covariance(1) > 0.2*variance && below > 0.2*variance && below > covariance(side/2)+0.1*variance
}

// likeliestPreprocessing says how a picture file can be made to look like the scaled samples.
func (s *Set) likeliestPreprocessing() picture.Preprocessing {
	if !s.IsPicture() || s.Shape.Channels != 1 {
		return ""
	}
	var black float64
	samples := s.glimpse()
	for _, sample := range samples {
		s.Scaling.Apply(sample)
		black += shareNear(sample, 0, 0.1) / float64(len(samples))
	}
	// Strokes leave most of a picture black, or about half of a very small one.
	switch tiny := s.Shape.Height <= 12; {
	case tiny && black > 0.4:
		return picture.UCI
	case black > 0.68:
		return picture.MNIST
	}
	return picture.Plain
}

// hasPlainGround reports whether most of a picture is of one shade, as behind writing.
func hasPlainGround(p *picture.Plane) bool {
	sorted := slices.Sorted(slices.Values(p.Pix))
	return shareNear(sorted, sorted[len(sorted)/2], (sorted[len(sorted)-1]-sorted[0])/6) > 0.6
}

// isInk reports whether a picture is already light on black, going by its edges.
func isInk(p *picture.Plane) bool {
	edges := slices.Concat(p.Row(0), p.Row(p.Height-1))
	for y := range p.Height {
		edges = append(edges, p.Row(y)[0], p.Row(y)[p.Width-1])
	}
	return shareNear(edges, 0, 0.1) > 0.4
}

func shareNear(values []float32, centre, reach float32) float64 {
	count := 0
	for _, value := range values {
		if centre-reach <= value && value <= centre+reach {
			count++
		}
	}
	return float64(count) / float64(len(values))
}
