package server

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/labels"
)

const earlierLabels = "file\ttext\nold.png\t0815\n"

// testLabeller serves a folder whose pictures are asked about in the order blank, unsure, meter, sure.
func testLabeller(t *testing.T, access Access) (handler http.Handler, labelsFile string) {
	dir := t.TempDir()
	write := func(name string, data []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	write("old.png", blankPNG(9, 9))
	handler, err := NewLabeller(Labelling{Dir: dir, Labelled: 1, Access: access, Pictures: []job.Result{
		{File: write("sure.png", blankPNG(90, 30)), Numbers: []numlens.Number{{Text: "007", Confidence: 0.99, Box: box(0, 0, 90, 30)}}},
		{File: write("blank.pgm", []byte("P5\n2 1\n255\nab"))},
		{File: write("meter.png", blankPNG(90, 90)), Numbers: []numlens.Number{
			{Text: "2019", Confidence: 0.99, Accepted: true, Box: box(0, 0, 20, 8)},
			{Text: "00376", Confidence: 0.8, Reason: numlens.ReasonUnsure, Box: box(0, 40, 80, 60)},
		}},
		{File: write("&lt;unsure.png", blankPNG(90, 30)), Numbers: []numlens.Number{{Text: "81", Confidence: 0.4, Box: box(0, 0, 90, 30)}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return handler, write(labels.FileName, []byte(earlierLabels))
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", filepath.Base(path), got, err, want)
	}
}

func TestLabelsAreCheckedAndOnlyForThisRunsPictures(t *testing.T) {
	handler, labelsFile := testLabeller(t, Access{})
	var session struct{ Questions []question }
	if err := json.Unmarshal(ask(handler, "GET", "/v1/pictures", nil).Body.Bytes(), &session); err != nil {
		t.Fatal(err)
	}
	first := "/v1/pictures/" + session.Questions[0].ID
	expect(t, ask(handler, "GET", first, nil), 200, "PNG")
	expect(t, ask(handler, "GET", "/v1/pictures/old.png", nil), 404, "reload")
	expect(t, ask(handler, "PUT", first+"/label", []byte("1.23E+11")), 400, "spreadsheet")
	expect(t, ask(handler, "PUT", first+"/label", []byte("=1\t2\n3")), 200, `"=1 2 3"`)
	expectFile(t, labelsFile, earlierLabels+"blank.pgm\t'=1 2 3\n")
	nextRun, _ := testLabeller(t, Access{})
	expect(t, ask(nextRun, "PUT", first+"/label", []byte("1")), 404, "reload")
}

func TestACropsNumbersAreOneSuggestion(t *testing.T) {
	got := suggestions([]numlens.Number{{Text: "12", Confidence: 0.9, Box: box(0, 0, 9, 9)}, {Text: "34", Confidence: 0.6, Box: box(20, 0, 29, 9)}}, true)
	if len(got) != 1 || got[0] != (numlens.Number{Text: "12 34", Confidence: 0.6, Box: box(0, 0, 29, 9)}) {
		t.Errorf("got %+v", got)
	}
}
