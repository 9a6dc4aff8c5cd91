// Package locate finds where the numbers in a picture are.
//
// A small convolutional network looks at the picture at full size, half size and so on, and says
// of each cell whether text runs through it, and where, how tall and at what angle. Cells that
// agree are linked into runs, and runs that continue each other are joined into lines.
package locate

import (
	"context"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/picture"
)

const (
	// A level is scanned in tiles, each with a halo that the network sees but does not describe.
	tileSide = 24 * inputStep
	halo     = 2 * inputStep
	// leastInput keeps opposite edges of the input out of one cell's view, as they are in training.
	leastInput = 5 * inputStep
	// leastFinePrint is the logit from which a cell is scanned again at full size.
	leastFinePrint = -1.5
)

// Detector finds lines of text. It is safe for concurrent use.
type Detector struct {
	scanners sync.Pool
}

// New returns a Detector with a network of the layout Spec, trained with Grade.
func New(net *bp.Net) *Detector {
	folded := net.Folded()
	return &Detector{sync.Pool{New: func() any { return &scanner{predictor: folded.Predictor()} }}}
}

// Layout is what a Detector sees in a picture.
type Layout struct {
	Lines []Line
	// Heading is the sum of the directions in which the text reads, words too,
	// each weighted by its length in digit heights and by how plain its way up is.
	Heading picture.Point
}

// Look chooses the sizes at which a picture is searched.
type Look float64

// A second look is at sizes between those of the first, so it misses other things.
const (
	FirstLook  Look = 1
	SecondLook Look = math.Sqrt2 / 2
)

// Find returns the text in an area of a picture. Most of the work would be at the finest level,
// so that is scanned only where the next one shows fine print.
func (d *Detector) Find(ctx context.Context, img image.Image, area image.Rectangle, look Look) (Layout, error) {
	s := d.scanners.Get().(*scanner)
	defer d.scanners.Put(s)
	levels := pyramid(img, area, float64(look))
	var runs []*run
	var finePrint []image.Point
	for i, l := range slices.Backward(levels) {
		parts := tiles(l.bounds)
		if i == 0 && len(levels) > 2 {
			parts = tilesAround(finePrint, l.bounds)
		}
		var marks []mark
		finePrint = nil
		for _, part := range parts {
			if err := ctx.Err(); err != nil {
				return Layout{}, err
			}
			s.scan(l, part, func(cell image.Point, output []float32) {
				if output[finePrintOutput] > leastFinePrint {
					finePrint = append(finePrint, cell)
				}
				if output[textOutput] > leastText {
					marks = append(marks, markOf(output, cell, l))
				}
			})
		}
		runs = append(runs, link(marks)...)
	}
	return layoutOf(runs), nil
}

func layoutOf(runs []*run) (layout Layout) {
	for _, r := range join(runs) {
		if r.peak < leastPeak { // only now, since a faint run may be the end of a clear one
			continue
		}
		layout.Heading = layout.Heading.Add(r.heading.Mul(r.line().Votes()))
		layout.Lines = append(layout.Lines, r.lines()...)
	}
	return layout
}

func tiles(bounds image.Rectangle) (tiles []image.Rectangle) {
	for y := 0; y < bounds.Max.Y; y += tileSide {
		for x := 0; x < bounds.Max.X; x += tileSide {
			tiles = append(tiles, image.Rect(x, y, x+tileSide, y+tileSide).Intersect(bounds))
		}
	}
	return tiles
}

// tilesAround returns the part of each tile that lies around some cells of the next coarser level.
func tilesAround(cells []image.Point, bounds image.Rectangle) []image.Rectangle {
	all := tiles(bounds)
	parts, columns := make([]image.Rectangle, len(all)), roundUp(bounds.Max.X, tileSide)/tileSide
	for _, cell := range cells {
		const side = 2 * cellSize
		around := image.Rectangle{Min: cell.Mul(side), Max: cell.Mul(side).Add(image.Pt(side, side))}.Inset(-inputStep).Intersect(bounds)
		for row := around.Min.Y / tileSide; row*tileSide < around.Max.Y; row++ {
			for column := around.Min.X / tileSide; column*tileSide < around.Max.X; column++ {
				i := row*columns + column
				parts[i] = parts[i].Union(around.Intersect(all[i]))
			}
		}
	}
	return slices.DeleteFunc(parts, image.Rectangle.Empty)
}

// scanner is one goroutine's means of running the network.
type scanner struct {
	predictor   *bp.Predictor
	normaliser  Normaliser
	grey, input picture.Plane
}

// scan visits the outputs for each cell of a part of a level. The part starts at a multiple of inputStep.
func (s *scanner) scan(l *level, part image.Rectangle, visit func(cell image.Point, output []float32)) {
	window := part.Inset(-halo).Intersect(l.bounds)
	l.window(&s.grey, window)
	s.input.Reset(max(roundUp(window.Dx(), inputStep), leastInput), max(roundUp(window.Dy(), inputStep), leastInput))
	s.normaliser.Apply(&s.input, &s.grey)
	shape := bp.Shape{Height: s.input.Height, Width: s.input.Width, Channels: 1}
	outputs := s.predictor.Predict(bp.Tensor{Count: 1, Shape: shape, Data: s.input.Pix})
	corner := window.Min.Div(cellSize)
	for y := part.Min.Y / cellSize; y*cellSize < part.Max.Y; y++ {
		for x := part.Min.X / cellSize; x*cellSize < part.Max.X; x++ {
			visit(image.Pt(x, y), outputs.Data[((y-corner.Y)*outputs.Width+x-corner.X)*outputs.Channels:])
		}
	}
}
