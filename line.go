package numlens

import (
	"image"
	"math"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/picture"
)

const (
	// maxLineLength is the most heights that a line may be long.
	maxLineLength = 4000
	// digitShare is the share of the network's input height that digits usually fill.
	digitShare = 0.75
	// numberGap is the step between characters, in digit heights, that parts two numbers.
	numberGap = 2.6
)

// readLine reads a crop of one line, whatever its margins.
func (r *Reader) readLine(img image.Image, crop picture.Quad) []reading {
	w := r.model.borrow()
	defer r.model.giveBack(w)
	q, ok := w.frame(img, crop)
	if !ok {
		return nil
	}
	return r.scrutinise(w, img, q, w.readSampled(q, view{}))
}

// effort is how much time a quad is worth.
type effort bool

const (
	glance   effort = false // one look
	scrutiny effort = true  // more looks if the first is unsure
)

// readQuad reads the line that fills a quad, from left to right.
func (r *Reader) readQuad(img image.Image, q picture.Quad, how effort) []reading {
	w := r.model.borrow()
	defer r.model.giveBack(w)
	first := w.look(img, q, view{})
	if how == glance {
		return first
	}
	return r.scrutinise(w, img, q, first)
}

// frame closes in on what a crop shows, and leaves that sampled in w.line. It reports false for a blank crop.
func (w *workspace) frame(img image.Image, q picture.Quad) (picture.Quad, bool) {
	const loose, sideMargin = 0.62, 0.4 // in heights
	for round := 0; ; round++ {
		w.sample(img, q, 1)
		left, top, right, bottom, ok := picture.Content(&w.line)
		margin, height := 0.0, 1.0
		if bottom-top < loose {
			margin = (bottom - top) * (1/digitShare - 1) / 2
			top, bottom = max(top-margin, 0), min(bottom+margin, 1)
			height = bottom - top
		} else {
			top, bottom = 0, 1
		}
		side := sideMargin * height * q.Height() / q.Width()
		left, right = max(left-side, 0), min(right+side, 1)
		const fewestPixels = 6
		if !ok || round == 4 || height*q.Height() < fewestPixels || height == 1 && 1-(right-left) < 2*side {
			return q, ok
		}
		q = q.Part(left, top, right, bottom)
	}
}

// sample fills w.line with a quad, stretched across by a factor.
func (w *workspace) sample(img image.Image, q picture.Quad, stretch float64) {
	w.line.Reset(int(math.Round(stretch*float64(lineWidth(q.Width()/q.Height())))), picture.LineHeight)
	picture.Sample(&w.line, img, q)
}

// lineWidth returns the pixels that the network gets for a line so many heights long.
func lineWidth(length float64) int {
	if !(length > 0.25) {
		length = 0.25
	}
	return int(math.Round(min(length, maxLineLength) * narrowing(length) * picture.LineHeight))
}

// narrowing is the share of its width at which a line is shown. Long lines read as well narrowed, and a fifth sooner.
func narrowing(length float64) float64 {
	const short, narrowest = 2, 0.72 // heights, and a share
	return min(max(short/length, narrowest), 1)
}

func (w *workspace) look(img image.Image, q picture.Quad, v view) []reading {
	q = v.reframe(q)
	w.sample(img, q, 1+v.stretch)
	return w.readSampled(q, v)
}

// readSampled reads w.line, which shows q.
func (w *workspace) readSampled(q picture.Quad, v view) []reading {
	picture.NormaliseLine(&w.line)
	if v.negate {
		for i, value := range w.line.Pix {
			w.line.Pix[i] = -value
		}
	}
	columnWidth := w.predictColumns()
	digitHeight := digitShare * float64(w.line.Width) * q.Height() / q.Width() / columnWidth // in columns
	numbers := w.decoder.Numbers(w.columns, int(numberGap*digitHeight))
	share := func(column float64) float64 { return min(max(column*columnWidth/float64(w.line.Width), 0), 1) }
	readings := make([]reading, len(numbers))
	for i, number := range numbers {
		half := 0.45 * digitHeight
		readings[i] = reading{
			candidates: number.Candidates,
			quad:       q.Part(share(float64(number.First)-half), 0, share(float64(number.Last)+half), 1),
		}
	}
	return readings
}

// predictColumns runs the network over w.line into w.columns, and returns the pixels that a column stands for.
// A long line goes through in overlapping windows, which keeps memory flat.
func (w *workspace) predictColumns() (columnWidth float64) {
	const window, overlap, multiple = 1024, 128, 8
	w.columns = w.columns[:0]
	for start := 0; start < w.line.Width; start += window {
		from, to := max(start-overlap, 0), min(start+window+overlap, w.line.Width)
		w.input.Reset((to-from+multiple-1)/multiple*multiple, picture.LineHeight)
		clear(w.input.Pix)
		w.input.Paste(&w.line, -from, 0)
		out := w.predict(bp.Shape{Height: w.input.Height, Width: w.input.Width, Channels: 1})
		columnWidth = float64(w.input.Width) / float64(out.Width)
		first := int(float64(start-from) / columnWidth)
		end := min(first+int(window/columnWidth), out.Width)
		w.columns = append(w.columns, out.Data[first*decode.Classes:end*decode.Classes]...)
	}
	return columnWidth
}
