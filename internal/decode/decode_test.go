package decode

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const testGap = 12

// columnsOf draws a text with a blank after each character. "_" is one more blank.
func columnsOf(text string) Columns {
	var columns Columns
	for _, r := range text {
		pair := make(Columns, 2*Classes)
		pair[max(strings.IndexRune(Alphabet, r), Blank)], pair[Classes+Blank] = 1, 1
		columns = append(columns, pair...)
	}
	return columns
}

// doubt moves some of the probability of the character at an index to another.
func doubt(columns Columns, index int, other rune, probability float32) Columns {
	column := columns.at(2 * index)
	column[slices.Index(column, 1)] -= probability
	column[strings.IndexRune(Alphabet, other)] += probability
	return columns
}

func texts(columns Columns) string {
	var all []string
	for _, number := range new(Decoder).Numbers(columns, testGap) {
		all = append(all, number.Candidates[0].Text)
	}
	return strings.Join(all, "|")
}

func TestLabels(t *testing.T) {
	if got := Text(Labels("LOT_é −4７.5\u00a0:/,")); got != "aaaaa -47.5 :/," {
		t.Errorf("got %q", got)
	}
}

func TestNumbersEndAtLettersAndGaps(t *testing.T) {
	for line, want := range map[string]string{
		"":                           "",
		"aaaa":                       "",
		"-./":                        "",
		"0011":                       "0011",
		"aaa 4711":                   "4711",
		"12a34":                      "12|34",
		"9 780764 544200":            "9 780764 544200",
		"12________34":               "12|34",
		"1_______2_______3_______4":  "1234",
		"-1,234.50":                  "-1,234.50",
		"-.5":                        "-.5",
		"a: -5":                      "-5",
		"a-5":                        "5",
		"aa. 5":                      "5",
		"aa.5":                       "5",
		"...5":                       "5",
		":12.":                       "12",
		"12-a":                       "12",
		"12.50-":                     "12.50-",
		"2021-":                      "2021",
		strings.Repeat("900", 70):    strings.Repeat("900", 70),
		"aaa 01/12/21 aaa 10:30 aaa": "01/12/21|10:30",
	} {
		if got := texts(columnsOf(line)); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestOnlyDoubtsAboutTheNumberCount(t *testing.T) {
	for name, c := range map[string]struct {
		columns Columns
		want    Candidate
	}{
		"a digit":          {doubt(columnsOf("123"), 1, '7', 0.25), Candidate{"123", 0.75}},
		"a point":          {doubt(columnsOf("1.3"), 1, '_', 0.25), Candidate{"1.3", 0.75}},
		"a sign":           {doubt(columnsOf("_13"), 0, '-', 0.25), Candidate{"13", 0.75}},
		"a space":          {doubt(columnsOf("1 3"), 1, '_', 0.25), Candidate{"1 3", 1}},
		"a full stop":      {doubt(columnsOf("13."), 2, '_', 0.25), Candidate{"13", 1}},
		"a letter beside":  {doubt(columnsOf("a13"), 0, '8', 0.0625), Candidate{"13", 0.9375}},
		"a letter between": {doubt(columnsOf("1a3"), 1, '0', 0.25), Candidate{"103", 0.25}},
	} {
		numbers := new(Decoder).Numbers(c.columns, testGap)
		if len(numbers) != 1 || numbers[0].Candidates[0] != c.want {
			t.Errorf("%s: got %v, want %v", name, numbers, c.want)
		}
	}
}

func TestProbabilitiesSumAllAlignments(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const length, used = 4, 3 // the blank, 0 and 1: few enough texts for the beam to hold all
	for range 50 {
		columns := make(Columns, length*Classes)
		for column := range length {
			a, b := 0.1+0.3*random.Float32(), 0.1+0.3*random.Float32()
			copy(columns.at(column), []float32{1 - a - b, a, b})
		}
		want := map[string]float64{}
		for path := range used * used * used * used {
			text, previous, p := "", Blank, 1.0
			for column := range length {
				class := path % used
				if class != Blank && class != previous {
					text += Alphabet[class : class+1]
				}
				path, previous, p = path/used, class, p*float64(columns.at(column)[class])
			}
			want[text] += p
		}
		number, _ := new(Decoder).number(columns, 0, length)
		for _, got := range number.Candidates {
			if math.Abs(got.Probability-want[got.Text]) > 1e-6 {
				t.Fatalf("%q: got %g, want %g", got.Text, got.Probability, want[got.Text])
			}
		}
	}
}

func TestColumnsOfADivergedNetGiveNothing(t *testing.T) {
	if got := texts(slices.Repeat(Columns{float32(math.NaN())}, 40*Classes)); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestARuleChoosesButNeverForces(t *testing.T) {
	fiveDigits := func(text string) bool { return len(text) == 5 }
	got, ok := Candidates{{"1234", 0.6}, {"12 341", 0.4}}.Choose(fiveDigits)
	if !ok || got.Text != "12 341" || got.Probability < 0.9 {
		t.Errorf("a close second: got %v, %v", got, ok)
	}
	if got, ok := (Candidates{{"1234", 0.999}, {"12341", 0.001}}).Choose(fiveDigits); ok {
		t.Errorf("forced %v", got)
	}
	if got, _ := (Candidates{{"12345", 0.5}, {"12346", 0.5}}).Choose(fiveDigits); got.Probability != 0.5 {
		t.Errorf("a rule that settles nothing gave %v", got)
	}
}

func TestMixAddsTheSameText(t *testing.T) {
	got := Candidates{{"17", 0.5}, {"1 1", 0.25}}.Mix(0.5, Candidates{{"11", 1}}, 0.5)
	if want := (Candidates{{"1 1", 0.625}, {"17", 0.25}}); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestCheckDigits(t *testing.T) {
	for text, want := range map[string][2]bool{
		"4006381333931":     {true, false},
		"978-0-306-40615-7": {true, false},
		"036000291452":      {true, false},
		"96385074":          {true, false},
		"4006381333933":     {false, false},
		"79927398713":       {false, true},
		"7992739871.3":      {false, false},
		"-79927398713":      {false, false},
		"0":                 {false, false},
	} {
		if got := [2]bool{ValidGTIN(text), ValidLuhn(text)}; got != want {
			t.Errorf("%s: GTIN and Luhn are %v, want %v", text, got, want)
		}
	}
}

func TestPatternsMatchWholeNumbersWithoutSpaces(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{`\d{5}`, "12345", true},
		{`\d{5}`, "123456", false},
		{`12|34`, "123", false},
		{`^\d\b.\d$`, "1.5", true},
		{`\d\d \d\d`, "1234", true},
		{`\d\s+\d[ -]\d`, "123", true},
		{`[^a]{3}`, "12", false},
	} {
		pattern, err := CompilePattern(c.pattern)
		if err != nil || pattern.MatchString(c.text) != c.want {
			t.Errorf("%s on %s: want %v (error %v)", c.pattern, c.text, c.want, err)
		}
	}
}

func TestUselessPatternsAreErrors(t *testing.T) {
	for _, pattern := range []string{`(`, `[A-Z]+`, `LOT\d+`, `\.+`, `^$`, `\d$\d`, `\d\b\d`, `\d+:`, strings.Repeat(`\d{1000}`, 11)} {
		if _, err := CompilePattern(pattern); err == nil {
			t.Errorf("%s compiled", pattern)
		}
	}
}

func FuzzCompilePattern(f *testing.F) {
	f.Add(`\d{2}[ /-]\d+`)
	f.Add(`(?i)a|-?\b1 .*`)
	f.Fuzz(func(t *testing.T, pattern string) {
		if compiled, err := CompilePattern(pattern); (compiled == nil) == (err == nil) {
			t.Errorf("got %v and %v", compiled, err)
		}
	})
}

func TestFitFindsTheTrueCalibration(t *testing.T) {
	truth, random := Calibration{Slope: 0.7, Length: 0.5, Offset: -1}, rand.New(rand.NewPCG(1, 2))
	trials := make([]Trial, 3000)
	for i := range trials {
		c := Candidate{strings.Repeat("1", 1+random.IntN(20)), 1 - math.Pow(random.Float64(), 3)}
		trials[i] = Trial{c, random.Float64() < truth.Confidence(c)}
	}
	got, err := ParseCalibration(Uncalibrated.Fit(trials).String())
	if err != nil || math.Abs(got.Slope-0.7) > 0.1 || math.Abs(got.Length-0.5) > 0.15 || math.Abs(got.Offset+1) > 0.3 {
		t.Errorf("got %v, %v", got, err)
	}
	if got := Uncalibrated.Fit(nil); got != Uncalibrated {
		t.Errorf("no trials gave %v", got)
	}
}
