// Package score compares readings with labels. Evaluation and tuning both
// count with it, so that their figures mean the same.
package score

import (
	"strings"
	"unicode"
)

// Reading is one number that a reader found in a picture.
type Reading struct {
	Text       string
	Confidence float64
	Accepted   bool
	// Vetoed says that a pattern or a check refused it, so no threshold would accept it.
	Vetoed bool
}

// Outcome is how one label was read. Both of its texts are keys.
type Outcome struct {
	Label string
	Reading
}

// Right reports whether the reading is the label. A picture labelled as having
// no number is right if nothing in it was accepted.
func (o Outcome) Right() bool {
	return o.Text == o.Label || o.Label == "" && !o.Accepted
}

// DigitsRight is like Right but overlooks the marks.
func (o Outcome) DigitsRight() bool {
	return o.Right() || o.Label != "" && Digits(o.Text) == Digits(o.Label)
}

// Passed reports whether the right number was accepted.
func (o Outcome) Passed() bool { return o.Accepted && o.Right() }

// Misread reports whether a wrong number was accepted.
func (o Outcome) Misread() bool { return o.Accepted && !o.Right() }

// Judge compares a label with the numbers read in its picture, given in reading
// order. In a crop (line), all of them together are the reading. A whole picture
// may show other numbers too, so there it is those nearest to the label.
func Judge(label string, numbers []Reading, line bool) Outcome {
	key := Key(label)
	switch {
	case key == "":
		return Outcome{key, surest(numbers)}
	case line || len(numbers) == 1:
		return Outcome{key, Join(numbers)}
	}
	return Outcome{key, nearest(key, len(strings.Fields(spaced(label))), numbers)}
}

// Join makes one reading of several, which is only as sure as the least sure.
func Join(numbers []Reading) Reading {
	if len(numbers) == 0 {
		return Reading{}
	}
	joined := Reading{Confidence: 1, Accepted: true}
	for _, number := range numbers {
		joined.Text += strings.ReplaceAll(number.Text, " ", "")
		joined.Confidence = min(joined.Confidence, number.Confidence)
		joined.Accepted = joined.Accepted && number.Accepted
		joined.Vetoed = joined.Vetoed || number.Vetoed
	}
	return joined
}

// surest returns the number that would be accepted first.
func surest(numbers []Reading) Reading {
	var best Reading
	for _, number := range numbers {
		if !number.Vetoed && number.Confidence >= best.Confidence {
			best = Join([]Reading{number})
		}
	}
	return best
}

// nearest returns the run of at most parts numbers that is most like the key,
// or no reading if each differs from it in more than half of its characters.
func nearest(key string, parts int, numbers []Reading) Reading {
	best, least := Reading{}, len(key)/2
	for start := range numbers {
		for end := start + 1; end <= min(start+parts, len(numbers)); end++ {
			run := Join(numbers[start:end])
			distance := Distance(key, run.Text)
			if distance < least || distance == least && run.Confidence >= best.Confidence {
				best, least = run, distance
			}
		}
	}
	return best
}

// Key returns what a faultless reader would give for a label: its digits and
// their marks, without letters and spaces. "No. 0047.5 m" gives "0047.5".
func Key(label string) string { return strings.ReplaceAll(spaced(label), " ", "") }

// spaced is like Key but leaves spaces where numbers may part.
func spaced(label string) string {
	characters := []rune(" " + strings.ReplaceAll(label, "−", "-") + " ")
	var key strings.Builder
	for start := 1; start < len(characters); start++ {
		end := start
		for end < len(characters) && strings.ContainsRune("0123456789.,-/: ", characters[end]) {
			end++
		}
		key.WriteString(trimMarks(string(characters[start:end]), unicode.IsLetter(characters[start-1])) + " ")
		start = end
	}
	return key.String()
}

// trimMarks drops the punctuation around a number, but not its sign or leading point.
func trimMarks(number string, afterLetter bool) string {
	if afterLetter {
		number = strings.TrimLeft(number, ".,-/:")
	}
	return strings.TrimRight(strings.TrimLeft(number, "/: "), ".,-/: ")
}

// Digits returns a text without all else.
func Digits(text string) string {
	return strings.Map(func(character rune) rune {
		if character < '0' || character > '9' {
			return -1
		}
		return character
	}, text)
}
