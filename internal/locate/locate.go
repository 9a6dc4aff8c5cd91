// Package locate finds where the numbers in a picture are.
//
// A small convolutional network, the detector, looks at the picture at full size, half size and so on,
// and says of each cell whether text runs through it, and where, how tall and at what angle. Cells that
// agree are linked into runs, and runs that continue each other are joined into lines. A smaller one,
// the sifter, looks at each line straightened, and says where its digits are and which way is up.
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
	// leastPeak drops the runs that no cell believes in.
	leastPeak = 0.5
	// leastInput keeps opposite edges of the input out of one cell's view, as they are in training.
	leastInput = 5 * inputStep
	// mostUngated is the size in pixels up to which the finest level is scanned whole.
	mostUngated = 1 << 15
)

// Detector finds numbers. It is safe for concurrent use.
type Detector struct {
	scanners, sifters sync.Pool
}

// New returns a Detector with networks of the layouts Spec and SifterSpec, trained with Grade and GradeStrips.
func New(detector, sifter *bp.Net) *Detector {
	scanning := func(net *bp.Net) func() any { return func() any { return &scanner{predictor: net.Predictor()} } }
	return &Detector{sync.Pool{New: scanning(detector)}, sync.Pool{New: scanning(sifter)}}
}

// Layout is what a Detector sees in a picture.
type Layout struct {
	Lines []Line
	// Heading is the sum of the directions in which the text reads, words too,
	// each weighted by its length in digit heights and by how plain its way up is.
	Heading picture.Point
	// Sightings counts the places that looked like text of any kind.
	Sightings int
}

// HeadingAround is Heading without a line's own say: the way that the rest of the picture stands.
func (l Layout) HeadingAround(line Line) picture.Point { return l.Heading.Sub(line.vote) }

func (l *Layout) add(part Layout) {
	l.Lines, l.Heading = append(l.Lines, part.Lines...), l.Heading.Add(part.Heading)
}

// Look chooses the sizes at which a picture is searched.
type Look float64

// A second look is at sizes between those of the first, so it misses other things.
const (
	FirstLook  Look = 1
	SecondLook Look = math.Sqrt2 / 2
)

// Find returns the numbers in an area of a picture, the likeliest and longest first.
func (d *Detector) Find(ctx context.Context, img image.Image, area image.Rectangle, look Look) (layout Layout, err error) {
	levels := newPyramid(img, area, float64(look))
	lines, err := d.findText(ctx, levels)
	if err != nil {
		return layout, err
	}
	parts, err := spread.Map(ctx, lines, func(line picture.Quad) Layout { return d.sift(levels, line) })
	layout.Sightings = len(lines)
	for _, part := range parts {
		layout.add(part)
	}
	layout.Lines = slices.DeleteFunc(layout.Lines, func(l Line) bool { return !within(l.Digits.At(0.5, 0.5), area) })
	layout.Lines = Distinct(withoutBlocks(layout.Lines), func(l Line) picture.Quad { return l.Digits }, Line.worth)
	return layout, err
}

func within(p picture.Point, area image.Rectangle) bool { return image.Pt(int(p.X), int(p.Y)).In(area) }

// findText returns the lines of text. Most of the work would be at the finest level,
// so that is scanned only where the next one shows fine print.
func (d *Detector) findText(ctx context.Context, levels pyramid) ([]picture.Quad, error) {
	var runs []*run
	var finePrint []hint
	for i, l := range slices.Backward(levels) {
		wanted := []image.Rectangle{l.bounds}
		if i == 0 && len(levels) > 2 && pixels(l.bounds) > mostUngated {
			wanted = worthScanning(finePrint)
		}
		parts, _ := cover(wanted, l.bounds)
		sights, err := spread.Map(ctx, parts, func(part image.Rectangle) sight { return d.scan(l, part) })
		if err != nil {
			return nil, err
		}
		var marks []mark
		finePrint = nil
		for _, s := range sights {
			marks, finePrint = append(marks, s.marks...), append(finePrint, s.finePrint...)
		}
		runs = append(runs, link(marks)...)
	}
	return outlines(runs), nil
}

func outlines(runs []*run) (lines []picture.Quad) {
	for _, r := range join(runs) {
		if r.peak >= leastPeak { // only now, since a faint run may be the end of a clear one
			lines = append(lines, r.outline())
		}
	}
	return lines
}

// scanner is one goroutine's means of running a network.
type scanner struct {
	predictor   *bp.Predictor
	normaliser  Normaliser
	grey, input picture.Plane
}

// predict runs the network on s.grey, padded to a size.
func (s *scanner) predict(width, height int) bp.Tensor {
	s.input.Reset(width, height)
	s.normaliser.Apply(&s.input, &s.grey)
	return s.predictor.Predict(bp.Tensor{Count: 1, Height: height, Width: width, Channels: 1, Data: s.input.Pix})
}

// sight is what the network sees in a part of a level.
type sight struct {
	marks     []mark
	finePrint []hint
}

func (d *Detector) scan(l *level, part image.Rectangle) (seen sight) {
	s := d.scanners.Get().(*scanner)
	defer d.scanners.Put(s)
	shown := window(part, l.bounds)
	l.window(&s.grey, shown)
	outputs := s.predict(max(roundUp(shown.Dx(), inputStep), leastInput), max(roundUp(shown.Dy(), inputStep), leastInput))
	corner := shown.Min.Div(cellSize)
	for y := part.Min.Y / cellSize; y*cellSize < part.Max.Y; y++ {
		for x := part.Min.X / cellSize; x*cellSize < part.Max.X; x++ {
			output := outputs.Data[((y-corner.Y)*outputs.Width+x-corner.X)*outputs.Channels:]
			if output[textOutput] > leastText {
				seen.marks = append(seen.marks, markOf(output, image.Pt(x, y), l))
			}
			if logit := output[finePrintOutput]; logit > faintHint {
				seen.finePrint = append(seen.finePrint, hint{image.Pt(x, y), logit})
			}
		}
	}
	return seen
}
