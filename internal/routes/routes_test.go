package routes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
)

func mustParse(t *testing.T, text string) *Table {
	t.Helper()
	table, err := parse(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return table
}

// sort takes a number that ends in ? as refused.
func sort(table *Table, texts ...string) string {
	var result job.Result
	for _, text := range texts {
		text, unsure := strings.CutSuffix(text, "?")
		result.Numbers = append(result.Numbers, numlens.Number{Text: text, Accepted: !unsure, Reason: numlens.ReasonUnsure})
	}
	table.Assign(&result)
	return strings.TrimSpace(result.Bin + " " + result.Reason)
}

func TestWhatEachKindOfRowMatches(t *testing.T) {
	for match, numbers := range map[string]struct{ in, out string }{
		"0047":         {"0047", "47 00470"},
		"2021-12-04":   {"2021-12-04", "2021 20211204"},
		"4 711":        {"4711", "4"},
		"４７１１":         {"4711", "47"},
		"100 – 250":    {"100 250 0199", "99 251 150.5 -150 1500"},
		"007..120":     {"007 099 120", "7 0099 006"},
		"-5 to 2.5":    {"-5 -0.1 0 2.50", "-5.1 2.51 1,5"},
		"0.500..1.250": {"0.5 1.25", "1.251 1250"},
		"47*":          {"47 4711", "4 147"},
		"4?1":          {"401", "41 4001"},
		`9\d{3}|12`:    {"9000 12", "90000 123"},
		"/2021-12/":    {"2021-12", "2021"},
		"1-" + longest: {longest, longest + "0"},
	} {
		table := mustParse(t, match+";in")
		for want, texts := range map[string]string{"in": numbers.in, Reject: numbers.out} {
			for text := range strings.FieldsSeq(texts) {
				if got := sort(table, text); !strings.HasPrefix(got, want) {
					t.Errorf("%s sends %s to %s", match, text, got)
				}
			}
		}
	}
}

const longest = "123456789012345678901234567890"

func TestAPictureIsRejectedUnlessOneBinIsCertain(t *testing.T) {
	table := mustParse(t, "1-9,left\n5,LEFT\n10-19,right\n666,Reject")
	for numbers, want := range map[string]string{
		"5,9,77": "left",
		"1 2":    "right",
		"5,12?":  "left",
		"5,12":   "reject conflict: 5 goes to left and 12 to right",
		"5?":     "reject refused: 5 (unsure)",
		"77,88":  "reject no route: 77, 88",
		"666":    "reject listed: 666",
	} {
		if got := sort(table, strings.Split(numbers, ",")...); got != want {
			t.Errorf("%s: got %q, want %q", numbers, got, want)
		}
	}
	if got := sort(table); got != "reject no number" {
		t.Errorf("got %q", got)
	}
}

func TestEveryLayoutGivesTheSameRoutes(t *testing.T) {
	for _, text := range []string{
		"10-19,left\n20,right",
		"Number;Bin\r\n10-19;left\r\n\r\n20;right\r\n",
		"Line 3 routes\n\nmatch\tbin\n10-19\tleft\n# spare\n20\tright",
		"Line 3 routes\n10-19,left\n20,right",
		"2026 season,by Ann\nnumber,bin\n10-19,left\n20,right",
		"Nummer,Fach\n10-19,left\n20,right",
		"bin,note,number\nleft,bolts,10-19\nright,,20",
		"from,to,bin\n10,19,left\n20,,right",
		"10-19 left\n20    right",
	} {
		if table := mustParse(t, text); sort(table, "15") != "left" || sort(table, "20") != "right" {
			t.Errorf("%q is misread", text)
		}
	}
}

func TestABadTableIsRefusedWithThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "no routes",
		"number,bin":                  "no routes",
		"low,high,bin\n1,9,a":         "row 1: it is unclear which columns",
		"from,until,bin\n1,9,a":       "row 1: it is unclear which columns",
		"number,part,gate\n1,nut,a":   "row 1: it is unclear which columns",
		"1,a\n2\n":                    "row 2: it has no bin",
		"1\n2,a\n3,b":                 "row 1: it has no bin",
		"1,a\n,b":                     "row 2: it has no number",
		"1,a\n2,5,b":                  "row 2: it has 3 cells",
		"l00,a\n2,b":                  `row 1: "l00" is not a number`,
		"1,a\nten,b":                  `row 2: "ten" is not a number`,
		"1,a\n4.7E+12,b":              `row 2: "4.7E+12" is not a number`,
		"1,a\n(2,b":                   "row 2: error parsing regexp",
		"1,a\n20-,b":                  "row 2: \"20-\" is unfinished",
		"1,a\n9-5,b":                  "row 2: the range 9-5 runs backwards",
		"1;a\n1,500;b":                `row 2: "1,500" looks reformatted`,
		"from;to;bin\n1,000;4,999;a":  `row 2: "1,000..4,999" is no range`,
		"from;to;bin\n1.000;4.999;a":  "row 2: a point in the range 1.000..4.999 may stand between thousands",
		"from;to;bin\n;4999;a":        `row 2: "..4999" is no range`,
		"1,5..2,5;a":                  `row 1: "1,5..2,5" is no range`,
		"1,a\n5000..,b":               `row 2: "5000.." is no range`,
		"1,a\n#4711,b":                `row 2: "#4711" is not a number`,
		"01-100,a":                    "row 1: the range 01-100 has leading zeros",
		"1,a\n1,b":                    "row 2 (1) overlaps row 1 (1): 1 would go to both b and a",
		"1-100,a\n2,a\n\n50,b":        "row 4 (50) overlaps row 1 (1-100)",
		"10-19,a\n1-10,b":             "10 would go to both",
		"47*,a\n4711,b":               "4711 would go to both",
		"47*,a\n*11,b":                "4711 would go to both",
		"1234-5678,a\n3\\d9[4-5],b":   "3094 would go to both",
		"0000-0999,a\n^0.?55$,b\n1,c": "55 would go to both",
	} {
		if _, err := parse(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestARangeAndItsExpressionAgree(t *testing.T) {
	for _, text := range []string{"0-0", "7-1203", "19-20", "099-731", "123-129", "0000-0450"} {
		span, _ := parseSpan(text)
		pattern, err := compilePattern(span.expression())
		if err != nil {
			t.Fatal(err)
		}
		for n := range 1300 {
			if number := fmt.Sprintf("%0*d", span.width, n); span.contains(number) != pattern.whole.MatchString(number) {
				t.Fatalf("%s and %s differ on %s", text, span.expression(), number)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1-9,a\n4?,b", "from;to;bin\n-1;2.5;x", "/(?i)[1-3]+$/\tb\n007..120\tc", "İ1to2,a"} {
		f.Add(seed, "5")
	}
	f.Fuzz(func(t *testing.T, text, number string) {
		if table, err := parse(strings.NewReader(text)); err == nil && sort(table, number) == "" {
			t.Errorf("%q gives %q no bin", text, number)
		}
	})
}
