package decode

import "strings"

// ValidGTIN reports whether a text is an EAN-8, UPC-A, EAN-13 or GTIN-14 with the right check digit.
func ValidGTIN(text string) bool {
	sum, digits := weightedSum(text, func(digit int) int { return 3 * digit })
	return (digits == 8 || digits >= 12 && digits <= 14) && sum%10 == 0
}

// ValidLuhn reports whether a text ends in its Luhn check digit.
func ValidLuhn(text string) bool {
	sum, digits := weightedSum(text, func(digit int) int { return 2*digit - 9*(digit/5) })
	return digits >= 2 && sum%10 == 0
}

// weightedSum adds the digits, weighing every second from the right. Hyphens may part groups
// of digits, as in an ISBN; a text with a sign or another mark counts as having no digits.
func weightedSum(text string, weigh func(digit int) int) (sum, digits int) {
	if strings.HasPrefix(text, "-") {
		return 0, 0
	}
	for i := len(text) - 1; i >= 0; i-- {
		digit := int(text[i] - '0')
		switch {
		case text[i] == '-':
			continue
		case digit > 9:
			return 0, 0
		case digits%2 == 1:
			digit = weigh(digit)
		}
		sum += digit
		digits++
	}
	return sum, digits
}
