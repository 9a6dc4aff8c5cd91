package synth

// A face draws characters in one manner: a font, a hand, a display.
type face interface {
	// pitch is about the width that a digit takes.
	pitch() float32
	// draw returns the width that the character took, or 0 if the face lacks it.
	draw(c *canvas, r rune, at spot) float32
}

// spot is the place of a character.
type spot struct {
	point         // where a digit's top left would be
	size  float32 // 1 for the line's own digits
	cell  float32 // if not 0, the width to take and to be centred in
}

// place returns where a character of this natural width starts, and the width that it takes.
func (at spot) place(width float32) (left, taken float32) {
	if at.cell > 0 {
		return at.x + (at.cell-width)/2, at.cell
	}
	return at.x, width
}

// layout is a line in the making. Its text starts at the origin.
type layout struct {
	canvas
	dice
	*Synthesiser
	room       float32 // about how long the text should be
	tracking   float32 // added between characters
	cell       float32 // as in spot
	characters []Character
	extent     box // what a crop must show
	limit      box // a crop that went further would show more than scraps of other text
}

func (s *Synthesiser) newLayout(d dice, room, scale float32) *layout {
	area := box{-1.8, -1, 1.4*room + 3.2, 2}
	return &layout{canvas: newCanvas(area, scale), dice: d, Synthesiser: s, room: room, extent: nowhere, limit: everywhere}
}

// capacity is the number of a face's digits that fill the room.
func (l *layout) capacity(f face) int {
	pitch := f.pitch()
	if l.cell > 0 {
		pitch = l.cell
	}
	return max(int((l.room+l.tracking)/(pitch+l.tracking)+l.between(0.2, 0.8)), 1)
}

// set draws text that is to be read, as far as the canvas goes, and returns the spot after it.
func (l *layout) set(f face, text string, at spot) spot {
	at.cell = l.cell * at.size
	for _, r := range text {
		if at.x > l.area.right-2 {
			break
		}
		if r == ' ' {
			gap := l.wordGap(f)
			l.record(r, box{at.x, 0, at.x + gap, 1})
			at.x += gap
			continue
		}
		l.touched = nowhere
		if width := f.draw(&l.canvas, r, at); !l.touched.empty() {
			l.record(r, l.touched)
			l.extent = l.extent.union(l.touched)
			at.x += width + l.tracking*at.size
		}
	}
	return at
}

// wordGap is wide enough to stand out from the face's own gaps.
func (l *layout) wordGap(f face) float32 {
	return (max(f.pitch(), l.cell)+l.tracking)*l.between(0.5, 1.1) + l.sometimes(0.12, 0, min(2, l.room/3))
}

func (l *layout) record(r rune, b box) {
	l.characters = append(l.characters, Character{r, l.pixel(point{b.left, 0}).x, l.pixel(point{b.right, 0}).x})
}

// aside draws text that is not to be read.
func (l *layout) aside(f face, text string, at spot) {
	for _, r := range text {
		if r == ' ' {
			at.x += f.pitch() * at.size
		} else {
			at.x += f.draw(&l.canvas, r, at) + l.tracking*at.size
		}
	}
}

func (l *layout) text() string {
	runes := make([]rune, len(l.characters))
	for i, c := range l.characters {
		runes[i] = c.Rune
	}
	return string(runes)
}

var lineStart = spot{size: 1}
