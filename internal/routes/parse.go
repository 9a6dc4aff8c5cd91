package routes

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"

	"github.com/numlens/numlens/internal/table"
)

const (
	maxMatchLength = 300
	maxPatterns    = 1000 // each is checked against every other row
)

// Load reads a table of routes. An error names the file and the row.
func Load(path string) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func parse(source io.Reader) (*Table, error) {
	rows, err := table.ReadAll(source)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row table.Row) bool { return strings.HasPrefix(row.Cells[0]+" ", "# ") })
	columns, rows, err := findColumns(rows)
	if err != nil {
		return nil, err
	}
	t := &Table{numbers: map[string]*route{}}
	var routes []*route
	bins := map[string]string{Reject: Reject} // "Left" and "left" are one bin, spelt as at first
	for _, row := range rows {
		r, err := columns.route(row)
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", row.Number, err)
		}
		if key := strings.ToLower(r.bin); bins[key] == "" {
			bins[key] = r.bin
		} else {
			r.bin = bins[key]
		}
		if err := t.add(r); err != nil {
			return nil, err
		}
		routes = append(routes, r)
	}
	if len(routes) == 0 {
		return nil, errors.New("it has no routes; write rows such as 1000-1999,left")
	}
	return t, checkOverlaps(routes)
}

func (t *Table) add(r *route) error {
	switch {
	case r.span != nil:
		t.ranges = append(t.ranges, r)
	case r.pattern != nil:
		if t.patterns = append(t.patterns, r); len(t.patterns) > maxPatterns {
			return fmt.Errorf("row %d: a table may have at most %d patterns", r.row, maxPatterns)
		}
	case t.numbers[r.number] != nil:
		return clash(t.numbers[r.number], r, r.landmarks())
	default:
		t.numbers[r.number] = r
	}
	return nil
}

// reformatted matches thousands separators and a needless ".0", with which a row would match nothing.
var reformatted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|-)[1-9]\d{0,2}([.,]\d{3})+($|-)|^\d+\.0$`)
})

// parseMatch sets what a route matches from the text of its cell.
func (r *route) parseMatch() (err error) {
	text := strings.Map(plainMark, width.Fold.String(r.text))
	if text == "" {
		return errors.New("it has no number")
	}
	if len(text) > maxMatchLength {
		return fmt.Errorf("it is longer than %d characters", maxMatchLength)
	}
	if r.span, err = parseSpan(text); r.span != nil || err != nil {
		return err
	}
	switch {
	case len(text) > 2 && text[0] == '/' && text[len(text)-1] == '/':
		text = text[1 : len(text)-1]
	case strings.Trim(text, alphabet) == "" && strings.Contains(text, ".."): // a broken range, though it would compile
		return fmt.Errorf("%q is no range: give both ends, with . for a decimal point and no mark between thousands, or put a regular expression between slashes", r.text)
	case strings.Trim(text, alphabet) == "":
		if !isDigits(text[len(text)-1:]) {
			return fmt.Errorf("%q is unfinished: a number or a range ends with a digit", r.text)
		}
		if reformatted().MatchString(text) {
			return fmt.Errorf("%q looks reformatted by a spreadsheet; write its digits alone or, if it is printed just so, /%s/", r.text, regexp.QuoteMeta(text))
		}
		r.number = text
		return nil
	case strings.Trim(text, "0123456789-/:*?") == "": // nobody means 47* as a regular expression
		text = strings.NewReplacer("*", ".*", "?", `\d`).Replace(text)
	}
	if r.pattern, err = compilePattern(text); err != nil {
		return err
	}
	if _, ok := commonNumber(r.pattern, r.pattern); !ok {
		return fmt.Errorf("%q is not a number, a range or a pattern that a number can match", r.text)
	}
	return nil
}

// plainMark drops spaces, and undoes the dashes that word processors put in.
func plainMark(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return -1
	case r == '−' || unicode.Is(unicode.Dash, r):
		return '-'
	}
	return r
}
