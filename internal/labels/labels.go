// Package labels reads and writes the file that says which number each picture
// in a folder shows.
package labels

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// FileName is the labels file that Save writes. Read also reads labels.csv.
const FileName = "labels.tsv"

// ErrNoFile says that a folder has no labels file.
var ErrNoFile = errors.New("no labels.tsv or labels.csv")

// A Label is what one picture shows.
type Label struct {
	// File is the picture's name as it is on disk, from the folder, with forward slashes.
	File string
	// Path opens the picture.
	Path string
	// Text is the number as typed, or empty for a picture that shows none.
	Text string
	// Source and Row say where the label stands.
	Source string
	Row    int
}

// Read returns the labels in a folder's labels.tsv and labels.csv, or in the one
// file that path names. A row that repeats another is dropped. A picture may have
// several labels: see [CheckSingle]. If only some rows are bad, the error is a
// [BadRows] and the other rows are returned with it.
func Read(path string) ([]Label, error) {
	dir, sources, err := findSources(path)
	if err != nil {
		return nil, err
	}
	pictures := &folder{dir: dir}
	var all []Label
	var bad BadRows
	seen := map[[2]string]bool{}
	for _, source := range sources {
		sheet, err := openSheet(source, pictures)
		if err != nil {
			return nil, err
		}
		for _, row := range sheet.entries() {
			label, err := sheet.label(row)
			identity := [2]string{label.File, withoutSpaces(label.Text)}
			if err != nil {
				bad = append(bad, fmt.Sprintf("%s: row %d: %v", source, row.Number, err))
			} else if !seen[identity] {
				seen[identity] = true
				all = append(all, label)
			}
		}
	}
	return all, bad.orNil()
}

// Present reports whether path is a folder with a labels file.
func Present(path string) bool {
	dir, _, err := findSources(path)
	return err == nil && dir == path
}

// Files returns the labels files that [Read] would open.
func Files(path string) []string {
	_, sources, _ := findSources(path)
	return sources
}

// findSources returns the labels files that path stands for, and their folder.
func findSources(path string) (dir string, sources []string, err error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path), []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), FileName) || strings.EqualFold(entry.Name(), "labels.csv") {
			sources = append(sources, filepath.Join(path, entry.Name()))
		}
	}
	if len(sources) == 0 {
		return "", nil, fmt.Errorf("%s: %w; 'numlens label' makes one", path, ErrNoFile)
	}
	return path, sources, nil
}

// CheckSingle returns a [BadRows] that names each picture with two different labels.
func CheckSingle(all []Label) error {
	var bad BadRows
	firsts := map[string]Label{}
	for _, label := range all {
		first, repeated := firsts[label.File]
		if !repeated {
			firsts[label.File] = label
			continue
		}
		place := fmt.Sprintf("row %d", first.Row)
		if first.Source != label.Source {
			place += " of " + filepath.Base(first.Source)
		}
		bad = append(bad, fmt.Sprintf("%s: row %d: %s is labelled %q here but %q in %s",
			label.Source, label.Row, label.File, label.Text, first.Text, place))
	}
	return bad.orNil()
}

// BadRows is an error with a line for each row that cannot be used.
type BadRows []string

func (b BadRows) Error() string {
	const mostShown = 20
	if len(b) > mostShown {
		b = append(slices.Clone(b[:mostShown]), fmt.Sprintf("and %d more rows", len(b)-mostShown))
	}
	return strings.Join(b, "\n")
}

func (b BadRows) orNil() error {
	if len(b) == 0 {
		return nil
	}
	return b
}
