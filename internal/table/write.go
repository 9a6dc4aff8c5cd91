package table

import (
	"encoding/csv"
	"io"
	"strings"
)

// A Writer writes rows that a spreadsheet shows and never runs: a cell that
// would be taken for a formula gets an apostrophe, which Reader takes off again.
type Writer struct {
	rows *csv.Writer
	safe []string
}

// NewWriter returns a buffered Writer; separator is usually ',' or '\t'.
func NewWriter(destination io.Writer, separator rune) *Writer {
	rows := csv.NewWriter(destination)
	rows.Comma = separator
	return &Writer{rows: rows}
}

// Write adds a row. Flush reports any failure.
func (w *Writer) Write(cells ...string) {
	w.safe = w.safe[:0]
	for _, cell := range cells {
		if startsLikeFormula(cell) && !isSignedNumber(cell) {
			cell = "'" + cell
		}
		w.safe = append(w.safe, cell)
	}
	_ = w.rows.Write(w.safe)
}

// Flush writes out what is buffered and returns the first error so far.
func (w *Writer) Flush() error {
	w.rows.Flush()
	return w.rows.Error()
}

// startsLikeFormula looks past apostrophes, so that marking a cell can always be undone.
func startsLikeFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "' \t\r\n")
	return cell != "" && strings.IndexByte("=+-@", cell[0]) >= 0
}

func isSignedNumber(cell string) bool {
	return (cell[0] == '-' || cell[0] == '+') && strings.Trim(cell[1:], "0123456789.,") == ""
}
