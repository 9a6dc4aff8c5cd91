package locate

import (
	"cmp"
	"math"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// Line is a stretch of text that may hold a number.
type Line struct {
	// Quad fits the characters closely, and reads from left to right as far as its angle allows.
	// Words far from any digit are left out.
	Quad picture.Quad
	// Text is how much the line looks like text, and Digits how much its likeliest part
	// looks like a number. Both go from 0 to 1.
	Text, Digits float64
	// Upright is 1 if the line surely stands as Quad does, and -1 if it surely stands on its head.
	Upright float64
}

// Turned returns the line as read after so many quarter turns.
func (l Line) Turned(quarters int) Line {
	l.Quad = l.Quad.Turned(quarters)
	l.Upright *= [...]float64{1, 0, -1, 0}[quarters&3]
	return l
}

// Votes is the line's share of Layout.Heading, along its own heading.
func (l Line) Votes() float64 { return l.Upright * l.Text * l.Quad.Width() / l.Quad.Height() }

const (
	// leastPeak drops the runs that no cell believes in.
	leastPeak = 0.55
	// leastDigit is the probability from which a part of a line is worth reading.
	leastDigit = 0.3
	// leeway is how far beyond its digits a line is read, in digit heights, in case they go on.
	leeway = 2
)

// lines returns the parts of a run that look like numbers, or all of it if none does.
func (r *run) lines() []Line {
	slices.SortFunc(r.marks, func(a, b *mark) int { return cmp.Compare(r.along(a.at), r.along(b.at)) })
	var lines []Line
	digits := r.smoothDigits()
	for first := 0; first < len(digits); first++ {
		if digits[first] < leastDigit {
			continue
		}
		last := first
		for i := first; i < len(digits) && r.between(last, i) < 2*leeway; i++ {
			if digits[i] >= leastDigit {
				last = i
			}
		}
		from, to := first, last
		for from > 0 && r.between(from, first) < leeway {
			from--
		}
		for to < len(digits)-1 && r.between(last, to) < leeway {
			to++
		}
		line := fit(r.marks[from : to+1]).line()
		if line.Quad.Heading().Dot(r.heading) < 0 {
			line = line.Turned(2)
		}
		line.Digits = slices.Max(digits[first:last+1])
		lines, first = append(lines, line), last
	}
	if lines == nil {
		whole := r.line()
		whole.Digits = slices.Max(digits)
		return []Line{whole}
	}
	return lines
}

// between returns the way from one mark to another, in digit heights.
func (r *run) between(i, j int) float64 {
	return r.marks[j].at.Sub(r.marks[i].at).Dot(r.heading) / r.height
}

// smoothDigits gives each of the sorted marks the digit probability of the character around it.
func (r *run) smoothDigits() []float64 {
	digits := make([]float64, len(r.marks))
	first := 0
	for i := range digits {
		for r.between(first, i) > 0.6 {
			first++
		}
		var weight float64
		for j := first; j < len(digits) && r.between(i, j) <= 0.6; j++ {
			digits[i] += r.marks[j].digit * r.marks[j].weight()
			weight += r.marks[j].weight()
		}
		digits[i] /= weight
	}
	return digits
}

// line outlines a run. The outline tapers as the text does in perspective, and makes room for a bend.
func (r *run) line() (line Line) {
	spread := 2 * r.height * r.height * r.weight // keeps a short run from tapering
	var taper, bend float64
	for _, m := range r.marks {
		along := r.along(m.at)
		spread += m.weight() * along * along
		taper += m.weight() * along * (m.height - r.height)
		bend += m.weight() * r.across(m.at) * r.across(m.at)
		line.Text += m.weight() * m.text / r.weight
		line.Upright += m.weight() * m.heading.Dot(r.heading) / r.weight
	}
	bend = max(math.Sqrt(bend/r.weight)-0.06*r.height, 0)
	edge := func(along float64) (top, bottom picture.Point) {
		down := r.heading.Normal().Mul(max(r.height+along*taper/spread, r.height/2)/2 + bend)
		return r.at(along).Sub(down), r.at(along).Add(down)
	}
	line.Quad[0], line.Quad[3] = edge(r.from - endInset*r.height)
	line.Quad[1], line.Quad[2] = edge(r.to + endInset*r.height)
	return line
}
