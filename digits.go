package numlens

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/picture"
	"github.com/numlens/numlens/internal/segment"
)

// digitClassifier describes a network that classifies one digit at a time.
type digitClassifier struct {
	input   bp.Shape
	size    image.Point // of the picture that input holds
	classes []int       // the alphabet's class for each output
}

func newDigitClassifier(file *bp.Model) (digitClassifier, error) {
	d := digitClassifier{input: file.Net.Spec().Input}
	d.size = image.Pt(d.input.Width, d.input.Height)
	if text, flat := file.Metadata[picture.SizeKey]; flat {
		_, _ = fmt.Sscanf(text, "%dx%d", &d.size.Y, &d.size.X) // checked below
	}
	out, err := file.Net.Output(d.input)
	if err != nil || min(d.size.X, d.size.Y) < 1 || max(d.size.X, d.size.Y) > d.input.Size() || d.size.X*d.size.Y != d.input.Size() {
		return d, errors.New("the model's input is not a grey picture of a fixed size")
	}
	for i := range out.Size() {
		name := strconv.Itoa(i)
		if i < len(file.Classes) {
			name = file.Classes[i]
		}
		class := decode.Letter
		if labels := decode.Labels(name); len(labels) == 1 {
			class = labels[0]
		}
		d.classes = append(d.classes, class)
	}
	if !slices.ContainsFunc(d.classes, decode.IsDigit) {
		return d, errors.New("none of the model's classes is a digit; to classify with it, use numlens predict")
	}
	return d, nil
}

func (r *Reader) byDigits() bool { return r.model.preprocessing.ForDigits() }

// readCrop reads a crop of one line with either kind of model, whatever its margins.
func (r *Reader) readCrop(img image.Image, crop picture.Quad) []reading {
	if !r.byDigits() {
		return r.readLine(img, crop)
	}
	w := r.model.borrow()
	q, _ := w.frame(img, crop)
	r.model.giveBack(w)
	return r.readDigits(img, q)
}

// readDigits cuts the line that fills a quad into characters, and classifies each.
func (r *Reader) readDigits(img image.Image, q picture.Quad) (readings []reading) {
	const mostPixels, lineHeight = 2e6, 64
	w := r.model.borrow()
	defer r.model.giveBack(w)
	scale := min(lineHeight/q.Height(), math.Sqrt(mostPixels/q.Width()/q.Height()))
	grey := picture.NewPlane(int(math.Ceil(scale*q.Width())), int(math.Ceil(scale*q.Height())))
	picture.Sample(grey, img, q)

	page := segment.Cut(grey, grey.Height/3)
	for _, glyphs := range page.Numbers {
		// Laid out as a line network's columns, with a blank after each, the characters get the same search and rules.
		w.columns = append(w.columns[:0], make([]float32, 2*len(glyphs)*decode.Classes)...)
		for i, g := range glyphs {
			column := w.columns[2*i*decode.Classes:]
			column[decode.Classes+decode.Blank] = 1
			if g.IsDigit() {
				r.model.classify(w, column, page, grey, g)
			} else {
				column[decode.Labels(string(g.Mark))[0]] = 1
			}
		}
		for _, number := range w.decoder.Numbers(w.columns, len(w.columns)) {
			box := segment.Bounds(glyphs[number.First/2 : number.Last/2+1])
			across, down := 1/float64(grey.Width), 1/float64(grey.Height)
			readings = append(readings, reading{candidates: number.Candidates, quad: q.Part(
				float64(box.Min.X)*across, float64(box.Min.Y)*down, float64(box.Max.X)*across, float64(box.Max.Y)*down)})
		}
	}
	return readings
}

// classify puts the probabilities of a glyph's classes in a column.
func (m *model) classify(w *workspace, column []float32, page *segment.Page, grey *picture.Plane, g segment.Glyph) {
	w.input.Reset(m.digits.size.X, m.digits.size.Y)
	if m.preprocessing == picture.Plain {
		picture.Warp(&w.input, grey, picture.Rect(g.Bounds.Inset(-g.Bounds.Dy()/8)))
		m.addClasses(w, column, 1)
		return
	}
	page.Ink(&w.line, g)
	m.preprocessing.Apply(&w.input, &w.line)
	const certain, secondWeight = 0.97, 0.6
	if m.addClasses(w, column, 1); slices.Max(column[:decode.Classes]) > certain {
		return
	}
	// The doubt often comes from strokes that are bolder or finer than those in training.
	for class := range decode.Classes {
		column[class] *= 1 - secondWeight
	}
	picture.Restroke(&w.line)
	m.preprocessing.Apply(&w.input, &w.line)
	m.addClasses(w, column, secondWeight)
}

// addClasses adds the network's answer for w.input to a column. The outputs of a
// logsig layer need not add up to 1: too much is shared out, and too little is doubt.
func (m *model) addClasses(w *workspace, column []float32, weight float32) {
	outputs, total := w.predict(m.digits.input).Data, float32(0)
	for i := range m.digits.classes {
		total += max(outputs[i], 0)
	}
	for i, class := range m.digits.classes {
		column[class] += weight * max(outputs[i], 1e-9) / max(total, 1)
	}
}
