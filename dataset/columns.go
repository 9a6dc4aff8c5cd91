package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/numlens/numlens/internal/table"
)

const noColumn = -1

// columns says what each column of a table is for.
type columns struct {
	header []string // nil if there is none
	width  int
	inputs []int
	label  int   // noColumn if there is none, or only the numbers can tell
	blank  []int // columns with no heading and no content
}

// findColumns works out the columns from the header and the first rows of data.
func findColumns(header []string, rows []table.Row, options Options) (*columns, error) {
	c := &columns{header: header, width: cmp.Or(len(header), typicalWidth(rows)), label: noColumn}
	for column, heading := range header {
		if err := checkText(heading); err != nil {
			return nil, fmt.Errorf("column %d: the heading %w", column+1, err)
		}
		header[column] = norm.NFC.String(heading)
	}
	if options.Label != "" {
		if c.label = c.find(options.Label); c.label == noColumn {
			return nil, c.noSuchColumn(options.Label)
		}
	}
	if like := options.Like; like != nil && like.Columns != nil && header != nil {
		return c, c.match(*like, options.Unlabelled)
	}
	for column := range c.width {
		switch heading := c.heading(column); {
		case column == c.label:
		case heading == "" && !slices.ContainsFunc(rows, func(row table.Row) bool { return row.Cell(column) != "" }):
			c.blank = append(c.blank, column)
		case header != nil && column == len(c.blank) && (heading == "" || heading == "unnamed: 0"),
			slices.Contains([]string{"id", "index", "imageid", "row"}, heading):
			options.notef("column %s only numbers the rows, and is left out", c.name(column))
		default:
			if options.Like == nil && countsRows(rows, column) {
				options.notef(`column %s counts up, and gives away the classes if they are sorted; if it only numbers the rows, remove it or head it "id"`, c.name(column))
			}
			c.inputs = append(c.inputs, column)
		}
	}
	if c.label == noColumn && len(c.inputs) != options.inputs() {
		var err error
		if c.label, err = c.evidentLabel(rows); err != nil {
			return nil, err
		}
		c.inputs = slices.DeleteFunc(c.inputs, func(column int) bool { return column == c.label })
	}
	if len(c.inputs) == 0 {
		return nil, errors.New("it needs a column of classes and at least one of numbers")
	}
	return c, nil
}

// countsRows reports whether a column rises by one from row to row, for longer than classes would.
func countsRows(rows []table.Row, column int) bool {
	first, _ := strconv.Atoi(rows[0].Cell(column))
	for i, row := range rows {
		if number, err := strconv.Atoi(row.Cell(column)); err != nil || number != first+i {
			return false
		}
	}
	return len(rows) >= 30
}

// match picks the columns that a model was trained on, in whatever order they now stand.
func (c *columns) match(like Format, unlabelled bool) error {
	for _, heading := range like.Columns {
		column := c.headed(heading, c.inputs)
		if column == noColumn {
			return fmt.Errorf("the net takes a column %q, and the table has only %s", heading, some(c.header))
		}
		c.inputs = append(c.inputs, column)
	}
	if c.label == noColumn {
		c.label = c.headed(like.Label, c.inputs)
	}
	if c.label == noColumn && !unlabelled {
		return fmt.Errorf("it has no column %q of classes; name the one to use with --label", like.Label)
	}
	return nil
}

// evidentLabel returns the one column that is headed like classes, or else the one that holds words.
func (c *columns) evidentLabel(rows []table.Row) (int, error) {
	var headed, worded []int
	for _, column := range c.inputs {
		heading := c.heading(column)
		if slices.Contains([]string{"label", "labels", "class", "target", "digit", "category"}, heading) {
			headed = append(headed, column)
		}
		if isTextColumn(rows, column) {
			worded = append(worded, column)
		}
	}
	switch {
	case len(headed) == 1:
		return headed[0], nil
	case len(headed) == 0 && len(worded) == 1:
		return worded[0], nil
	case len(worded) > 1:
		return noColumn, fmt.Errorf("columns %s and %s both hold words, and only the classes may; remove one, or give it in numbers", c.name(worded[0]), c.name(worded[1]))
	}
	return noColumn, nil
}

// find returns the column with a heading, a number from 1, or the place "first" or "last".
func (c *columns) find(name string) int {
	if column := c.headed(name, nil); column != noColumn {
		return column
	}
	number, _ := strconv.Atoi(name)
	number = cmp.Or(map[string]int{"first": 1, "last": c.width}[strings.ToLower(name)], number)
	if number < 1 || number > c.width {
		return noColumn
	}
	return number - 1
}

// headed returns the first column with a heading, in any letter case, that is not yet taken.
func (c *columns) headed(heading string, taken []int) int {
	heading = norm.NFC.String(heading)
	for column, cell := range c.header {
		if strings.EqualFold(cell, heading) && !slices.Contains(taken, column) {
			return column
		}
	}
	return noColumn
}

func (c *columns) noSuchColumn(name string) error {
	if c.header == nil {
		return fmt.Errorf("there is no column %q: it has no header, and columns 1 to %d", name, c.width)
	}
	return fmt.Errorf("there is no column %q among %s", name, some(c.header))
}

func (c *columns) heading(column int) string {
	return strings.ToLower(table.Row{Cells: c.header}.Cell(column))
}

// name names a column in a message.
func (c *columns) name(column int) string {
	if c.heading(column) == "" {
		return strconv.Itoa(column + 1)
	}
	return fmt.Sprintf("%d (%.40q)", column+1, c.header[column])
}
