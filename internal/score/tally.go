package score

// Tally sums up outcomes. Its shares are fractions of Labels.
type Tally struct {
	Labels      int     `json:"labels"`
	Right       float64 `json:"accuracy"`
	DigitsRight float64 `json:"digits_right"`
	Passed      float64 `json:"passed"`
	Misread     float64 `json:"misread"`
	// CharacterErrorRate is the wrong, dropped and added characters for each character of the labels.
	CharacterErrorRate float64 `json:"character_error_rate"`
}

// Sum tallies outcomes.
func Sum(outcomes []Outcome) Tally {
	edits, characters := 0, 0
	for _, outcome := range outcomes {
		characters += len(outcome.Label)
		if !outcome.Right() {
			edits += Distance(outcome.Label, outcome.Text)
		}
	}
	return Tally{
		Labels:             len(outcomes),
		Right:              share(outcomes, Outcome.Right),
		DigitsRight:        share(outcomes, Outcome.DigitsRight),
		Passed:             share(outcomes, Outcome.Passed),
		Misread:            share(outcomes, Outcome.Misread),
		CharacterErrorRate: float64(edits) / float64(max(characters, 1)),
	}
}

// AtThreshold returns the shares that would be passed and misread if readings
// were accepted from that confidence up.
func AtThreshold(outcomes []Outcome, threshold float64) (passed, misread float64) {
	count := func(counts func(Outcome) bool) float64 {
		return share(outcomes, func(outcome Outcome) bool {
			outcome.Accepted = outcome.Text != "" && !outcome.Vetoed && outcome.Confidence >= threshold
			return counts(outcome)
		})
	}
	return count(Outcome.Passed), count(Outcome.Misread)
}

func share(outcomes []Outcome, counts func(Outcome) bool) float64 {
	count := 0
	for _, outcome := range outcomes {
		if counts(outcome) {
			count++
		}
	}
	return float64(count) / float64(max(len(outcomes), 1))
}
