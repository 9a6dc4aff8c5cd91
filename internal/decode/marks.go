package decode

import "strings"

// oddMarks is how likely a number with unusual marks is, beside one with usual ones.
const oddMarks = 0.1

// favourUsualMarks settles doubts between marks by how numbers are written. A text that
// the picture leaves no doubt about keeps its probability, however odd.
func (c Candidates) favourUsualMarks() {
	total := 1.0
	for i, candidate := range c {
		if !usualMarks(withoutSpaces(candidate.Text)) {
			total -= (1 - oddMarks) * candidate.Probability
			c[i].Probability *= oddMarks
		}
	}
	for i := range c {
		c[i].Probability = min(c[i].Probability/total, 1)
	}
	c.sort()
}

// usualMarks reports whether no two marks stand together, and points and commas
// mix only as thousands and their fraction do.
func usualMarks(text string) bool {
	text = strings.TrimPrefix(text, "-")
	for i := 1; i < len(text); i++ {
		if CountDigits(text[i-1:i+1]) == 0 {
			return false
		}
	}
	point, comma := strings.LastIndexByte(text, '.'), strings.LastIndexByte(text, ',')
	thousands, fraction := min(point, comma), max(point, comma)
	return thousands < 0 || fraction == thousands+4 && strings.IndexByte(text, text[fraction]) == fraction
}
