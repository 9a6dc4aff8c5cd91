package labels

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"
)

const maxTextBytes = 1000

// What a spreadsheet leaves of a number too long for it, or of one that it took for a formula.
var spoilt = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-?\d([.,]\d+[eE][+-]?|[eE][+-])\d+|##+|#[A-Z/0]+[?!]|#N/A)$`)
})

// CleanText returns a label without the wrapping that keeps it text in a
// spreadsheet, or says why it cannot be a label.
func CleanText(text string) (string, error) {
	if len(text) > maxTextBytes {
		return "", fmt.Errorf("the label is longer than %d characters", maxTextBytes)
	}
	text = strings.Join(strings.Fields(width.Fold.String(text)), " ")
	if inner, wrapped := strings.CutPrefix(text, `="`); wrapped {
		text = strings.TrimSuffix(inner, `"`)
	}
	text = strings.Trim(text, "' ")
	switch {
	case spoilt().MatchString(text):
		return "", fmt.Errorf("a spreadsheet has turned the label into %s; format the column as text and type it again", text)
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", errors.New("the label holds a control character")
	}
	return text, nil
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }
