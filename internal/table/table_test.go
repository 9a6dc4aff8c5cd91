package table

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

func TestEveryWayOfSavingGivesTheSameCells(t *testing.T) {
	const plain = "name,size\nbolt,1\nnut,2\n"
	want := [][]string{{"name", "size"}, {"bolt", "1"}, {"nut", "2"}}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":           plain,
		"no last newline": strings.TrimSpace(plain),
		"semicolons":      strings.ReplaceAll(plain, ",", ";"),
		"tabs":            strings.ReplaceAll(plain, ",", "\t"),
		"bars":            strings.ReplaceAll(plain, ",", " | "),
		"aligned":         strings.ReplaceAll(plain, ",", "   "),
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(plain, "\n", "\r"),
		"spare columns":   strings.ReplaceAll(plain, "\n", ",,\n"),
		"empty rows":      strings.ReplaceAll(plain, "\n", "\n,\n \n"),
		"mark":            "\ufeff" + plain,
		"UTF-16":          utf16,
		"title":           "Parts list\n\n" + plain,
		"padded title":    "Parts, by size;\n" + strings.ReplaceAll(plain, ",", ";"),
		"hint":            "sep=:\n" + strings.ReplaceAll(plain, ",", ":"),
		"quotes":          `"name", "size"` + "\n" + `"bolt" ,"1"` + "\nnut,2",
	} {
		rows, err := ReadAll(iotest.OneByteReader(strings.NewReader(text)))
		var got [][]string
		for _, row := range rows {
			if !row.Title {
				got = append(got, row.Cells)
			}
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRowsKeepTheirLineNumbersAndAwkwardCells(t *testing.T) {
	got, err := ReadAll(strings.NewReader("Title\n\n1,5;\"two\nlines\"\n;5\" pipe\nlast\n2,5;\"a;\"\"b\"\"\"\n"))
	want := []Row{
		{1, []string{"Title"}, true},
		{3, []string{"1,5", "two\nlines"}, false},
		{5, []string{"", `5" pipe`}, false},
		{6, []string{"last"}, false},
		{7, []string{"2,5", `a;"b"`}, false},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBrokenTablesNameTheRow(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n\"c,d\ne,f\n": "row 2: a quotation mark is never closed",
		"PK\x03\x04\x00":    "row 1: it is not text",
		"a,b\n" + strings.Repeat("1", maxRowBytes+1): "row 2: it is longer than 16 MiB",
	} {
		if _, err := ReadAll(strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWriterDisarmsFormulasButNotNumbers(t *testing.T) {
	var out strings.Builder
	w := NewWriter(&out, ',')
	w.Write("=1+1", "@x", "-2+cmd|x", "-12.5", "007")
	if err := w.Flush(); err != nil || out.String() != "'=1+1,'@x,'-2+cmd|x,-12.5,007\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func FuzzWhatIsWrittenIsReadBack(f *testing.F) {
	for _, seed := range []string{"=1", "'=1", "'-1", "a\tb", `"`, "a\nb", "1,5;2", "sep=;\n\"a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		_, _ = ReadAll(strings.NewReader(cell)) // any bytes at all: no panic
		if cell != strings.TrimSpace(cell) || strings.ContainsAny(cell, "\r\x00") || !utf8.ValidString(cell) {
			return
		}
		var file bytes.Buffer
		file.WriteString("sep=\t\n")
		w := NewWriter(&file, '\t')
		w.Write("a", cell, "z")
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		rows, err := ReadAll(&file)
		if err != nil || len(rows) != 1 || !slices.Equal(rows[0].Cells, []string{"a", cell, "z"}) {
			t.Errorf("%q came back as %+v, %v", cell, rows, err)
		}
	})
}
