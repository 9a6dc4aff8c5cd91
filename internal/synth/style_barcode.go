package synth

// drawBarcode draws the digits under a barcode, with the guard bars that reach down between their groups.
func drawBarcode(l *layout) {
	f := l.plainPrint()
	l.tracking = l.between(0, 0.3)
	n := max(l.capacity(f)-1, 3)
	barsEnd, guardsEnd, module := -l.between(0, 0.25), l.between(0.3, 1.05), (f.pitch()+l.tracking)/7
	guarded, at := l.chance(0.8), lineStart
	guard := func() {
		gap := l.between(4, 7) * module
		if len(l.characters) > 0 {
			l.record(' ', box{at.x, 0, at.x + gap, 1})
		}
		middle := at.x + (gap-l.tracking)/2
		for _, x := range []float32{middle - 1.5*module, middle + 0.5*module} {
			l.fill(box{x, l.area.top, x + module, guardsEnd}, 1)
		}
		at.x += gap
	}
	outerDigit := func() {
		at.size = 1 - l.sometimes(0.45, 0, 0.4)
		at.y = (1-at.size)*l.between(0, 1) - l.sometimes(0.2, 0, 0.3)
		at = l.set(f, digitRun(l.dice, 1), at)
		at.size, at.y = 1, 0
	}
	if guarded && l.chance(0.75) {
		outerDigit()
		at.x += l.sometimes(0.5, 0, 1.3)
		n--
	}
	barsFrom := at.x
	for _, digits := range []int{n / 2, n - n/2} {
		if guarded {
			guard()
		}
		at = l.set(f, digitRun(l.dice, digits), at)
	}
	l.drawBars(box{barsFrom, l.area.top, at.x, barsEnd}, module)
	l.extent.top = min(l.extent.top, -0.15) // guard bars cut to the digits' height would be ones
	if guarded {
		guard()
		if l.chance(0.25) {
			outerDigit()
		}
	}
}

// drawBars fills a box with bars and gaps of one to four modules.
func (l *layout) drawBars(b box, module float32) {
	widths := []float32{1, 1, 1, 2, 2, 3, 4}
	for x := b.left; x < b.right; x += module * pick(l.dice, widths) {
		end := min(x+module*pick(l.dice, widths), b.right)
		l.fill(box{x, b.top, end, b.bottom}, 1)
		x = end
	}
}
