package dataset

import (
	"slices"
	"strings"

	"github.com/numlens/numlens/internal/table"
)

// findHeader parts a table's first rows into its header, if any, and its data.
// like, if not nil, may know the headings.
func findHeader(rows []table.Row, like *Format) (header []string, data []table.Row) {
	if len(rows) == 0 {
		return nil, nil
	}
	body := rows[len(rows)/2:]
	for len(rows) > 1 && isPreamble(rows[0], rows[1], body) {
		rows = rows[1:]
	}
	if isHeader(rows[0], body) || like != nil && hasHeadings(rows[0], like.Columns) {
		return rows[0].Cells, rows[1:]
	}
	return nil, rows
}

// isPreamble reports whether a row is a title or a note, and not a sample cut short.
func isPreamble(row, next table.Row, body []table.Row) bool {
	if slices.ContainsFunc(body, func(other table.Row) bool { return other.Cell(0) != "" && other.Cell(0) == row.Cell(0) }) {
		return false
	}
	short := len(row.Cells) < typicalWidth(body) && isWord(row.Cells[0])
	return row.Title || short && (next.Title || isHeader(next, body) || isHeader(row, body))
}

// hasHeadings reports whether a row has the headings in order, which tells a header of numbers from a sample.
func hasHeadings(row table.Row, headings []string) bool {
	for _, cell := range row.Cells {
		if len(headings) > 0 && cell == headings[0] {
			if headings = headings[1:]; len(headings) == 0 {
				return true
			}
		}
	}
	return false
}

// isHeader reports whether a row has words above most of the body's numbers,
// counts them off, or heads the classes.
func isHeader(row table.Row, body []table.Row) bool {
	var words, numbers int
	counts, odd, first := true, false, float32(0) // odd: some cell is of another kind than those below it
	for column, cell := range row.Cells {
		if value, _, ok := parseNumber(cell); ok {
			if numbers == 0 {
				first = value
			}
			counts = counts && (first == 0 || first == 1) && value == first+float32(numbers)
			numbers, odd = numbers+1, odd || isTextColumn(body, column) || first == 0 && isDecimalColumn(body, column)
		} else if isWord(cell) && !isTextColumn(body, column) {
			words, odd = words+1, true
		} else if headsClasses(row, column, body) {
			return true
		}
	}
	return words > numbers || counts && (numbers >= 8 || numbers >= 3 && odd) ||
		numbers == 0 && len(body) == 1 && body[0].Number == row.Number
}

// headsClasses tells the heading "label" from a class of that name, which other rows have too.
func headsClasses(row table.Row, column int, body []table.Row) bool {
	cell := row.Cell(column)
	return (strings.EqualFold(cell, "class") || strings.EqualFold(cell, "label")) && len(row.Cells) == typicalWidth(body) &&
		!slices.ContainsFunc(body, func(other table.Row) bool { return other.Cell(column) == cell })
}

func isTextColumn(rows []table.Row, column int) bool {
	words := 0
	for _, row := range rows {
		if isWord(row.Cell(column)) {
			words++
		}
	}
	return 2*words > len(rows)
}

// isDecimalColumn reports whether a column has a decimal mark too often for a whole number to belong in it.
func isDecimalColumn(rows []table.Row, column int) bool {
	return len(rows) >= 10 && !slices.ContainsFunc(rows, func(row table.Row) bool {
		_, mark, ok := parseNumber(row.Cell(column))
		return !ok || mark == 0
	})
}

func typicalWidth(rows []table.Row) int {
	widths := make([]int, len(rows))
	for i, row := range rows {
		widths[i] = len(row.Cells)
	}
	slices.Sort(widths)
	return widths[len(widths)/2]
}
