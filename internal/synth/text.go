package synth

import (
	"fmt"
	"strings"
	"unicode"
)

// Each kind of text is made to a length of about n characters.

var numberKinds = []weighted[func(dice, int) string]{
	{46, digitRun}, {16, decimal}, {11, thousands}, {11, dateOrTime}, {8, spacedGroups}, {8, markedGroups},
}

func number(d dice, n int) string {
	if n < 2 || n == 2 && d.chance(0.9) {
		return digitRun(d, n)
	}
	if d.chance(0.06) {
		return "-" + pickWeighted(d, numberKinds)(d, n-1)
	}
	return pickWeighted(d, numberKinds)(d, n)
}

// digitRun has more repeats, ones, and zeros at either end than chance gives.
func digitRun(d dice, n int) string {
	digits := make([]byte, max(n, 1))
	repeats := d.sometimes(0.3, 0.1, 0.7)
	for i := range digits {
		digits[i] = "01234567891"[d.IntN(11)]
		if i > 0 && d.chance(repeats) {
			digits[i] = digits[i-1]
		}
	}
	if zeros := strings.Repeat("0", d.IntN(min(len(digits), 5))); d.chance(0.1) {
		copy(digits, zeros)
	} else if d.chance(0.12) {
		copy(digits[len(digits)-len(zeros):], zeros)
	}
	return string(digits)
}

func decimal(d dice, n int) string {
	digits := digitRun(d, n)
	cut := max(len(digits)-pick(d, []int{1, 1, 2, 2, 2, 3, 4}), 1)
	if d.chance(0.02) {
		cut = 0
	}
	return digits[:cut] + pick(d, []string{".", ".", ".", ","}) + digits[cut:]
}

func thousands(d dice, n int) string {
	marks := pick(d, []string{",.", ",.", ".,", ".,", " ,"})
	fraction := ""
	if n > 6 && d.chance(0.5) {
		fraction, n = marks[1:]+digitRun(d, 2), n-2
	}
	text := digitRun(d, n-n/7)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + marks[:1] + text[at:]
	}
	return text + fraction
}

func dateOrTime(d dice, n int) string {
	mark := pick(d, []string{".", ".", "/", "/", "-", " ", ". "})
	day, month, year := d.count(1, 31), d.count(1, 12), d.count(1970, 2049)
	var fields []string
	switch {
	case n < 4 || n > 11:
		return markedGroups(d, n)
	case d.chance(0.25):
		mark, fields = ":", strings.Fields(fmt.Sprintf("%02d %02d %02d", d.IntN(24), d.IntN(60), d.IntN(60)))
	case n < 8:
		fields = strings.Fields(fmt.Sprintf("%02d %02d %02d", day, month, year%100))
	case d.chance(0.5):
		fields = strings.Fields(fmt.Sprintf("%d %02d %02d", year, month, day))
	default:
		fields = strings.Fields(fmt.Sprintf("%02d %02d %d", day, month, year))
	}
	return strings.Join(fields[:min(n/2, 3)], mark)
}

func spacedGroups(d dice, n int) string { return groups(d, n, " ") }

func markedGroups(d dice, n int) string {
	return groups(d, n, pick(d, []string{"-", "-", "/", "/", ":", ".", " - ", ", "}))
}

func groups(d dice, n int, separator string) string {
	text := digitRun(d, d.count(1, min(max(n-2, 1), 5)))
	for len(text)+1 < n {
		text += separator + digitRun(d, min(d.count(1, 5), n-len(text)-1))
	}
	return text
}

var (
	prefixes = strings.Split("$ |-$|€|£|¥|#|#|+|(|*|:|No.|No |Nr. |LOT |Lot: |EXP |EXP:|BB |S/N |SN|ID |REF |Tel. |RM |Rs.|x|P|A|L|T|N-", "|")
	suffixes = strings.Split(" %|$|€| €|)|*|°|°C| kg|kg| mm| m|V|W| kWh|A|B|C|a|b|th|st|x|.|,|:|-|!|円|年|号", "|")
)

// mixed is a number beside letters or symbols.
func (s *Synthesiser) mixed(d dice, n int) string {
	switch kind := d.IntN(14); {
	case n > 6 && d.chance(0.4):
		return s.phrase(d, n)
	case kind > 12:
		return number(d, n-1) + "%"
	case kind > 9:
		return pick(d, []string{"$", "$", "$", "$", "€", "£", "#"}) + pick(d, []func(dice, int) string{number, decimal})(d, n-1)
	case kind < 3 || n < 3:
		if prefix := pick(d, prefixes); len(prefix) < n+2 {
			return prefix + number(d, n-len(prefix))
		}
		return s.mixed(d, n+1)
	case kind < 6:
		suffix := pick(d, suffixes)
		return number(d, n-len([]rune(suffix))) + suffix
	case kind < 7:
		return serial(d, n)
	case kind < 9:
		word := s.word(d, d.count(2, n-1))
		return word + pick(d, []string{" ", " ", ": "}) + number(d, n-len(word)-1)
	}
	word := s.word(d, d.count(2, n-1))
	return number(d, n-len(word)-1) + " " + word
}

// littleWords stand between numbers, and many of their letters look like digits.
var littleWords = strings.Fields("of to or on is so at by in and for x No. Qty Lot lb oz l g s OF TO OR ON IS NO BOX")

// phrase has numbers and words by turns.
func (s *Synthesiser) phrase(d dice, n int) string {
	var parts []string
	for isNumber := d.chance(0.65); n > 0; isNumber = !isNumber {
		part := number(d, d.count(1, min(n, 5)))
		if !isNumber {
			part = pick(d, []string{pick(d, littleWords), s.word(d, d.count(1, min(n, 6)))})
		}
		parts, n = append(parts, part), n-len(part)-1
	}
	return strings.Join(parts, " ")
}

// serial leaves out I and O, as real serial numbers do.
func serial(d dice, n int) string {
	text := []byte(digitRun(d, n))
	for range d.count(1, (n+1)/2) {
		text[d.IntN(n)] = pick(d, []byte("ABCDEFGHJKLMNPQRSTUVWXYZ"))
	}
	return string(text)
}

// words is text without digits.
func (s *Synthesiser) words(d dice, n int) string {
	if n > 6 && d.chance(0.4) || n > longestWord {
		first := d.count(2, min(n-3, longestWord))
		return s.word(d, first) + pick(d, []string{" ", " ", " ", ", ", ".", "-", " & ", "'"}) + s.words(d, n-first-1)
	}
	if d.chance(0.06) {
		return s.word(d, n) + pick(d, []string{".", ",", ":", "!", "?", "'s"})
	}
	return s.word(d, n)
}

const longestWord = 12

// word never consists only of letters that could as well be digits.
func (s *Synthesiser) word(d dice, n int) string {
	n = min(max(n, 1), longestWord)
	for {
		letters := make([]rune, n)
		for i := range letters {
			letters[i] = pick(d, []rune("abcdefghijklmnopqrstuvwxyzoisbgl"))
		}
		if known := s.dictionary[n]; len(known) > 0 && d.chance(0.75) {
			letters = []rune(pick(d, known))
		}
		word := string(letters)
		if form := d.IntN(10); form < 5 {
			word = strings.ToUpper(word)
		} else if form < 8 {
			word = string(unicode.ToUpper(letters[0])) + string(letters[1:])
		}
		if strings.Trim(word, "OoIlgq") != "" {
			return word
		}
	}
}

// anyText is a number, words or both, at the odds given for the last two.
func (s *Synthesiser) anyText(d dice, n int, wordOdds, mixedOdds float32) string {
	if n == 1 {
		wordOdds, mixedOdds = wordOdds/2, 0
	}
	switch kind := d.Float32(); {
	case kind < wordOdds:
		return s.words(d, n)
	case kind < wordOdds+mixedOdds:
		return s.mixed(d, n)
	}
	return number(d, n)
}
