// Package decode turns the line network's columns of class probabilities into
// numbers: CTC search, splitting at letters, patterns and check digits.
package decode

import (
	"strings"
	"unicode"
)

// Alphabet has a character for each class: "_" stands for the blank and "a" for any letter.
const Alphabet = "_0123456789.,-/: a"

// The classes of the line network. Digit d is class Zero+d.
const (
	Blank = 0
	Zero  = 1
)

// The classes that follow the digits.
const (
	Point = Zero + 10 + iota
	Comma
	Minus
	Slash
	Colon
	Space
	Letter
	// Classes is their count.
	Classes
)

// Labels returns the classes of a text. Dashes are minus signs, full-width
// forms are their plain ones, and all else outside the alphabet is a Letter.
func Labels(text string) []int {
	labels := make([]int, 0, len(text))
	for _, r := range text {
		labels = append(labels, classOf(r))
	}
	return labels
}

func classOf(r rune) int {
	if '！' <= r && r <= '～' {
		r += '!' - '！'
	}
	switch class := strings.IndexRune(Alphabet, r); {
	case class > Blank:
		return class
	case unicode.Is(unicode.Dash, r):
		return Minus
	case unicode.IsSpace(r):
		return Space
	}
	return Letter
}

// Text is the inverse of Labels, with "a" for each letter.
func Text(labels []int) string {
	text := make([]byte, len(labels))
	for i, class := range labels {
		text[i] = Alphabet[class]
	}
	return string(text)
}

// IsDigit reports whether a class is one of 0 to 9.
func IsDigit(class int) bool { return Zero <= class && class < Point }

// CountDigits returns the number of digits in a text.
func CountDigits(text string) (count int) {
	for _, r := range text {
		if '0' <= r && r <= '9' {
			count++
		}
	}
	return count
}
