package synth

// drawBoxes draws digits in the boxes, combs or rings of a form, some of which may be empty.
func drawBoxes(l *layout) {
	var f face = l.plainPrint()
	if l.chance(0.55) {
		h := l.newHand()
		h.slant, h.joins, h.breadth = h.slant/2, 0, min(h.breadth, 1.1)
		f = h
	}
	l.cell = f.pitch() + l.between(0.2, 0.8)
	apart := l.sometimes(0.35, 0.08, 0.3)
	l.tracking = apart
	cells := max(min(int(1.3*l.room/(l.cell+apart)+0.5), int((l.area.right-2)/(l.cell+apart))), 1)
	empty := int(l.sometimes(0.3, 0, float32(cells)))
	at := lineStart
	at.x = float32(empty*l.IntN(2)) * (l.cell + apart)
	l.set(f, digitRun(l.dice, cells-empty), at)

	top, bottom := -l.between(0.12, 0.45), 1+l.between(0.1, 0.35)
	thickness, level, kind := l.logBetween(0.025, 0.11), l.between(0.4, 1.1), l.IntN(10)
	wallTop := l.between(0.4, 0.9)
	for i := range cells {
		cell := box{float32(i) * (l.cell + apart), top, float32(i)*(l.cell+apart) + l.cell, bottom}
		switch {
		case kind < 7:
			l.surround(cell.grown(-thickness/2, 0), thickness, level)
		case kind < 9:
			l.polyline([]point{{cell.left, wallTop}, {cell.left, bottom}, {cell.right, bottom}, {cell.right, wallTop}}, thickness/2, level)
		default:
			l.ring(cell.grown(0.04, 0.1), thickness/2, level)
		}
		l.extent = l.extent.union(cell.grown(0, -0.06))
	}
}
