package server

import (
	"cmp"
	"crypto/rand"
	"image/png"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/picture"
)

// Labelling describes a round of labelling.
type Labelling struct {
	Dir string
	// Pictures are the readings of the pictures to ask about, whose paths start with Dir.
	Pictures []job.Result
	// Line says that each is a crop, so that its numbers together are one label.
	Line bool
	// Labelled is how many other pictures have a label already.
	Labelled int
	Access   Access
}

// A question is a picture to label.
type question struct {
	// ID differs from run to run, so a page left open cannot label another folder.
	ID       string           `json:"id"`
	File     string           `json:"file"`
	Readings []numlens.Number `json:"readings"` // the likeliest first
	Answer   *string          `json:"answer,omitempty"`
}

type labeller struct {
	Labelling
	questions []*question
	byID      map[string]*question
	answering sync.Mutex // guards the labels file and the answers
}

// NewLabeller returns the handler of "numlens label".
func NewLabeller(labelling Labelling) (http.Handler, error) {
	l := &labeller{Labelling: labelling, questions: []*question{}, byID: map[string]*question{}}
	run := rand.Text()[:10]
	for i, result := range l.Pictures {
		file, err := filepath.Rel(l.Dir, result.File)
		if err != nil {
			return nil, err
		}
		q := &question{ID: run + strconv.Itoa(i), File: filepath.ToSlash(file), Readings: suggestions(result.Numbers, l.Line)}
		l.questions, l.byID[q.ID] = append(l.questions, q), q
	}
	slices.SortStableFunc(l.questions, func(a, b *question) int { return cmp.Compare(a.confidence(), b.confidence()) })

	s := newSite("label.html", l.Access)
	s.route("GET", "/v1/pictures", l.Access.private(l.list))
	s.route("GET", "/v1/pictures/{id}", l.Access.private(l.about(l.show)))
	s.route("PUT", "/v1/pictures/{id}/label", l.Access.private(l.about(l.save)))
	return s, nil
}

// suggestions orders a picture's numbers by how likely each is to be the one
// that it was taken for: it fits the pattern, and is large and clear.
func suggestions(numbers []numlens.Number, line bool) []numlens.Number {
	if line && len(numbers) > 1 {
		whole := numbers[0]
		for _, number := range numbers[1:] {
			whole.Text += " " + number.Text
			whole.Confidence = min(whole.Confidence, number.Confidence)
			whole.Box[1], whole.Box[2] = number.Box[1], number.Box[2]
		}
		return []numlens.Number{whole}
	}
	prominence := func(number numlens.Number) float64 {
		if !number.Accepted && number.Reason != numlens.ReasonUnsure {
			return number.Confidence - 1
		}
		quad := picture.Corners(number.Box)
		return quad.Width() * quad.Height() * number.Confidence
	}
	sorted := append([]numlens.Number{}, numbers...)
	slices.SortStableFunc(sorted, func(a, b numlens.Number) int { return cmp.Compare(prominence(b), prominence(a)) })
	return sorted
}

func (q *question) confidence() float64 {
	if len(q.Readings) == 0 {
		return 0
	}
	return q.Readings[0].Confidence
}

func (l *labeller) list(w http.ResponseWriter, _ *http.Request) error {
	l.answering.Lock()
	questions := make([]question, len(l.questions))
	for i, q := range l.questions {
		questions[i] = *q
	}
	l.answering.Unlock()
	writeJSON(w, http.StatusOK, map[string]any{"file": filepath.Join(l.Dir, labels.FileName), "labelled": l.Labelled, "questions": questions})
	return nil
}

func (l *labeller) about(answer func(http.ResponseWriter, *http.Request, *question) error) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		q, ok := l.byID[r.PathValue("id")]
		if !ok {
			return refusef(http.StatusNotFound, "this page is from an earlier run; reload it")
		}
		return answer(w, r, q)
	}
}

// show sends a JPEG as it is, and any other picture as the reader saw it: a browser
// knows no TIFF, and shows 12 bits stored in 16 as black.
func (l *labeller) show(w http.ResponseWriter, _ *http.Request, q *question) error {
	input := job.Load(filepath.Join(l.Dir, q.File))
	if input.Err != nil {
		return refusef(http.StatusNotFound, "%s: %v", q.File, input.Err)
	}
	if http.DetectContentType(input.Data) != "image/jpeg" {
		img, err := numlens.Decode(input.Data)
		if err != nil {
			return refusef(http.StatusUnprocessableEntity, "%s: %v", q.File, err)
		}
		_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, img)
		return nil
	}
	_, _ = w.Write(input.Data)
	return nil
}

// save answers with the label as it was stored, once it is on disk.
func (l *labeller) save(w http.ResponseWriter, r *http.Request, q *question) error {
	typed, err := io.ReadAll(io.LimitReader(r.Body, mostHeaderBytes))
	if err != nil {
		return refusal{err, http.StatusBadRequest}
	}
	text, err := labels.CleanText(string(typed))
	if err != nil {
		return refusal{err, http.StatusBadRequest}
	}
	l.answering.Lock()
	if err = labels.Save(l.Dir, q.File, text); err == nil {
		q.Answer = &text
	}
	l.answering.Unlock()
	if err == nil {
		writeJSON(w, http.StatusOK, text)
	}
	return err
}
