package decode

import (
	"slices"
)

// Number is one number on a line.
type Number struct {
	Candidates  Candidates
	First, Last int // the columns of the likeliest text's first and last character
}

// Decoder finds the numbers in columns. It keeps its memory between lines, so give each goroutine its own.
type Decoder struct {
	search
	strongest, spelt []character
	pitches          []int
	text             []byte
}

const (
	// firmLetter is the probability from which a letter ends a number for certain.
	// A weaker one between digits is taken for a doubtful digit.
	firmLetter = 0.9
	// faintNumber is the probability below which digits that no column puts first are no number.
	faintNumber = 0.15
)

// Numbers returns the numbers on a line from left to right. Letters part them,
// and so do characters more than gap columns apart, unless all are as far apart.
func (d *Decoder) Numbers(columns Columns, gap int) []Number {
	d.findStrongest(columns)
	gap = max(gap, d.usualPitch()*3/2)
	var numbers []Number
	start, digits, letters := 0, false, false
	read := func(end int) {
		if !digits && letters {
			return
		}
		if number, ok := d.number(columns, start, end); ok && (digits || number.Candidates[0].Probability > faintNumber) {
			numbers = append(numbers, number)
		}
	}
	for i, c := range d.strongest {
		if i > 0 && c.column-d.strongest[i-1].column > gap {
			middle := (c.column + d.strongest[i-1].column) / 2
			read(middle)
			start, digits, letters = middle, false, false
		}
		if c.class == Letter && columns.at(c.column)[Letter] >= firmLetter {
			// The letter goes with both sides, whose marks depend on it.
			letters = true
			read(c.column + 1)
			start, digits = c.column, false
		}
		digits = digits || IsDigit(c.class)
	}
	read(columns.Len())
	return numbers
}

// Places returns the column of each digit that comes first in one and, with marks, of the other characters too.
func (d *Decoder) Places(columns Columns, marks bool) (places []int) {
	d.findStrongest(columns)
	for _, c := range d.strongest {
		if marks || IsDigit(c.class) {
			places = append(places, c.column)
		}
	}
	return places
}

// findStrongest lists the characters that come first in a column, each at its peak.
func (d *Decoder) findStrongest(columns Columns) {
	d.strongest = d.strongest[:0]
	previous := Blank
	for column := range columns.Len() {
		classes, best := columns.at(column), Blank
		for class, p := range classes {
			if p > classes[best] {
				best = class
			}
		}
		switch last := len(d.strongest) - 1; {
		case best == Blank || best == Space:
		case best != previous:
			d.strongest = append(d.strongest, character{best, column})
		case classes[best] > columns.at(d.strongest[last].column)[best]:
			d.strongest[last].column = column
		}
		previous = best
	}
}

// usualPitch returns the median step between characters, or 0 if they are too few to have one.
func (d *Decoder) usualPitch() int {
	if len(d.strongest) < 4 {
		return 0
	}
	d.pitches = d.pitches[:0]
	for i, c := range d.strongest[1:] {
		d.pitches = append(d.pitches, c.column-d.strongest[i].column)
	}
	slices.Sort(d.pitches)
	return d.pitches[(len(d.pitches)-1)/2]
}

// number gathers the texts of some columns that hold exactly one number.
func (d *Decoder) number(columns Columns, start, end int) (number Number, ok bool) {
	var best float64
	for _, h := range d.run(columns, start, end) {
		if h.probability() < negligible*best || !(h.probability() > 0) {
			break
		}
		d.spelt = d.spell(d.spelt[:0], h.prefix)
		characters := trim(d.spelt, columns)
		if len(characters) == 0 {
			continue
		}
		if best == 0 {
			best, number.First, number.Last = h.probability(), characters[0].column, characters[len(characters)-1].column
		}
		d.text = d.text[:0]
		for i, c := range characters {
			if i > 0 && columns.spaceBetween(characters[i-1], c) {
				d.text = append(d.text, ' ')
			}
			d.text = append(d.text, Alphabet[c.class])
		}
		number.Candidates.add(string(d.text), h.probability())
	}
	number.Candidates.favourUsualMarks()
	return number, best > 0
}

// trim returns the one number in a text, without the letters and punctuation
// around it, or nothing if the text has none or several.
func trim(text []character, columns Columns) []character {
	isDigit := func(c character) bool { return IsDigit(c.class) }
	isLetter := func(c character) bool { return c.class == Letter }
	first, last := slices.IndexFunc(text, isDigit), len(text)-1
	if first < 0 {
		return nil
	}
	for !isDigit(text[last]) {
		last--
	}
	if slices.ContainsFunc(text[first:last], isLetter) {
		return nil
	}
	// A mark opens the number in "-5", ".5" and "x -5", but not in "A-5", "No. 5" or "...5".
	opens := func(class int) bool {
		mark := first - 1
		switch {
		case mark < 0 || text[mark].class != class:
			return false
		case mark == 0:
			return class == Minus || !columns.spaceBetween(text[mark], text[first])
		case columns.spaceBetween(text[mark], text[first]):
			return false
		}
		before := text[mark-1]
		return before.class != Letter && before.class != class || columns.spaceBetween(before, text[mark])
	}
	if opens(Point) {
		first--
	}
	if opens(Minus) {
		first--
	}
	// Tills print the sign of an amount after it.
	if last+2 == len(text) && text[last+1].class == Minus && last-2 > first &&
		(text[last-2].class == Point || text[last-2].class == Comma) {
		last++
	}
	return text[first : last+1]
}

func (c Columns) spaceBetween(left, right character) bool {
	var space float32
	for column := left.column + 1; column < right.column; column++ {
		space += c.at(column)[Space]
	}
	return space > 0.5
}
