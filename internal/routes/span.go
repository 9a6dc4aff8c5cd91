package routes

import (
	"cmp"
	"fmt"
	"strings"
)

// A decimal is a number of any length: barcodes outgrow a float64.
type decimal struct {
	negative        bool
	whole, fraction string // without leading and trailing zeros
}

func isDigits(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

func parseDecimal(text string) (decimal, bool) {
	unsigned, negative := strings.CutPrefix(text, "-")
	whole, fraction, hasPoint := strings.Cut(unsigned, ".")
	if !isDigits(whole) || hasPoint && !isDigits(fraction) {
		return decimal{}, false
	}
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	return decimal{negative && (whole != "" || fraction != ""), whole, fraction}, true
}

func (a decimal) compare(b decimal) int {
	order := 1
	if a.negative == b.negative {
		order = cmp.Or(len(a.whole)-len(b.whole), strings.Compare(a.whole, b.whole), strings.Compare(a.fraction, b.fraction))
	}
	if a.negative {
		return -order
	}
	return order
}

// A span is a range of numbers, with both its ends.
type span struct {
	low, high decimal
	ends      [2]string // as written
	fractions bool      // an end has a decimal point, so a number may too
	width     int       // if the ends are padded with zeros, a number's length
}

// parseSpan returns nil for text that is not two numbers with a range's mark between.
func parseSpan(text string) (*span, error) {
	for _, mark := range []string{"...", "..", "…", "to", "-", "~"} {
		at := strings.Index(strings.ToLower(text[1:]), mark) + 1 // past the sign of a negative number
		if at == 0 || at+len(mark) > len(text) {
			continue
		}
		from, to := text[:at], text[at+len(mark):]
		low, lowOK := parseDecimal(from)
		high, highOK := parseDecimal(to)
		if !lowOK || !highOK {
			continue
		}
		s := &span{low: low, high: high, ends: [2]string{from, to}, fractions: strings.Contains(from+to, ".")}
		padded := isPadded(from) || isPadded(to)
		switch {
		case low.compare(high) > 0:
			return nil, fmt.Errorf("the range %s runs backwards; if it is one number, write /%[1]s/", text)
		case mayBeThousands(from, to) || mayBeThousands(to, from):
			return nil, fmt.Errorf("a point in the range %s may stand between thousands; leave it out, or write one more decimal", text)
		case padded && len(from) != len(to):
			return nil, fmt.Errorf("the range %s has leading zeros, so its ends must be of one length", text)
		case padded:
			s.width = len(from)
		}
		return s, nil
	}
	return nil, nil
}

// mayBeThousands reports an end such as 1.500, unless the other end shows that points are decimal.
func mayBeThousands(end, other string) bool {
	grouped := func(number string) bool {
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(number, "-"), ".")
		return len(fraction) == 3 && len(whole) <= 3 && whole[0] != '0'
	}
	return grouped(end) && (grouped(other) || !strings.Contains(other, "."))
}

func isPadded(number string) bool { return len(number) > 1 && number[0] == '0' && number[1] != '.' }

func (s *span) contains(number string) bool {
	value, ok := parseDecimal(number)
	return ok && s.low.compare(value) <= 0 && value.compare(s.high) <= 0 &&
		(s.width == 0 || len(number) == s.width) && (s.fractions || !strings.Contains(number, "."))
}

// expression returns a regular expression for the span's whole numbers from
// zero up, written as its ends are.
func (s *span) expression() string {
	low, high := cmp.Or(s.low.whole, "0"), cmp.Or(s.high.whole, "0")
	if s.low.negative {
		low = "0"
	}
	var choices []string
	for length := len(low); length <= len(high); length++ {
		from, to := "1"+strings.Repeat("0", length-1), strings.Repeat("9", length)
		if length == len(low) {
			from = low
		}
		if length == len(high) {
			to = high
		}
		choices = append(choices, strings.Repeat("0", max(s.width-length, 0))+between(from, to))
	}
	return strings.Join(choices, "|")
}

// between returns a regular expression for the digit strings from low to high, which are of one length.
func between(low, high string) string {
	if low == high {
		return low
	}
	zeros, nines := strings.Repeat("0", len(low)-1), strings.Repeat("9", len(low)-1)
	if low[0] == high[0] {
		return low[:1] + between(low[1:], high[1:])
	}
	if low[0] > high[0] {
		return `[^\s\S]`
	}
	if low[1:] == zeros && high[1:] == nines {
		return fmt.Sprintf(`[%c-%c]\d{%d}`, low[0], high[0], len(zeros))
	}
	choices := between(low, low[:1]+nines) + "|" + between(high[:1]+zeros, high)
	if high[0]-low[0] > 1 {
		choices += "|" + between(string(low[0]+1)+zeros, string(high[0]-1)+nines)
	}
	return "(?:" + choices + ")"
}
