package labels

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/numlens/numlens/internal/atomicfile"
	"github.com/numlens/numlens/internal/table"
)

// Save puts a picture's label into the folder's labels.tsv, in place of an
// earlier one under the same name, and returns once it is on disk. The text is
// one that [CleanText] returned. The file is read afresh, so every other row,
// title and column is kept, even if it was edited a moment ago.
func Save(dir, file, text string) error {
	s, err := openSheet(filepath.Join(dir, FileName), &folder{dir: dir})
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(s.rows) == 0 {
		s, err = newSheet(dir), nil
	}
	if err != nil {
		return err
	}
	s.set(file, text)
	var data bytes.Buffer
	writer := table.NewWriter(&data, '\t')
	for _, row := range s.rows {
		// A row with no label still needs its tab, to show how the file is laid out.
		writer.Write(padded(row.Cells, 2)...)
	}
	if err := writer.Flush(); err != nil {
		return err
	}
	return atomicfile.Write(s.path, data.Bytes())
}

func newSheet(dir string) *sheet {
	return &sheet{path: filepath.Join(dir, FileName), rows: []table.Row{{Cells: []string{"file", "text"}}}, start: 1, textColumn: 1}
}

func (s *sheet) set(file, text string) {
	at := slices.IndexFunc(s.rows, func(row table.Row) bool { return row.Cell(s.fileColumn) == file })
	if at < 0 {
		at, s.rows = len(s.rows), append(s.rows, table.Row{})
	}
	cells := padded(s.rows[at].Cells, max(s.fileColumn, s.textColumn)+1)
	cells[s.fileColumn], cells[s.textColumn] = file, text
	s.rows[at].Cells = cells
}

func padded(cells []string, width int) []string {
	return append(cells, make([]string, max(width-len(cells), 0))...)
}
