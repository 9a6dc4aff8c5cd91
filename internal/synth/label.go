package synth

import (
	"regexp"
	"strings"
	"sync"

	"github.com/numlens/numlens/internal/decode"
)

const letterLabel = "a"

var letterRuns = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`a([^0-9]*a)?`) })

// label is what the network should answer for a text. A run of words counts as
// one letter, so that none of the network's effort goes into counting letters.
func label(text string) string {
	text = decode.Text(decode.Labels(strings.Join(strings.Fields(text), " ")))
	return letterRuns().ReplaceAllString(text, letterLabel)
}

// showsWayUp reports whether a text, turned upside down, is plainly no number.
// The telling digits are those that do not turn into digits in its style.
func showsWayUp(text, telling string) bool {
	count := 0
	for _, r := range text {
		if strings.ContainsRune(telling, r) {
			count++
		}
	}
	return count > 0 && len(text) > 1 && 5*count >= len(text)
}
