package synth

import "github.com/numlens/numlens/internal/picture"

// textKind is a kind of line in scenes.
type textKind struct {
	draw    func(*layout)
	room    [2]float32 // the shortest and longest line, in digit heights
	margin  float32    // of the drawing that is kept around the characters
	stretch float32    // the most by which a line is widened
	alone   bool       // never one of several lines
	tabular bool       // stands in a column of its own kind
}

// textKinds starts with those that paragraphs are made of.
var textKinds = []weighted[*textKind]{
	{16, &textKind{draw: drawProse, room: [2]float32{2, 24}, margin: 0.1, stretch: 1.2}},
	{12, &textKind{draw: drawForeignProse, room: [2]float32{2, 24}, margin: 0.1, stretch: 1.1}},
	{12, &textKind{draw: drawCaption, room: [2]float32{3, 18}, margin: 0.1, stretch: 1.2}},
	{15, &textKind{draw: drawPrintedNumber, room: [2]float32{0.5, 12}, margin: 0.15, stretch: 1.4}},
	{14, &textKind{draw: drawNote, room: [2]float32{0.8, 14}, margin: 0.15, stretch: 1.2}},
	{10, &textKind{draw: drawDots, room: [2]float32{3, 14}, margin: 0.15, stretch: 1.3}},
	{6, &textKind{draw: drawDisplay, room: [2]float32{1, 7}, margin: 0.15, stretch: 1.4}},
	{9, &textKind{draw: drawSilkScreen, room: [2]float32{2, 6}, margin: 0.12, stretch: 1.2}},
	{22, &textKind{draw: drawWheels, room: [2]float32{3, 6}, margin: 0.3, stretch: 1.35, alone: true}},
	{2, unitKind},
	{7, &textKind{draw: drawTableCell, room: [2]float32{0.5, 4}, margin: 0.1, stretch: 1.2, tabular: true}},
	{1.5, &textKind{draw: drawBoxes, room: [2]float32{3, 10}, margin: 0.2, stretch: 1.1}},
	{9, &textKind{draw: drawProductCode, room: [2]float32{6, 13}, margin: 0.1, stretch: 1.3, alone: true}},
}

// unitKind also stands beside other lines.
var unitKind = &textKind{draw: drawUnit, room: [2]float32{1, 3}, margin: 0.1, stretch: 1.2}

func (s *Synthesiser) textSticker(d dice, kind *textKind) *sticker {
	const digitHeight = 24
	for {
		l := s.newLayout(d, d.between(kind.room[0], kind.room[1])*d.between(0.7, 1), digitHeight)
		if kind.draw(l); l.extent.empty() || len(l.characters) == 0 {
			continue
		}
		st := newSticker(&l.canvas, l.extent.grown(kind.margin, kind.margin), func(ink *picture.Plane) {
			if d.chance(0.2) {
				wear(d, ink)
			}
			if d.chance(0.1) {
				relief(d, ink)
			}
		})
		st.phrases = phrasesOf(l.characters, l.scale, l.area.left)
		return st
	}
}

// bodyFace is print as it is mostly met with.
func (l *layout) bodyFace() face {
	l.tracking = l.between(-0.04, 0.08) + l.sometimes(0.12, 0, 0.4)
	if l.chance(0.4) {
		return l.plainPrint()
	}
	return l.printFace(pickWeighted(l.dice, printKinds))
}

// setWords draws words with a printer's spaces, for as long as there is room.
func (l *layout) setWords(f face, next func() string) {
	gap := f.pitch() * l.between(0.35, 1)
	for at := lineStart; at.x < l.room; at.x += gap {
		at = l.set(f, next(), at)
	}
}

func drawProse(l *layout) {
	l.setWords(l.bodyFace(), func() string { return l.words(l.dice, l.count(2, 10)) })
}

func drawUnit(l *layout) { l.set(l.bodyFace(), l.word(l.dice, l.count(1, 3)), lineStart) }

// script is every step-th letter of a range, and the kind of font to look for them in.
type script struct {
	first, last, step rune
	kind              fontKind
}

var scripts = []weighted[script]{
	{5, script{'가', '힣', 8, koreanFont}}, {3, script{'价', '龍', 9, fallbackFont}}, {1, script{'あ', 'ン', 1, fallbackFont}},
	{1.5, script{'а', 'я', 1, plainFont}}, {0.5, script{'α', 'ω', 1, plainFont}}, {0.5, script{'א', 'ת', 1, plainFont}}, {0.7, script{'ﺑ', 'ﻴ', 1, plainFont}},
}

// drawForeignProse draws words of another script, and now and then a number among them.
func drawForeignProse(l *layout) {
	s := pickWeighted(l.dice, scripts)
	f := l.printFace(s.kind)
	for tries := 0; f.font.glyph(s.first) == nil && tries < 50; tries++ {
		f = l.printFace(s.kind)
	}
	l.tracking = l.between(-0.04, 0.06)
	l.setWords(f, func() string {
		if l.chance(0.08) {
			return number(l.dice, l.count(1, 8))
		}
		word := make([]rune, l.count(2, 7))
		for i := range word {
			word[i] = s.first + s.step*l.Int32N((s.last-s.first)/s.step)
		}
		return string(word)
	})
}

// drawCaption draws words and numbers in one face, so that only their shapes tell them apart.
func drawCaption(l *layout) {
	l.setWords(l.bodyFace(), func() string { return l.anyText(l.dice, l.count(1, 9), 0.45, 0.2) })
}

func drawPrintedNumber(l *layout) {
	f := l.bodyFace()
	l.tracking += l.sometimes(0.15, 0, 1)
	l.set(f, l.anyText(l.dice, l.capacity(f), 0, 0.2), lineStart)
}

func drawTableCell(l *layout) {
	f := l.bodyFace()
	if l.chance(0.2) {
		f = l.newHand()
	}
	l.set(f, number(l.dice, l.capacity(f)), lineStart)
}

// drawNote draws handwriting, often with its digits far apart.
func drawNote(l *layout) {
	h := l.newHand()
	l.tracking = l.between(-0.1, 0.25) + l.sometimes(0.45, 0, 1.8)
	l.set(h, l.anyText(l.dice, l.capacity(h), 0.08, 0.05), lineStart)
}

// drawProductCode draws a whole barcode above its digits.
func drawProductCode(l *layout) {
	l.area.left, l.area.top = -3, -l.logBetween(1.5, 7)
	l.area.right += 2
	l.canvas = newCanvas(l.area, l.scale)
	f, size, gap := l.plainPrint(), l.between(0.65, 1), l.between(0.4, 1.7)
	outerDigit := func(x float32) {
		l.set(f, digitRun(l.dice, 1), spot{point: point{x, (1 - size) * l.Float32()}, size: size})
	}
	if l.chance(0.45) {
		outerDigit(-gap - 0.7)
	}
	drawBarcode(l)
	if l.chance(0.45) {
		outerDigit(l.extent.right + 0.4 + gap)
	}
	l.extent = l.extent.union(box{0, l.area.top, l.extent.right + 0.7, 1})
}
