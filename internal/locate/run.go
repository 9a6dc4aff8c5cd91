package locate

import (
	"cmp"
	"math"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// widestGap is the widest gap within a number, in digit heights.
const widestGap = 2.4

// run is marks along one line, and the line that fits them.
type run struct {
	marks           []*mark
	weight, peak    float64 // the sum and the greatest of the marks' probabilities
	centre, heading picture.Point
	height          float64
	from, to        float64 // the outermost marks, along the heading from the centre
	joinedTo        *run
}

// fit finds the line through some marks. Where they are too few to show
// its angle by their places, the angles that they give count instead.
func fit(marks []*mark) *run {
	r := &run{marks: marks}
	var axis picture.Point
	for _, m := range marks {
		r.weight += m.weight()
		r.peak = max(r.peak, m.text)
		r.centre = r.centre.Add(m.at.Mul(m.weight()))
		r.height += m.height * m.weight()
		axis = axis.Add(m.axis.Mul(m.weight()))
	}
	r.centre, r.height = r.centre.Mul(1/r.weight), r.height/r.weight
	axis = axis.Mul(0.3 * r.height * r.height)
	for _, m := range marks {
		axis = axis.Add(doubled(m.at.Sub(r.centre)).Mul(m.weight()))
	}
	r.heading = halved(axis)
	for _, m := range marks {
		r.from, r.to = min(r.from, r.along(m.at)), max(r.to, r.along(m.at))
	}
	return r
}

func (m *mark) weight() float64 { return m.text * m.text }

func (r *run) along(p picture.Point) float64  { return p.Sub(r.centre).Dot(r.heading) }
func (r *run) across(p picture.Point) float64 { return p.Sub(r.centre).Dot(r.heading.Normal()) }
func (r *run) at(along float64) picture.Point { return r.centre.Add(r.heading.Mul(along)) }
func (r *run) length() float64                { return r.to - r.from }

// gapTo returns the gap between two runs in digit heights, negative if they overlap,
// and whether they are near enough in size, line and place to be one.
func (r *run) gapTo(other *run) (gap float64, joins bool) {
	if other.length() > r.length() {
		r, other = other, r
	}
	height := (r.height*r.weight + other.height*other.weight) / (r.weight + other.weight)
	near, far := other.at(other.from), other.at(other.to)
	if math.Abs(r.along(far)) < math.Abs(r.along(near)) {
		near, far = far, near
	}
	gap = (max(r.from-max(r.along(near), r.along(far)), min(r.along(near), r.along(far))-r.to))/height - 2*endInset
	// A lone character's angle is a poor guess.
	leastCosine := 0.75 + 0.2*ramp(other.length()/height, 0.5, 3)
	return gap, gap < widestGap &&
		max(r.height, other.height) < 1.55*min(r.height, other.height) &&
		math.Abs(r.heading.Dot(other.heading)) > leastCosine &&
		math.Abs(r.across(near))/height < 0.4+0.12*max(gap, 0)
}

// join merges the runs that are parts of one line, or one line as two levels see it. The nearest go first.
func join(runs []*run) []*run {
	type pair struct {
		a, b *run
		gap  float64
	}
	var pairs []pair
	overlaps(runs, (*run).surroundings, func(a, b *run) {
		if gap, _ := a.gapTo(b); gap < widestGap+1 {
			pairs = append(pairs, pair{a, b, gap})
		}
	})
	slices.SortStableFunc(pairs, func(p, q pair) int { return cmp.Compare(p.gap, q.gap) })
	for range 2 { // a longer run has a surer angle, so a pair that failed may now pass
		for _, p := range pairs {
			a, b := p.a.whole(), p.b.whole()
			if _, joins := a.gapTo(b); a != b && joins {
				*a, b.joinedTo = *fit(append(a.marks, b.marks...)), a
			}
		}
	}
	return slices.DeleteFunc(runs, func(r *run) bool { return r.joinedTo != nil })
}

func (r *run) whole() *run {
	for r.joinedTo != nil {
		r = r.joinedTo
	}
	return r
}

// surroundings is an area that overlaps that of any run which r may join.
func (r *run) surroundings() picture.Quad {
	reach := (widestGap/2 + 0.5) * r.height
	start, end, down := r.at(r.from-reach), r.at(r.to+reach), r.heading.Normal().Mul(r.height/2)
	return picture.Quad{start.Sub(down), end.Sub(down), end.Add(down), start.Add(down)}
}

// outline returns a run's place. It tapers as the text does in perspective, and makes room for a bend.
func (r *run) outline() (q picture.Quad) {
	spread := 2 * r.height * r.height * r.weight // keeps a short run from tapering
	var taper, bend float64
	for _, m := range r.marks {
		along := r.along(m.at)
		spread += m.weight() * along * along
		taper += m.weight() * along * (m.height - r.height)
		bend += m.weight() * r.across(m.at) * r.across(m.at)
	}
	bend = max(math.Sqrt(bend/r.weight)-0.06*r.height, 0)
	edge := func(along float64) (top, bottom picture.Point) {
		down := r.heading.Normal().Mul(max(r.height+along*taper/spread, r.height/2)/2 + bend)
		return r.at(along).Sub(down), r.at(along).Add(down)
	}
	q[0], q[3] = edge(r.from - endInset*r.height)
	q[1], q[2] = edge(r.to + endInset*r.height)
	return q
}
