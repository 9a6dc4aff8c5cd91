package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	partsHeader = "length,width,part\n"
	partsRows   = "40.5,6,bolt\n5.25,10,nut\n35,5,bolt\n6.5,13,nut\n50,8,bolt\n4,8,nut\n"
	parts       = partsHeader + partsRows
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func loadText(t *testing.T, text string, options Options) (*Set, error) {
	set, _, err := Load(t.Context(), write(t, filepath.Join(t.TempDir(), "data.csv"), text), options)
	return set, err
}

func mustLoad(t *testing.T, path string, options Options) (train, test *Set) {
	t.Helper()
	train, test, err := Load(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	return train, test
}

func inputsOf(s *Set, i int) []float32 {
	inputs := make([]float32, s.Shape.Size())
	s.Input(inputs, i)
	return inputs
}

func TestEveryWayOfSavingGivesTheSameSamples(t *testing.T) {
	want, _ := mustLoad(t, "testdata/parts.csv", Options{})
	german := strings.NewReplacer(",", ";", ".", ",").Replace(parts)
	numbered := func(heading string) string {
		text := heading + "," + partsHeader
		for i, row := range strings.Fields(partsRows) {
			text += fmt.Sprintf("%d,%s\n", i, row)
		}
		return text
	}
	for name, text := range map[string]string{
		"no header":         partsRows,
		"decimal commas":    "\ufeffTeile;;\r\n;;\r\n" + strings.ReplaceAll(german, "\n", "\r\n"),
		"tabs and commas":   strings.ReplaceAll(german, ";", "\t"),
		"two titles":        "Parts\nMeasured, 2024\n\n" + parts,
		"title alone":       "Parts\n" + partsRows,
		"moved to column B": strings.ReplaceAll("\n"+parts, "\n", "\n,"),
		"exponents":         strings.Replace(parts, "40.5,6", "4.05E+01,+6.0", 1),
		"pandas' index":     numbered(""),
		"an id":             numbered("Id"),
		"numbered header":   "0,1,2\n" + partsRows,
	} {
		got, err := loadText(t, text, Options{})
		if err != nil || got.Fingerprint() != want.Fingerprint() {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAHeaderOfNumbersIsNoSample(t *testing.T) {
	for _, text := range []string{
		"0,1,2\n" + strings.Repeat("0.5,1.5,0\n2.5,3.5,1\n", 12), // from pandas
		"450,550,Class\n" + strings.Repeat(partsRows, 4),
	} {
		set, err := loadText(t, text, Options{})
		if err != nil || set.Len() != 24 || len(set.Classes) != 2 {
			t.Fatalf("%.20q: got %+v, %v", text, set, err)
		}
		later, err := loadText(t, strings.Join(set.Columns, ",")+"\n4,8", Options{Like: &set.Format, Unlabelled: true})
		if err != nil || later.Len() != 1 {
			t.Errorf("%.20q, later: got %+v, %v", text, later, err)
		}
	}
}

func TestAClassMayBeCalledLabel(t *testing.T) {
	if set, err := loadText(t, strings.ReplaceAll(partsRows, "bolt", "label"), Options{}); err != nil || set.Len() != 6 {
		t.Errorf("got %+v, %v", set, err)
	}
}

func TestAColumnThatCountsUpGetsANote(t *testing.T) {
	text, notes := "No.,"+partsHeader, ""
	for i, row := range strings.Fields(strings.Repeat(partsRows, 5)) {
		text += fmt.Sprintf("%d,%s\n", 101+i, row)
	}
	_, err := loadText(t, text, Options{Note: func(note string) { notes += note }})
	if err != nil || !strings.HasPrefix(notes, `column 1 ("No.") counts up`) {
		t.Errorf("got %q, %v", notes, err)
	}
}

func TestAnAccentMatchesHoweverItIsStored(t *testing.T) {
	set, err := loadText(t, "cote\u0301,c\n1,e\u0301crou\n2,\u00e9crou\n3,vis", Options{})
	if err != nil || !slices.Equal(set.Classes, []string{"vis", "écrou"}) || set.Columns[0] != "coté" {
		t.Errorf("got %+v, %v", set, err)
	}
}

func TestFaultsNameTheirRowAndColumn(t *testing.T) {
	for text, want := range map[string]string{
		parts + "1,,nut":                     `row 8, column 2 ("width"): the cell is empty`,
		parts + "1,wide,nut":                 `row 8, column 2 ("width"): "wide" is not a number`,
		parts + "NaN,2,nut":                  `row 8, column 1 ("length"): "NaN" is not a number`,
		parts + "1e39,2,nut":                 `"1e39" is not a number`,
		parts + "1,2":                        `row 8, column 3 ("part"): the cell is empty or missing`,
		parts + "1,2,nut,4":                  "row 8, column 4: the row has 4 cells",
		parts + "1,2,Nut":                    `"Nut" (row 8) and "nut" (row 3) differ only in letter case`,
		parts + `"1,5",2,nut`:                `row 8, column 1 ("length"): "1,5" has ','`,
		"x,2,nut\n" + partsRows:              `row 1, column 1: "x" is not a number`,
		"NA,NA,nut\n" + partsRows:            `row 1, column 1: "NA" is not a number`,
		"nut,1\nnut,1,2\nbolt,2,3\nnut,3,4":  "row 1, column 3: the cell is empty or missing",
		"\"1,234\",a\n999,b\n5,a":            `row 1, column 1: the ',' in "1,234" may be`,
		"999;b\n1.234;a\n5;a":                `row 2, column 1: the '.' in "1.234" may be`,
		parts + "1,2,nut.":                   `"nut" (row 3) and "nut." (row 8) differ only`,
		parts + "2,nut":                      `"nut" is not a number; the row has 2 cells, and the table 3 columns`,
		parts + "1,2,\xd6se":                 `row 8, column 3 ("part"): "\xd6se" is in an older encoding`,
		"L\xe4nge,b,c\n" + partsRows:         `column 1: the heading "L\xe4nge" is in an older encoding`,
		"1,big,nut\n2,small,bolt":            "columns 2 and 3 both hold words",
		"0,5.5,1\n1,2.5,0\n0,3.5,0\n1,4.5,1": "column 1 or column 3 could hold the classes",
		"a,b\n1.5,2.5\n3.5,4.5":              "neither column 1 nor column 2",
		"a,label\n1,2\n3,4.5":                `row 3, column 2 ("label"): 4.5 is no class`,
		parts + "1,2,#DIV/0!":                `row 8, column 3 ("part"): "#DIV/0!" is no class`,
		parts + "1,2,n/a":                    `row 8, column 3 ("part"): "n/a" is no class`,
		"a,label\n1,0\n2,O\n3,1":             `row 3, column 2 ("label"): "O" is no class`,
		"a,label\n1,0\n2,NA\n3,1\n4,NA":      `row 3, column 2 ("label"): "NA" is no class`,
		partsHeader:                          "no rows of numbers",
		"":                                   "no rows of numbers",
	} {
		if _, err := loadText(t, text, Options{}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "data.csv: ") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestOddNamesMayStillBeClasses(t *testing.T) {
	for _, text := range []string{"a,label\n1,0\n2,-\n3,1\n4,-", "a,label\n1,EU\n2,NA\n3,#1"} {
		if set, err := loadText(t, text, Options{}); err != nil || len(set.Classes) != 3 {
			t.Errorf("%q: got %v, want three classes", text, err)
		}
	}
}

// digitsTable writes some of the digits with their class first or last.
func digitsTable(labelFirst bool) string {
	var text strings.Builder
	digits, pixels := Digits(), make([]float32, 64)
	for i := range 200 {
		digits.unscaled(pixels, i)
		cells := strings.Fields(strings.Trim(fmt.Sprint(pixels), "[]"))
		text.WriteString(strings.Join(slices.Insert(cells, map[bool]int{false: 64}[labelFirst], strconv.Itoa(digits.Class(i))), ",") + "\n")
	}
	return text.String()
}

func TestPicturesAreFoundInRowsWithTheirClassAtEitherEnd(t *testing.T) {
	digits := Digits()
	for _, text := range []string{digitsTable(false), digitsTable(true), "label" + strings.Repeat(",pixel", 64) + "\n" + digitsTable(true)} {
		got, err := loadText(t, text, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got.Format, digits.Format) || got.values.Floats != nil ||
			got.Class(17) != digits.Class(17) || !slices.Equal(inputsOf(got, 17), inputsOf(digits, 17)) {
			t.Errorf("got %+v", got.Format)
		}
	}
}

func TestSixtyFourMeasurementsAreNoPicture(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, memory := range []float64{0, 0.98} { // noise, and a smooth spectrum
		var text strings.Builder
		for i := range 200 {
			value := random.NormFloat64()
			for range 64 {
				value = memory*value + random.NormFloat64()*math.Sqrt(1-memory*memory)
				fmt.Fprintf(&text, "%.2f,", value)
			}
			fmt.Fprintln(&text, i%2)
		}
		if got, err := loadText(t, text.String(), Options{}); err != nil || got.IsPicture() {
			t.Errorf("memory %v: got %+v, %v", memory, got, err)
		}
	}
}

func TestLaterTablesArePreparedLikeTheTrainingPart(t *testing.T) {
	whole, _ := mustLoad(t, "testdata/parts.csv", Options{})
	train, test := whole.Split(0.3, 1)
	var sum float32
	for i := range train.Len() {
		sum += inputsOf(train, i)[0]
	}
	if train.Len() != 4 || math.Abs(float64(sum)) > 1e-5 || !reflect.DeepEqual(test.Scaling, train.Scaling) {
		t.Errorf("%d samples sum to %v; scalings %v and %v", train.Len(), sum, train.Scaling, test.Scaling)
	}
	want := []float32{4, 8}
	train.Scaling.Apply(want)
	for _, text := range []string{"4,8", "4,8,nut", "note,WIDTH,length\nnew,8,4"} {
		got, err := loadText(t, text, Options{Like: &train.Format, Unlabelled: true})
		if err != nil || !slices.Equal(inputsOf(got, 0), want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	if got, err := loadText(t, "4,8,nut", Options{Like: &train.Format}); err != nil || got.Class(0) != 1 {
		t.Errorf("a lone nut: got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		partsHeader + "4,8,washer":   `row 2: the class "washer" is not one of the net's: "bolt", "nut"`,
		"length,depth,part\n4,8,nut": `the net takes a column "width"`,
		"4,8,9,nut":                  "it has 3 inputs, and the net takes 2 inputs",
	} {
		if _, err := loadText(t, text, Options{Like: &train.Format}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzNumbersAgreeWithStrconv(f *testing.F) {
	for _, seed := range []string{"0", "-12.5", "1e-3", ".5", "5.", "-", ".", "1.2.3", "1,234.5", "123456789012345678", "0x10"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		got, _, ok := parseNumber(cell)
		if strings.Trim(cell, "0123456789.+-eE") != "" {
			return
		}
		want, err := strconv.ParseFloat(cell, 64)
		if ok != (err == nil && isFinite(float32(want))) || ok && got != float32(want) {
			t.Errorf("%q: got %v, %v; want %v, %v", cell, got, ok, want, err)
		}
	})
}

func FuzzTable(f *testing.F) {
	for _, seed := range []string{parts, partsRows, "1,0\n2,1\n3,1", "a;b\n1,5;x", "id,a\n1,2", "T\n,1,x\n,2,y",
		"\ufeffsep=;\r\nTitle;;\r\n\r\n1.234,5;2;\"a;\r\nb\"\r\n", "\xff\xfe1\x00,\x00a\x00", "1 2  a\r3 4 b", "1,\"a", "1,NaN\n2", ",,\n1,,x,"} {
		f.Add(seed, "")
		f.Add(seed, "last")
	}
	f.Fuzz(func(t *testing.T, text, label string) {
		set, err := readTable(t.Context(), "fuzz", strings.NewReader(text), Options{Label: label})
		if err == nil && (set.values.Len() != set.Len()*set.Shape.Size() || len(set.labels) != set.Len()) {
			t.Errorf("inconsistent: %+v", set)
		}
	})
}
