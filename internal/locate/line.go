package locate

import "github.com/numlens/numlens/internal/picture"

// Line is a stretch of text that seems to hold a number.
type Line struct {
	// Quad fits the digits closely, and takes in a little of any text that they adjoin.
	Quad picture.Quad
	// Digits is the part of Quad that seems to be the number.
	Digits picture.Quad
	// Upright is 1 if the line surely stands as Quad does, and -1 if it surely stands on its head.
	Upright float64

	vote  picture.Point // what its digits add to Layout.Heading
	marks []*mark       // each with the probability of a number in place of that of text
}

// Turned returns the line the other way up.
func (l Line) Turned() Line {
	l.Quad, l.Digits, l.Upright = l.Quad.Turned(2), l.Digits.Turned(2), -l.Upright
	return l
}

// Promise is how much the line looks like a number, from 0 to 1.
func (l Line) Promise() float64 { return l.PromiseOf(l.Digits) }

// PromiseOf is how much a part of the line looks like a number.
func (l Line) PromiseOf(part picture.Quad) float64 {
	var sum, squares float64
	for _, m := range l.marks {
		if along := m.at.Sub(part.At(0, 0.5)).Dot(part.Heading()); along >= 0 && along <= part.Width() {
			sum, squares = sum+m.text, squares+m.text*m.text
		}
	}
	return squares / max(sum, 1e-9)
}

// worth ranks rival accounts of one place.
func (l Line) worth() float64 {
	promise := l.Promise()
	return promise * promise * promise * l.Digits.Width() / l.Digits.Height()
}

// withoutBlocks drops the lines that are made of smaller ones: from afar, the rows of a table look like large digits.
func withoutBlocks(lines []Line) (kept []Line) {
	const fewest, plain = 2, 0.65
	parts, all := map[*Line]int{}, make([]*Line, len(lines))
	for i := range lines {
		all[i] = &lines[i]
	}
	overlaps(all, func(l *Line) picture.Quad { return l.Digits }, func(block, part *Line) {
		if block.Digits.Height() < part.Digits.Height() {
			block, part = part, block
		}
		if block.Digits.Height() > 2*part.Digits.Height() && LiesOn(part.Digits, block.Digits) && part.Promise() > max(block.Promise()-0.15, plain) {
			parts[block]++
		}
	})
	for _, line := range all {
		if parts[line] < fewest {
			kept = append(kept, *line)
		}
	}
	return kept
}
