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
	"github.com/numlens/numlens/internal/spread"
)

const (
	// leastInput keeps opposite edges of the input out of one cell's view, as they are in training.
	leastInput = 5 * inputStep
	// leastFinePrint is the logit from which a cell is scanned again at full size.
	leastFinePrint = -0.5
	// mostUngated is the size in pixels up to which the finest level is scanned whole.
	mostUngated = 1 << 15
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
	levels := pyramid(img, area, float64(look))
	var runs []*run
	var finePrint []image.Rectangle
	for i, l := range slices.Backward(levels) {
		wanted := []image.Rectangle{l.bounds}
		if i == 0 && len(levels) > 2 && pixels(l.bounds) > mostUngated {
			wanted = finePrint
		}
		parts, _ := cover(wanted, l.bounds)
		sights, err := spread.Map(ctx, parts, func(part image.Rectangle) sight { return d.scan(l, part) })
		if err != nil {
			return Layout{}, err
		}
		var marks []mark
		finePrint = nil
		for _, s := range sights {
			marks, finePrint = append(marks, s.marks...), append(finePrint, s.finePrint...)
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

// scanner is one goroutine's means of running the network.
type scanner struct {
	predictor   *bp.Predictor
	normaliser  Normaliser
	grey, input picture.Plane
}

// sight is what the network sees in a part of a level.
type sight struct {
	marks     []mark
	finePrint []image.Rectangle // of the next finer level
}

func (d *Detector) scan(l *level, part image.Rectangle) (seen sight) {
	s := d.scanners.Get().(*scanner)
	defer d.scanners.Put(s)
	shown := window(part, l.bounds)
	l.window(&s.grey, shown)
	s.input.Reset(max(roundUp(shown.Dx(), inputStep), leastInput), max(roundUp(shown.Dy(), inputStep), leastInput))
	s.normaliser.Apply(&s.input, &s.grey)
	shape := bp.Shape{Height: s.input.Height, Width: s.input.Width, Channels: 1}
	outputs := s.predictor.Predict(bp.Tensor{Count: 1, Shape: shape, Data: s.input.Pix})
	corner := shown.Min.Div(cellSize)
	for y := part.Min.Y / cellSize; y*cellSize < part.Max.Y; y++ {
		for x := part.Min.X / cellSize; x*cellSize < part.Max.X; x++ {
			output := outputs.Data[((y-corner.Y)*outputs.Width+x-corner.X)*outputs.Channels:]
			if output[textOutput] > leastText {
				seen.marks = append(seen.marks, markOf(output, image.Pt(x, y), l))
			}
			if output[finePrintOutput] > leastFinePrint {
				const side = 2 * cellSize
				seen.finePrint = append(seen.finePrint, image.Rect(x*side, y*side, (x+1)*side, (y+1)*side).Inset(-inputStep))
			}
		}
	}
	return seen
}
