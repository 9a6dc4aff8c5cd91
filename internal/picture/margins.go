package picture

import "slices"

// Content returns the part of a plane that is left without its blank margins, as shares
// of its width and height. Smooth shading, ruled lines and streaks count as blank.
// It reports false if all is blank.
func Content(p *Plane) (left, top, right, bottom float64, ok bool) {
	// Shares of the strongest edge. The sides' is lower, since cutting there would lose a faint digit.
	const faintRow, faintColumn = 0.2, 0.07
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.line = sized(s.line, p.Width+2*p.Height)
	clear(s.line)
	columns, across, down := s.line[:p.Width], s.line[p.Width:][:p.Height], s.line[p.Width+p.Height:]
	for y := range p.Height {
		row, above, below := p.Row(y), p.Row(max(y-1, 0)), p.Row(min(y+1, p.Height-1))
		var upright, level float32
		for x := 1; x < len(row)-1; x++ {
			// Second differences ignore shading.
			edge := abs(2*row[x] - row[x-1] - row[x+1])
			if edge > columns[x] {
				columns[x] = edge
			}
			if edge > upright {
				upright = edge
			}
			if edge = abs(2*row[x] - above[x] - below[x]); edge > level {
				level = edge
			}
		}
		across[y], down[y] = upright, level
	}
	strongest := slices.Max(across)
	if strongest < 0.002 {
		return 0, 0, 1, 1, false
	}
	// A stroke's end has edges both ways. Upright strokes that span the plane have no end.
	for y := range down {
		if down[y] = min(down[y], across[y]); down[y] < faintRow*strongest/2 {
			down[y] = 0
		}
	}
	top, bottom = spanAbove(down, 0)
	if rowsTop, rowsBottom := spanAbove(across, faintRow*strongest); bottom-top < 0.15*(rowsBottom-rowsTop) {
		top, bottom = rowsTop, rowsBottom
	}
	left, right = spanAbove(columns, faintColumn*strongest)
	return left, top, right, bottom, true
}

// spanAbove returns the shares of the length between which values pass a threshold, or 0 and 1 if none does.
func spanAbove(values []float32, threshold float32) (from, to float64) {
	first := slices.IndexFunc(values, func(value float32) bool { return value > threshold })
	if first < 0 {
		return 0, 1
	}
	end := len(values)
	for values[end-1] <= threshold {
		end--
	}
	return float64(first) / float64(len(values)), float64(end) / float64(len(values))
}
