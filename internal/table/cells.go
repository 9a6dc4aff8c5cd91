package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// split appends a line's cells to cells, and says whether its quotes all close.
// Unlike encoding/csv it allows spaces round a quoted cell and a quote inside
// a plain one while still noticing an unclosed quote.
func split(cells []string, line string, separator byte) (_ []string, closed bool) {
	for start := 0; start < len(line); {
		if line[start] == ' ' {
			start++
			continue
		}
		end := start
		if line[start] == '"' {
			if end = closingQuote(line, start); end < 0 {
				return cells, false
			}
		}
		for end < len(line) && line[end] != separator {
			end++
		}
		cell := line[start:end]
		if cell != "" && (!isDigit(cell[0]) || !isDigit(cell[len(cell)-1])) {
			cell = clean(cell)
		}
		cells, start = append(cells, cell), end+1
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells, true
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// closingQuote finds the partner of the quote at open, or returns -1.
func closingQuote(line string, open int) int {
	for i := open + 1; i < len(line); i++ {
		if line[i] == '"' {
			if !strings.HasPrefix(line[i:], `""`) {
				return i
			}
			i++
		}
	}
	return -1
}

// clean takes off a cell's spaces, its quotes and the apostrophe that Writer adds.
func clean(cell string) string {
	cell = strings.TrimSpace(cell)
	if len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		cell = strings.TrimSpace(strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`))
	}
	if rest, marked := strings.CutPrefix(cell, "'"); marked && startsLikeFormula(rest) {
		return rest
	}
	return cell
}

// likeliestSeparator prefers the separators that cells seldom hold: a table
// with semicolons may have a comma in every number, but not the other way round.
func likeliestSeparator(lines []string) byte {
	best, most := byte(','), 0
	for _, separator := range []byte("\t;,| ") {
		count := 0
		for _, line := range lines {
			if separates(line, separator) {
				count++
			}
		}
		if count > 0 && 2*count >= len(lines) {
			return separator
		}
		if count > most && separator != ' ' {
			best, most = separator, count
		}
	}
	return best
}

// separates reports whether a line has the separator after its first text and outside quotes.
func separates(line string, separator byte) bool {
	quoted := false
	for _, c := range []byte(strings.Trim(strings.TrimLeft(line, "\t"), " ")) {
		if c == separator && !quoted {
			return true
		}
		quoted = quoted != (c == '"')
	}
	return false
}

// typicalWidth is the upper quartile of the cells in a line, which neither titles nor one long row can move.
func typicalWidth(lines []string, separator byte) int {
	if len(lines) == 0 {
		return 0
	}
	var cells []string
	widths := make([]int, len(lines))
	for i, line := range lines {
		cells, _ = split(cells[:0], line, separator)
		widths[i] = len(cells)
	}
	slices.Sort(widths)
	return widths[len(widths)*3/4]
}

// isTitle reports whether a row opens with words and fills at most half of the table's width.
func isTitle(cells []string, width int) bool {
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
	first, _ := utf8.DecodeRuneInString(filled[0])
	worded := unicode.IsLetter(first) || first == '#' || strings.Contains(filled[0], " ")
	return worded && 2*len(filled) <= width
}
