package dataset

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/numlens/numlens/internal/array"
	"github.com/numlens/numlens/internal/picture"
)

// Zoned returns the pictures as He and Liu's 35 features: each is binarised,
// cropped and cut into 7×5 zones, and a zone gives its share of ink. A table of
// 35 columns is taken to hold such features already.
func (s *Set) Zoned() (*Set, error) {
	const zones = picture.ZoneRows * picture.ZoneColumns
	if s.Shape == flat(zones) || s.Preprocessing == string(picture.Zoning) {
		return s, nil
	}
	if !s.IsPicture() || s.Shape.Channels != 1 {
		return nil, fmt.Errorf("%s: zoning needs grey pictures, and it has %s", s.Name, s.Inputs())
	}
	source := *s
	source.fitScaling()
	features := make([]float32, s.values.Len()/s.Shape.Size()*zones)
	inParallel(s.Len(), func(from, to int) {
		plane := picture.NewPlane(s.Shape.Width, s.Shape.Height)
		for i := from; i < to; i++ {
			source.Input(plane.Pix, i)
			if !isInk(plane) {
				picture.Ink(plane)
			}
			zoned := picture.Plane{Width: picture.ZoneColumns, Height: picture.ZoneRows, Pix: features[s.order[i]*zones:][:zones]}
			picture.Zoning.Apply(&zoned, plane)
		}
	})
	result := *s
	result.Format = Format{Shape: grey(picture.ZoneRows, picture.ZoneColumns), Classes: s.Classes, Preprocessing: string(picture.Zoning)}
	result.values, result.fixedScale = &array.Array{Floats: features}, true
	return &result, nil
}

// inParallel shares the numbers below count among the cores.
func inParallel(count int, work func(from, to int)) {
	var running sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		running.Go(func() { work(count*worker/workers, count*(worker+1)/workers) })
	}
	running.Wait()
}
