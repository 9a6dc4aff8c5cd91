package score

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestKeyKeepsWhatAReaderCanGive(t *testing.T) {
	for label, want := range map[string]string{
		"007": "007", "9 780764 544200": "9780764544200", "LOT 4711": "4711", "No. 0047.5 m": "0047.5", "A12B34": "1234",
		"−12.5": "-12.5", "T -4": "-4", "AB-12": "12", ".5": ".5", "EXP: 04/03/2023": "04/03/2023", "$1,200.": "1,200",
		"word": "", "": "",
	} {
		if got := Key(label); got != want {
			t.Errorf("Key(%q) = %q, want %q", label, got, want)
		}
	}
}

func TestJudge(t *testing.T) {
	sure := func(text string) Reading { return Reading{Text: text, Confidence: 0.99, Accepted: true} }
	unsure := func(text string) Reading { return Reading{Text: text, Confidence: 0.4} }
	for name, c := range map[string]struct {
		label                  string
		numbers                []Reading
		line                   bool
		right, passed, misread bool
	}{
		"spaces are ignored":        {"2021 1204", []Reading{sure("2021 12 04")}, true, true, true, false},
		"zeros count":               {"007", []Reading{sure("7")}, true, false, false, true},
		"marks count":               {"47.5", []Reading{sure("475")}, true, false, false, true},
		"right but refused":         {"12", []Reading{unsure("12")}, true, true, false, false},
		"one unsure part refuses":   {"12A34", []Reading{sure("12"), unsure("34")}, true, true, false, false},
		"a crop has no extras":      {"12", []Reading{sure("12"), sure("9")}, true, false, false, true},
		"a scene has extras":        {"00376", []Reading{sure("2019"), sure("00376")}, false, true, true, false},
		"a label in parts":          {"12A34", []Reading{sure("9"), sure("12"), sure("34")}, false, true, true, false},
		"a number split in two":     {"1234", []Reading{sure("123"), sure("4")}, false, false, false, true},
		"a near miss":               {"00376", []Reading{sure("2019"), sure("00378")}, false, false, false, true},
		"only other numbers":        {"00376", []Reading{sure("2019"), sure("15")}, false, false, false, false},
		"nothing read":              {"5", nil, false, false, false, false},
		"no number, none accepted":  {"", []Reading{unsure("1")}, true, true, false, false},
		"no number, yet one passed": {"", []Reading{unsure("1"), sure("0")}, false, false, false, true},
	} {
		o := Judge(c.label, c.numbers, c.line)
		if o.Right() != c.right || o.Passed() != c.passed || o.Misread() != c.misread {
			t.Errorf("%s: %+v is right %v, passed %v, misread %v", name, o, o.Right(), o.Passed(), o.Misread())
		}
	}
}

func TestSumAndThreshold(t *testing.T) {
	outcomes := []Outcome{
		{"1234", Reading{Text: "1234", Confidence: 0.99, Accepted: true}},
		{"12.5", Reading{Text: "125", Confidence: 0.95, Accepted: true}},
		{"5678", Reading{Text: "5678", Confidence: 0.5}},
		{"9999", Reading{Text: "999", Confidence: 0.99, Vetoed: true}},
	}
	want := Tally{Labels: 4, Right: 0.5, DigitsRight: 0.75, Passed: 0.25, Misread: 0.25, CharacterErrorRate: 0.125}
	if got := Sum(outcomes); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for threshold, want := range map[float64][2]float64{0: {0.5, 0.25}, 0.97: {0.25, 0}, 1: {0, 0}} {
		if passed, misread := AtThreshold(outcomes, threshold); [2]float64{passed, misread} != want {
			t.Errorf("at %v: %v passed and %v misread, want %v", threshold, passed, misread, want)
		}
	}
}

func TestAlignSpellsBothTextsWithDistanceDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := func() string { return strconv.FormatInt(random.Int64N(5000), 3)[1:] }
	for range 500 {
		label, read := text(), text()
		var spelt Confusion
		differences := 0
		for _, pair := range Align(label, read) {
			spelt = Confusion{spelt.Label + pair.Label, spelt.Read + pair.Read}
			if pair.Label != pair.Read {
				differences++
			}
		}
		if spelt != (Confusion{label, read}) || differences != Distance(read, label) {
			t.Fatalf("%q and %q align as %v with %d differences", label, read, spelt, differences)
		}
	}
}
