package dataset

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// takeLabelColumn moves the classes out of rows that hold nothing but numbers.
func (s *Set) takeLabelColumn(options Options) error {
	width, inputs := s.Shape.Size(), options.inputs()
	if options.Unlabelled && (width == inputs || inputs == 0 && (width == options.Like.Shape.Size() || squareSide(width) != 0)) {
		return nil
	}
	switch {
	case inputs != 0 && width == inputs:
		return fmt.Errorf("it has a column for each of the %d inputs, and none for the classes", inputs)
	case inputs != 0 && width != inputs+1:
		return fmt.Errorf("it has %d columns of numbers, and a sample must have %d inputs", width, inputs)
	case width < 2:
		return errors.New("it needs a column of classes and at least one of numbers")
	}
	column, err := s.labelColumn(options)
	if err != nil {
		return err
	}
	if !options.Unlabelled {
		var classes classList
		for i := range s.Len() {
			if err := classes.addNumber(s.values.At(i*width + column)); err != nil {
				_, row := s.Origin(i)
				return fmt.Errorf("row %d, column %d: %w", row, column+1, err)
			}
		}
		classes.label(s)
	}
	s.values.Bytes = withoutColumn(s.values.Bytes, width, column)
	s.values.Floats = withoutColumn(s.values.Floats, width, column)
	s.Shape = flat(width - 1)
	if s.Columns != nil {
		s.Label, s.Columns = s.Columns[column], slices.Delete(slices.Clone(s.Columns), column, column+1)
	}
	return nil
}

// labelColumn returns the column that the options name, or else the first or the
// last if no other could hold classes. Pixels between those two do not count.
func (s *Set) labelColumn(options Options) (int, error) {
	width := s.Shape.Size()
	layout := columns{header: s.Columns, width: width}
	if options.Label != "" {
		if column := layout.find(options.Label); column != noColumn {
			return column, nil
		}
		return 0, layout.noSuchColumn(options.Label)
	}
	pixels := squareSide(width-1) != 0
	var candidates []int
	var names []string
	for column := range width {
		if (!pixels || column == 0 || column == width-1) && s.couldBeClasses(column, pixels) {
			candidates, names = append(candidates, column), append(names, layout.name(column))
		}
	}
	const advice = "say which with --label"
	switch {
	case len(candidates) > 1:
		return 0, fmt.Errorf("column %s or column %s could hold the classes; %s", names[0], names[len(names)-1], advice)
	case len(candidates) == 0 || candidates[0] != 0 && candidates[0] != width-1:
		return 0, fmt.Errorf("neither column 1 nor column %d looks like two or more classes; %s", width, advice)
	}
	options.notef("%s: taking the classes from column %s", s.Name, names[0])
	return candidates[0], nil
}

// couldBeClasses reports whether a column holds a few whole numbers. A picture's
// corner does too, but is nearly always of one shade.
func (s *Set) couldBeClasses(column int, amongPixels bool) bool {
	const mostClasses = 100
	counts := map[float32]int{}
	for i := range s.Len() {
		value := s.values.At(i*s.Shape.Size() + column)
		if counts[value]++; value != float32(int32(value)) || len(counts) > mostClasses {
			return false
		}
	}
	commonest := slices.Max(slices.Collect(maps.Values(counts)))
	if amongPixels {
		return 4*commonest <= 3*s.Len()
	}
	return len(counts) > 1 && commonest > 1
}

func withoutColumn[T any](values []T, width, column int) []T {
	kept := values[:0]
	for row := range slices.Chunk(values, width) {
		kept = append(append(kept, row[:column]...), row[column+1:]...)
	}
	return kept
}
