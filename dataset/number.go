package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A numberReader reads a table's numbers, and holds them all to one decimal mark.
type numberReader struct {
	mark byte // '.' or ',', once a cell has had one
	// sure says that some cell's mark cannot have been between thousands.
	sure bool
}

var errEmptyCell = errors.New("the cell is empty")

func (n *numberReader) read(cell string) (float32, error) {
	value, mark, ok := parseNumber(cell)
	switch {
	case cell == "":
		return 0, errEmptyCell
	case !ok:
		return 0, fmt.Errorf("%.40q is not a number", cell)
	case mark == 0:
	case n.mark != 0 && mark != n.mark:
		return 0, fmt.Errorf("%q has %q where earlier numbers have %q; use one decimal mark, and none between thousands", cell, mark, n.mark)
	case !n.sure:
		whole, fraction, _ := strings.Cut(strings.TrimLeft(cell, "+-−"), string(mark))
		n.mark, n.sure = mark, len(fraction) != 3 || len(whole) > 3 || whole == "" || whole[0] == '0'
	}
	return value, nil
}

// parseNumber reads a finite number, and says which decimal mark it has, if any.
func parseNumber(cell string) (value float32, mark byte, ok bool) {
	const exactDigits = 15 // in a float64
	digits := strings.TrimPrefix(cell, "-")
	if len(digits) > exactDigits {
		return parseRareNumber(cell)
	}
	whole, divisor := 0, 1
	for _, c := range []byte(digits) {
		switch {
		case '0' <= c && c <= '9':
			whole = 10*whole + int(c-'0')
			if mark != 0 {
				divisor *= 10
			}
		case (c == '.' || c == ',') && mark == 0 && len(digits) > 1:
			mark = c
		default:
			return parseRareNumber(cell)
		}
	}
	if len(digits) < len(cell) {
		whole = -whole
	}
	return float32(float64(whole) / float64(divisor)), mark, digits != ""
}

func parseRareNumber(cell string) (value float32, mark byte, ok bool) {
	if truth := slices.Index([]string{"false", "true"}, strings.ToLower(cell)); truth >= 0 {
		return float32(truth), 0, true
	}
	if last := strings.LastIndexAny(cell, ".,"); last >= 0 {
		mark = cell[last]
		if before := cell[:last]; mark == ',' || strings.Contains(before, ",") {
			if strings.IndexByte(before, mark) >= 0 {
				return 0, 0, false
			}
			cell = strings.NewReplacer(".", "", ",", "").Replace(before) + "." + cell[last+1:] // 1,234.5 and 1.234,5
		}
	}
	exact, err := strconv.ParseFloat(strings.Replace(cell, "−", "-", 1), 64)
	return float32(exact), mark, err == nil && isFinite(float32(exact)) && !strings.ContainsAny(cell, "_xX")
}

func isFinite(value float32) bool { return math.Abs(float64(value)) <= math.MaxFloat32 }

func isNumber(cell string) bool {
	_, _, ok := parseNumber(cell)
	return ok
}

// isWord reports whether a cell is text, and not a sign of a missing number.
func isWord(cell string) bool {
	missing := []string{"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "inf", "-inf"}
	return !isNumber(cell) && !slices.Contains(missing, strings.ToLower(cell))
}
