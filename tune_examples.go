package numlens

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/picture"
	"github.com/numlens/numlens/internal/score"
)

// example is a labelled number, cut out of its picture so that memory does not depend on the pictures' size.
type example struct {
	labels.Label
	classes []int
	patch   *image.Gray
	quad    picture.Quad // the line in the patch, which may show some of its surroundings too
	cuts    []float64    // the shares of the line where each class begins and the last ends, if known
}

func (e *example) length() float64 { return e.quad.Width() / e.quad.Height() }

// load cuts an example from each labelled picture. It names all that cannot be opened.
func (t *tuner) load(ctx context.Context, dir string) (examples []*example, err error) {
	all, err := labels.Read(dir)
	if err := errors.Join(err, labels.CheckSingle(all)); err != nil {
		return nil, err
	}
	cut, failures := make([]*example, len(all)), make([]error, len(all))
	t.each(len(all), func(i int) {
		if all[i].Text == "" || ctx.Err() != nil {
			return
		}
		if cut[i], failures[i] = t.open(ctx, all[i]); failures[i] != nil {
			failures[i] = fmt.Errorf("%s: row %d: %s: %w", all[i].Source, all[i].Row, all[i].File, failures[i])
		}
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for i, label := range all {
		switch {
		case label.Text == "":
			t.result.Unlabelled = append(t.result.Unlabelled, label.File)
		case cut[i] == nil:
			t.result.NotFound = append(t.result.NotFound, label.File)
		default:
			examples = append(examples, cut[i])
		}
	}
	return examples, errors.Join(failures...)
}

// each does count pieces of work on all threads.
func (t *tuner) each(count int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(t.Threads)
	for i := range count {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = group.Wait() // none fails
}

// open returns nil if the label is not to be found in the picture.
func (t *tuner) open(ctx context.Context, label labels.Label) (*example, error) {
	data, err := os.ReadFile(label.Path)
	if err != nil {
		return nil, err
	}
	img, err := picture.Decode(data)
	if err != nil {
		return nil, err
	}
	place, err := t.find(ctx, img, score.Key(label.Text))
	classes := decode.Labels(strings.Join(strings.Fields(label.Text), " "))
	const densest, longest = 5, 300 // characters a height, and heights
	if length := place.quad.Width() / place.quad.Height(); err != nil || !(length < longest) || float64(len(classes)) > densest*length+1 {
		return nil, err
	}
	e := &example{Label: label, classes: classes}
	e.cut(img, place)
	t.findCuts(e)
	return e, nil
}

// place is where a label may stand in its picture.
type place struct {
	quad     picture.Quad // zero for nowhere
	crop     bool         // it is the whole picture, less blank margins
	read     string       // the digits read there
	distance int          // from those to the label's
}

// find returns the place that explains a label best.
func (t *tuner) find(ctx context.Context, img image.Image, key string) (place, error) {
	w := t.start.model.borrow()
	framed, _ := w.frame(img, picture.Rect(img.Bounds()))
	t.start.model.giveBack(w)
	// Even a poorly read picture is a crop if it is flatter or smaller than a camera's frame.
	size, digits := img.Bounds().Size(), score.Digits(key)
	cropShaped := size.X > 2*size.Y || size.Y <= 128
	crop := t.try(img, framed, digits)
	crop.crop = true
	if t.Line || crop.distance == 0 || cropShaped && 2*crop.distance <= len(digits) {
		return crop, nil
	}
	best, err := t.search(ctx, img, digits)
	switch near := (len(digits) + 1) / 3; {
	case best.distance <= near && best.distance < crop.distance:
		return best, err
	case cropShaped || crop.distance <= near:
		return crop, err
	}
	return place{}, err
}

// search returns the number in a whole picture that is nearest to some digits.
func (t *tuner) search(ctx context.Context, img image.Image, digits string) (place, error) {
	numbers, err := t.start.Read(ctx, img)
	best := place{distance: math.MaxInt}
	for _, number := range numbers {
		read := score.Digits(number.Text)
		if distance := score.Distance(digits, read); distance < best.distance {
			best = place{quad: picture.Corners(number.Box), read: read, distance: distance}
		}
	}
	// A box with too few or too many digits may end in the wrong place, on either side.
	found, missing := best, len(digits)-len(best.read)
	if found.read == "" || missing == 0 || max(missing, -missing) > len(digits)/2+1 {
		return best, err
	}
	pitch := 1 / float64(len(found.read))
	for left := min(missing, 0); left <= max(missing, 0); left++ {
		q := found.quad.Part(-float64(left)*pitch, 0, 1+float64(missing-left)*pitch, 1)
		if other := t.try(img, q, digits); other.distance < best.distance {
			best = other
		}
	}
	return best, err
}

func (t *tuner) try(img image.Image, q picture.Quad, digits string) place {
	p := place{quad: q}
	for _, n := range t.start.readQuad(img, q, glance) {
		p.read += score.Digits(n.text())
	}
	p.distance = score.Distance(digits, p.read)
	return p
}

// cut keeps a place's pixels, a little finer than the network sees them.
func (e *example) cut(img image.Image, p place) {
	const finest = 1.5 * picture.LineHeight
	outer, around := p.quad, picture.Point{}
	if !p.crop {
		// A box fits its digits closely. Training also shifts and widens it, so the surroundings are needed.
		side := p.quad.Height() / p.quad.Width()
		outer, around = p.quad.Part(-side/2, -0.25, 1+side/2, 1.25), picture.Point{X: 0.35 * side / (1 + side), Y: 0.25 / 1.5}
	}
	scale := min(finest/p.quad.Height(), 1)
	plane := picture.NewPlane(max(int(math.Round(scale*outer.Width())), 1), max(int(math.Round(scale*outer.Height())), 1))
	picture.Sample(plane, img, outer)
	e.patch, e.quad = plane.Image(), plane.Quad().Part(around.X, around.Y, 1-around.X, 1-around.Y)
}
