package decode

import "testing"

func TestUsualMarks(t *testing.T) {
	for text, want := range map[string]bool{
		"7": true, "-.5": true, "2021.08.23": true, "1,234,567.89": true, "1.234,5": true, "12:30:05": true,
		"2021.08,23": false, "03./03/21": false, "1.234,567.8": false, "1..2": false,
	} {
		if usualMarks(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestOddMarksLoseOnlyWhereThereIsDoubt(t *testing.T) {
	doubtful, plain := Candidates{{"22.01,12", 0.6}, {"22.01.12", 0.4}}, Candidates{{"22.01,12", 0.999}}
	doubtful.favourUsualMarks()
	plain.favourUsualMarks()
	if doubtful[0].Text != "22.01.12" || plain[0].Probability < 0.98 {
		t.Errorf("got %v and %v", doubtful, plain)
	}
}
