package routes

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/numlens/numlens/internal/table"
)

// columns say where a row has its parts.
type columns struct {
	match, bin int
	to         int // the upper end of a range, or -1
	width      int // a row with more cells has been split in the wrong place
}

// findColumns returns the layout and the rows below any title and header.
func findColumns(rows []table.Row) (columns, []table.Row, error) {
	c := columns{match: 0, bin: 1, to: -1, width: 2}
	for i, row := range rows {
		if hasMatch(row) {
			break // a header is above every route
		}
		bin := findHeading(row, "bin", "bins", "destination", "lane", "chute")
		match := findHeading(row, "number", "numbers", "match", "range", "pattern", "from", "min")
		if len(row.Cells) > 1 && (bin >= 0 || match >= 0) {
			c.width, c.to = len(row.Cells), findHeading(row, "to", "max")
			c.match, c.bin = orFirstBut(match, bin, c.to), orFirstBut(bin, match, c.to)
			if c.ignoresAny(row) && (bin < 0 || match < 0 || c.to < 0 && findHeading(row, "from", "min") == match) {
				return c, nil, fmt.Errorf(`row %d: it is unclear which columns to use; head them "number", or "from" and "to", and "bin"`, row.Number)
			}
			return c, rows[i+1:], nil
		}
	}
	if first := slices.IndexFunc(rows, looksLikeRoute); first >= 0 {
		return c, rows[first:], nil
	}
	return c, nil, nil
}

// ignoresAny reports whether the header names a column that has no part.
func (c columns) ignoresAny(header table.Row) bool {
	for column, heading := range header.Cells {
		if heading != "" && column != c.match && column != c.to && column != c.bin {
			return true
		}
	}
	return false
}

func hasMatch(row table.Row) bool { return (&route{text: row.Cell(0)}).parseMatch() == nil }

// looksLikeRoute tells a route, even a mistyped one, from a title or a header.
func looksLikeRoute(row table.Row) bool {
	first := []rune(row.Cell(0))
	if len(first) == 0 {
		return !row.Title && strings.ContainsFunc(strings.Join(row.Cells, ""), unicode.IsDigit)
	}
	if row.Title {
		return hasMatch(row)
	}
	return !unicode.IsLetter(first[0]) || slices.ContainsFunc(first, unicode.IsDigit) || isDigits(row.Cell(1))
}

func findHeading(row table.Row, names ...string) int {
	return slices.IndexFunc(row.Cells, func(cell string) bool { return slices.Contains(names, strings.ToLower(cell)) })
}

// orFirstBut returns column if it was found, or else the first that is not taken.
func orFirstBut(column int, taken ...int) int {
	if column < 0 {
		for column = 0; slices.Contains(taken, column); {
			column++
		}
	}
	return column
}

func (c columns) route(row table.Row) (*route, error) {
	r := &route{row: row.Number, text: row.Cell(c.match), bin: row.Cell(c.bin)}
	if c.to >= 0 && row.Cell(c.to) != "" {
		r.text += ".." + row.Cell(c.to)
	}
	switch {
	case len(row.Cells) > c.width:
		return nil, fmt.Errorf("it has %d cells, not %d; put quotes round a cell with a comma in it, or name every column in a header", len(row.Cells), c.width)
	case r.bin == "":
		return nil, errors.New("it has no bin")
	}
	return r, r.parseMatch()
}
