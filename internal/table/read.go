// Package table reads delimited text as people and spreadsheets save it, and
// writes it so that a spreadsheet runs none of it.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxRowBytes = 16 << 20
	sampleRows  = 50 // how many lines show the separator and the width
)

// A Row is a row of a table that has something in it.
type Row struct {
	// Number is the line of the file on which the row starts, from 1.
	Number int
	// Cells are unquoted and trimmed, without empty cells at the row's end.
	// There is at least one.
	Cells []string
	// Title marks a short row of text above the table proper. Skip it, unless
	// it makes sense as a row whose last cells are empty.
	Title bool
}

// Cell returns the cell in a column, counted from 0, or "" past the row's end.
func (r Row) Cell(column int) string {
	if column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// A Reader reads a table in UTF-8, or in UTF-16 with a byte order mark.
type Reader struct {
	// Separator is a tab, ';', ',', '|', or ' ' for any run of spaces.
	Separator byte

	lines *bufio.Scanner
	ahead []string // lines already read to find the layout
	line  int      // the number of the last line taken
	width int      // how many cells a typical row has
}

// NewReader looks at the first lines of a table to find how it is laid out.
func NewReader(source io.Reader) *Reader {
	r := &Reader{lines: bufio.NewScanner(fullReads{transform.NewReader(source, unicode.BOMOverride(transform.Nop))})}
	r.lines.Buffer(make([]byte, 64<<10), maxRowBytes)
	r.lines.Split(splitLines)
	var sample []string
	for len(sample) < sampleRows && len(r.ahead) < 100*sampleRows && r.lines.Scan() {
		line := r.lines.Text()
		r.ahead = append(r.ahead, line)
		if strings.Trim(line, " \t,;") != "" {
			sample = append(sample, line)
		}
	}
	if len(sample) > 0 && len(sample[0]) == len("sep=;") && strings.EqualFold(sample[0][:4], "sep=") {
		r.Separator = sample[0][4] // Excel's own hint
		r.ahead[slices.Index(r.ahead, sample[0])] = ""
		sample = sample[1:]
	} else {
		r.Separator = likeliestSeparator(sample)
	}
	r.width = typicalWidth(sample, r.Separator)
	return r
}

// ReadAll returns every row of a table. An error names the row but not the file.
func ReadAll(source io.Reader) ([]Row, error) {
	var rows []Row
	for row, err := range NewReader(source).Rows() {
		if err != nil {
			return nil, err
		}
		row.Cells = slices.Clone(row.Cells)
		rows = append(rows, row)
	}
	return rows, nil
}

// Rows yields the rows in turn, and stops after an error. Each row's Cells
// slice is reused for the next.
func (r *Reader) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		row := Row{Title: true}
		for {
			switch err := r.read(&row); {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(Row{}, fmt.Errorf("row %d: %w", row.Number, err))
				return
			case len(row.Cells) > 0:
				row.Title = row.Title && isTitle(row.Cells, r.width)
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

// read fills in the next row's number and cells.
func (r *Reader) read(row *Row) error {
	row.Number = r.line + 1
	line, err := r.nextLine()
	if err != nil {
		return err
	}
	if strings.IndexByte(line, 0) >= 0 {
		return errors.New("it is not text; save the table as CSV in UTF-8")
	}
	var closed bool
	if row.Cells, closed = split(row.Cells[:0], line, r.Separator); closed {
		return nil
	}
	if line, err = r.finishQuote(line); err != nil {
		return err
	}
	if row.Cells, closed = split(row.Cells[:0], line, r.Separator); !closed {
		return errOpenQuote
	}
	return nil
}

var errOpenQuote = errors.New("a quotation mark is never closed")

// finishQuote adds the lines over which a quoted cell runs on.
func (r *Reader) finishQuote(first string) (string, error) {
	text := []byte(first)
	for open := true; open; {
		line, err := r.nextLine()
		if errors.Is(err, io.EOF) || len(text) > maxRowBytes {
			return "", errOpenQuote
		} else if err != nil {
			return "", err
		}
		text = append(append(text, '\n'), line...)
		open = strings.Count(line, `"`)%2 == 0
	}
	return string(text), nil
}

func (r *Reader) nextLine() (line string, err error) {
	r.line++
	switch {
	case len(r.ahead) > 0:
		line, r.ahead = r.ahead[0], r.ahead[1:]
		return line, nil
	case r.lines.Err() == nil && r.lines.Scan():
		return r.lines.Text(), nil
	case errors.Is(r.lines.Err(), bufio.ErrTooLong):
		return "", fmt.Errorf("it is longer than %d MiB", maxRowBytes>>20)
	case r.lines.Err() != nil:
		return "", r.lines.Err()
	}
	return "", io.EOF
}

// splitLines is bufio.ScanLines that also ends a line at a lone carriage
// return, as Excel for the Mac does.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	advance, line, err := bufio.ScanLines(data, atEOF)
	seen := line
	if advance == 0 {
		seen = bytes.TrimSuffix(data, []byte("\r")) // its line feed may be yet to come
	}
	if end := bytes.IndexByte(seen, '\r'); end >= 0 {
		return end + 1, data[:end], nil
	}
	return advance, line, err
}

// fullReads keeps a long line linear in time: bufio.Scanner searches it afresh after every read.
type fullReads struct{ source io.Reader }

func (f fullReads) Read(buffer []byte) (filled int, err error) {
	for count := 0; filled < len(buffer) && err == nil; filled += count {
		count, err = f.source.Read(buffer[filled:])
	}
	return filled, err
}
