package labels

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// folderWith makes a folder of a few pictures and the files given as name, content, name, content.
func folderWith(t testing.TB, files ...string) string {
	dir := t.TempDir()
	files = append(files, "a.jpg", "", "Ba\u0308r.PNG", "", "=c.jpg", "", "sub/d.jpg", "", "one/e.jpg", "", "two/e.jpg", "")
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(file[1]), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func expectLabels(t *testing.T, dir string, want ...string) {
	t.Helper()
	all, err := Read(dir)
	var got []string
	for _, label := range all {
		got = append(got, label.File+" "+label.Text)
		if !isFile(label.Path) {
			t.Errorf("%s does not open", label.Path)
		}
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

const clean = "file\ttext\na.jpg\t007\nsub/d.jpg\t12.5\n"

func waysOfSaving() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	return map[string]string{
		"clean":             clean,
		"commas":            strings.ReplaceAll(clean, "\t", ","),
		"semicolons, CRLF":  "\ufeff" + strings.NewReplacer("\t", " ; ", "\n", "\r\n\r\n").Replace(clean),
		"UTF-16":            utf16,
		"no header":         "a.jpg\t007\nsub/d.jpg\t12.5",
		"title":             "Meters, March 2024\n\n" + clean,
		"title, no header":  "Meters\na.jpg,007\nsub/d.jpg,12.5",
		"foreign header":    "Bild;Zählerstand\na.jpg;007\nsub/d.jpg;12.5",
		"columns swapped":   "007,a.jpg\n12.5,sub/d.jpg",
		"more columns":      ",Image,Meter number,Reading,Note\n0,a.jpg,55,007,\n1,sub/d.jpg,56,12.5,wet",
		"Windows paths":     `C:\Users\Ann\photos\A.JPG,007` + "\n" + `.\SUB\d.jpg,12.5`,
		"bare names":        "id,label\na,007\nd,12.5",
		"label before name": "label,id\n007,a\n12.5,d",
		"kept as text":      "a.jpg,=\"007\"\nsub/d.jpg,'12.5",
		"full width":        "a.jpg,００７\nsub/d.jpg,１２．５",
		"joined files":      clean + "# more\n" + clean,
	}
}

func TestEveryWayOfSavingGivesTheSameLabelsAndSurvivesSave(t *testing.T) {
	for name, text := range waysOfSaving() {
		t.Run(name, func(t *testing.T) {
			dir := folderWith(t, FileName, text)
			expectLabels(t, dir, "a.jpg 007", "sub/d.jpg 12.5")
			if err := errors.Join(Save(dir, "=c.jpg", "1"), Save(dir, "two/e.jpg", ""), Save(dir, "=c.jpg", "-0,5")); err != nil {
				t.Fatal(err)
			}
			expectLabels(t, dir, "a.jpg 007", "sub/d.jpg 12.5", "=c.jpg -0,5", "two/e.jpg ")
		})
	}
}

func TestSaveKeepsTitlesColumnsAndBadRows(t *testing.T) {
	const before = "Meters\t\nfile\ttext\tnote\ngone.jpg\t1.23E+11\twet\n"
	dir := folderWith(t, FileName, before)
	err := Save(dir, "=c.jpg", "007")
	if after, _ := os.ReadFile(filepath.Join(dir, FileName)); err != nil || string(after) != before+"'=c.jpg\t007\n" {
		t.Errorf("got %q, %v", after, err)
	}
}

func TestSaveLeavesACSVAloneAndReadJoinsThem(t *testing.T) {
	dir := folderWith(t, "Labels.CSV", "bär.png,1\n")
	if err := Save(dir, "a.jpg", "2"); err != nil {
		t.Fatal(err)
	}
	expectLabels(t, dir, "Ba\u0308r.PNG 1", "a.jpg 2")
	expectLabels(t, filepath.Join(dir, "Labels.CSV"), "Ba\u0308r.PNG 1")
}

func TestBadRowsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		clean + "\nsub/d.jpg\t1.23E+11":      "row 5: a spreadsheet has turned the label into 1.23E+11",
		"a.jpg;1,23E+11\nsub/d.jpg;1":        "row 1: a spreadsheet has turned",
		"a.jpg,#NAME?":                       "row 1: a spreadsheet has turned",
		clean + "gone.jpg\t1":                "row 4: there is no picture gone.jpg",
		"ajpg,1\nsub/d.jpg,2":                "row 1: there is no picture ajpg",
		"three/e.jpg,1":                      "row 1: there is no picture three/e.jpg",
		"e.jpg,1":                            "row 1: e.jpg could be one/e.jpg or two/e.jpg",
		clean + "\t5":                        "row 4: it names no picture",
		"file,text\na.jpg,12,5":              "row 2: it has more cells than the header",
		"a.jpg,1\nsub/d.jpg,12,5":            "row 2: columns 2 and 3 could each hold the label",
		"file,number,reading\na.jpg,1,2":     "row 1: columns 2 and 3 could each hold the label",
		clean + "A.jpg\t0 07\n./a.jpg\t0070": `row 5: a.jpg is labelled "0070" here but "007" in row 2`,
	} {
		all, err := Read(folderWith(t, FileName, text))
		if err == nil {
			err = CheckSingle(all)
		}
		if err == nil || !strings.Contains(err.Error(), FileName+": "+want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want only %s", text, err, want)
		}
	}
}

func TestAFolderWithoutLabels(t *testing.T) {
	dir := folderWith(t)
	if _, err := Read(dir); !errors.Is(err, ErrNoFile) || Present(dir) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range waysOfSaving() {
		f.Add(text)
	}
	dir := folderWith(f)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "..") {
			t.Skip("stay in the folder")
		}
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		all, _ := Read(dir)
		for _, label := range all {
			if again, err := CleanText(label.Text); !isFile(label.Path) || label.Row < 1 || err != nil {
				t.Errorf("got %+v, whose text cleans to %q, %v", label, again, err)
			}
		}
	})
}
