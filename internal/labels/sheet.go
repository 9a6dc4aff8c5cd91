package labels

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/numlens/numlens/internal/picture"
	"github.com/numlens/numlens/internal/table"
)

// A sheet is one labels file, with its layout worked out from what it holds.
type sheet struct {
	path     string
	pictures *folder
	rows     []table.Row
	// start is the first row after the title and the header, if it has those.
	start                  int
	header                 table.Row
	fileColumn, textColumn int
}

func openSheet(path string, pictures *folder) (*sheet, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s := &sheet{path: path, pictures: pictures}
	if s.rows, err = table.ReadAll(file); err == nil {
		s.findPictures()
		err = s.findTexts()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// findPictures finds the column of picture names and the row where they start.
// It goes by the names, since a header may be missing or in any language.
func (s *sheet) findPictures() {
	s.start = slices.IndexFunc(s.rows, func(row table.Row) bool {
		s.fileColumn = slices.IndexFunc(row.Cells, picture.HasExtension)
		return s.fileColumn >= 0
	})
	if s.start < 0 {
		s.fileColumn = 0
		if slices.ContainsFunc(s.rows, func(row table.Row) bool { return isTextHeading(row.Cell(0)) && len(row.Cells) > 1 }) {
			s.fileColumn = 1
		}
		if s.start = slices.IndexFunc(s.rows, s.namesPicture); s.start < 0 {
			s.start = len(s.rows)
		}
	}
	// A first row with a mistyped name is an entry to complain of, not a header.
	for s.start > 0 && (s.namesPicture(s.rows[s.start-1]) || holdsNumber(s.rows[s.start-1])) {
		s.start--
	}
	for _, row := range s.rows[:s.start] {
		if len(row.Cells) > 1 && (!row.Title || s.header.Cells == nil && slices.ContainsFunc(row.Cells, isTextHeading)) {
			s.header = row
		}
	}
}

func (s *sheet) namesPicture(row table.Row) bool {
	_, err := s.pictures.find(row.Cell(s.fileColumn))
	return err == nil
}

func holdsNumber(row table.Row) bool {
	return len(row.Cells) > 1 && slices.ContainsFunc(row.Cells, func(cell string) bool {
		return cell != "" && strings.Trim(cell, "0123456789., ") == ""
	})
}

// findTexts finds the column of labels: by its heading, or as the only other one.
func (s *sheet) findTexts() error {
	var candidates []int
	best := 0
	for column, heading := range s.header.Cells {
		if rank := textHeadingRank(heading); column != s.fileColumn && heading != "" && rank >= best {
			if rank > best {
				candidates, best = nil, rank
			}
			candidates = append(candidates, column)
		}
	}
	unclear := s.header
	if len(candidates) == 0 {
		candidates, unclear = s.filledColumns()
	}
	switch len(candidates) {
	case 0:
		s.textColumn = s.fileColumn + 1
	case 1:
		s.textColumn = candidates[0]
	default:
		return fmt.Errorf(`row %d: columns %d and %d could each hold the label; head the right one "text", and quote a label that has a comma`,
			unclear.Number, candidates[0]+1, candidates[1]+1)
	}
	return nil
}

// filledColumns returns the columns in use beside the names, up to the first row that makes it several.
func (s *sheet) filledColumns() (columns []int, last table.Row) {
	for _, last = range s.entries() {
		for column, cell := range last.Cells {
			if column != s.fileColumn && cell != "" && !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
		if len(columns) > 1 {
			break
		}
	}
	return columns, last
}

func isTextHeading(heading string) bool { return textHeadingRank(heading) > 0 }

// textHeadingRank is higher the more surely a heading means the label, and 0 if it does not.
func textHeadingRank(heading string) int {
	switch strings.ToLower(strings.TrimFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) })) {
	case "text":
		return 3
	case "label", "labels":
		return 2
	case "number", "reading", "value", "digits", "truth":
		return 1
	}
	return 0
}

// entries returns the rows that should each hold a label: not comments, nor
// the header again where two files were joined.
func (s *sheet) entries() []table.Row {
	return slices.DeleteFunc(slices.Clone(s.rows[s.start:]), func(row table.Row) bool {
		return slices.Equal(row.Cells, s.header.Cells) || strings.HasPrefix(row.Cell(0), "#") && !picture.HasExtension(row.Cell(s.fileColumn))
	})
}

func (s *sheet) label(row table.Row) (Label, error) {
	if s.header.Cells != nil && len(row.Cells) > max(len(s.header.Cells), s.textColumn+1, s.fileColumn+1) {
		return Label{}, errors.New("it has more cells than the header; quote a label that has a comma")
	}
	if row.Cell(s.fileColumn) == "" {
		return Label{}, errors.New("it names no picture")
	}
	file, err := s.pictures.find(row.Cell(s.fileColumn))
	if err != nil {
		return Label{}, err
	}
	text, err := CleanText(row.Cell(s.textColumn))
	return Label{File: file, Path: s.pictures.path(file), Text: text, Source: s.path, Row: row.Number}, err
}
