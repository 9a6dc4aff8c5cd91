package decode

import (
	"cmp"
	"slices"
	"strings"
)

// Candidate is a text that a picture supports.
type Candidate struct {
	Text        string
	Probability float64
}

// Candidates are the likely texts of one number, the likeliest first. No two differ in spaces alone.
type Candidates []Candidate

// Mix returns the weighted sum of two opinions on a number. It reuses c's memory.
func (c Candidates) Mix(weight float64, other Candidates, otherWeight float64) Candidates {
	for i := range c {
		c[i].Probability *= weight
	}
	for _, candidate := range other {
		c.add(candidate.Text, candidate.Probability*otherWeight)
	}
	c.sort()
	return c
}

func (c *Candidates) add(text string, probability float64) {
	bare := withoutSpaces(text)
	for i, known := range *c {
		if withoutSpaces(known.Text) == bare {
			(*c)[i].Probability += probability
			return
		}
	}
	*c = append(*c, Candidate{text, probability})
}

func (c Candidates) sort() {
	slices.SortStableFunc(c, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
}

const (
	// supported is the share of the best text's probability that another needs to be chosen in its place.
	supported = 0.02
	// ruleBroken is how likely a number that breaks a rule is, beside one that keeps it.
	// It is not 0, or a rule would make any text certain that happens to keep it.
	ruleBroken = 0.05
)

// Choose returns the likeliest text that keeps a rule, with its probability given the rule.
// It reports false if the picture supports no such text. The rule gets texts without spaces.
func (c Candidates) Choose(keeps func(text string) bool) (Candidate, bool) {
	chosen, total := -1, 1.0
	for i, candidate := range c {
		if !keeps(withoutSpaces(candidate.Text)) {
			total -= (1 - ruleBroken) * candidate.Probability
		} else if chosen < 0 {
			chosen = i
		}
	}
	if chosen < 0 || c[chosen].Probability < supported*c[0].Probability {
		return Candidate{}, false
	}
	return Candidate{c[chosen].Text, min(c[chosen].Probability/total, 1)}, true
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }
