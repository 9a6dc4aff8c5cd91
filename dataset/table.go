package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/numlens/numlens/internal/array"
	"github.com/numlens/numlens/internal/table"
)

// A tableReader gathers the samples in a table's rows.
type tableReader struct {
	*columns
	unlabelled bool
	numbers    numberReader
	sample     []float32
	values     array.Array
	classes    classList
	rows       []int
	doubtful   error // the first number whose mark may be between thousands
}

// readTable reads a sample a row. Its errors do not name the file.
func readTable(ctx context.Context, name string, content io.Reader, options Options) (*Set, error) {
	const rowsForLayout = 60
	source := table.NewReader(content)
	next, stop := iter.Pull2(source.Rows())
	defer stop()
	var first []table.Row
	for len(first) < rowsForLayout {
		row, err, more := next()
		if err != nil {
			return nil, err
		} else if !more {
			break
		}
		row.Cells = slices.Clone(row.Cells)
		first = append(first, row)
	}
	header, first := findHeader(first, options.Like)
	if len(first) == 0 {
		return nil, errors.New("it has no rows of numbers")
	}
	layout, err := findColumns(header, first, options)
	if err != nil {
		return nil, err
	}
	r := tableReader{columns: layout, unlabelled: options.Unlabelled, sample: make([]float32, len(layout.inputs))}
	for _, row := range first {
		if err := r.add(row); err != nil {
			return nil, err
		}
	}
	for row, err, more := next(); more; row, err, more = next() {
		if err == nil {
			err = errors.Join(r.add(row), ctx.Err())
		}
		if err != nil {
			return nil, err
		}
	}
	// Semicolons go with decimal commas, and other separators with decimal points.
	if r.doubtful != nil && !r.numbers.sure && (r.numbers.mark == ',') != (source.Separator == ';') {
		return nil, r.doubtful
	}
	return r.finish(name, options)
}

func (r *tableReader) add(row table.Row) error {
	if len(row.Cells) > r.width {
		return fmt.Errorf("row %d, column %d: the row has %d cells, and the table %d columns", row.Number, r.width+1, len(row.Cells), r.width)
	}
	if r.values.Len() > array.MaxValues-len(r.sample) {
		return fmt.Errorf("row %d: the table passes the limit of %d values", row.Number, array.MaxValues)
	}
	for i, column := range r.inputs {
		cell := row.Cell(column)
		if len(cell) == 1 && cell[0]-'0' <= 9 { // most cells of most pictures
			r.sample[i] = float32(cell[0] - '0')
			continue
		}
		var err error
		if r.sample[i], err = r.numbers.read(cell); err != nil {
			return r.fault(row, column, err)
		}
		if r.numbers.mark != 0 && r.doubtful == nil {
			r.doubtful = r.fault(row, column, fmt.Errorf("the %q in %q may be a decimal mark or stand between thousands; save the numbers without such separators, or with one more decimal", r.numbers.mark, cell))
		}
	}
	for _, column := range r.blank {
		if row.Cell(column) != "" {
			return r.fault(row, column, errors.New("the rows above have nothing in this column"))
		}
	}
	if r.label != noColumn && !r.unlabelled {
		if err := r.addClass(row.Cell(r.label)); err != nil {
			return r.fault(row, r.label, err)
		}
	}
	r.values.Append(r.sample)
	r.rows = append(r.rows, row.Number)
	return nil
}

func (r *tableReader) addClass(cell string) error {
	switch value, mark, ok := parseNumber(cell); {
	case cell == "":
		return errEmptyCell
	case ok && mark != 0:
		return r.classes.addNumber(value)
	case !ok && meansNoClass(cell):
		return fmt.Errorf("%q is no class", cell)
	}
	return r.classes.add(cell)
}

// meansNoClass reports a sign of a missing value, or a spreadsheet's error such as #DIV/0!.
func meansNoClass(cell string) bool {
	return strings.EqualFold(cell, "nan") || strings.EqualFold(cell, "n/a") || cell == "?" || cell == "#N/A" ||
		len(cell) > 4 && cell[0] == '#' && strings.ContainsAny(cell[len(cell)-1:], "!?")
}

// checkStrayWord refuses the only word among numbered classes, if it is NA or null or is
// typed just once. "NA" among names may be North America, so that gets a note.
func (r *tableReader) checkStrayWord(s *Set, options Options) error {
	words := slices.DeleteFunc(slices.Clone(s.Classes), isNumber)
	alone := len(words) == 1 && len(s.Classes) > 2 && options.Like == nil // a model knows its classes
	for _, word := range words {
		missing := word == "NA" || strings.EqualFold(word, "null")
		if !missing && !alone {
			continue
		}
		class := slices.Index(s.Classes, word)
		first := slices.Index(s.labels, class)
		place := fmt.Sprintf("row %d, column %s", s.rows[first], r.name(r.label))
		if !alone {
			options.notef("%s: %s: taking %q for a class, and not for a missing one", s.Name, place, word)
		} else if missing || !slices.Contains(s.labels[first+1:], class) {
			return fmt.Errorf("%s: %.40q is no class: all the others are numbers", place, word)
		}
	}
	return nil
}

func (r *tableReader) fault(row table.Row, column int, cause error) error {
	if column >= len(row.Cells) {
		cause = fmt.Errorf("the cell is empty or missing: the row has %d cells, and the table %d columns", len(row.Cells), r.width)
	} else if len(row.Cells) < r.width && r.blank == nil {
		cause = fmt.Errorf("%w; the row has %d cells, and the table %d columns", cause, len(row.Cells), r.width)
	}
	return fmt.Errorf("row %d, column %s: %w", row.Number, r.name(column), cause)
}

func (r *tableReader) finish(name string, options Options) (*Set, error) {
	s := newSet(name, &r.values, len(r.rows), flat(len(r.inputs)))
	s.rows = r.rows
	if r.header != nil {
		for _, column := range r.inputs {
			s.Columns = append(s.Columns, r.header[column])
		}
	}
	var err error
	switch {
	case r.label == noColumn:
		err = s.takeLabelColumn(options)
	case !options.Unlabelled:
		s.Label = table.Row{Cells: r.header}.Cell(r.label)
		r.classes.label(s)
		err = cmp.Or(s.checkSpelling(), r.checkStrayWord(s, options))
	}
	if err == nil {
		err = s.findShape(options)
	}
	return s, err
}
