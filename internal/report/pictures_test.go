package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/assess"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/testpicture"
)

func TestPicturesPageHoldsItsMissesAndKeepsLabelsText(t *testing.T) {
	dir := t.TempDir()
	crop, path := filepath.Join(dir, "crop.png"), filepath.Join(dir, "report.html")
	if err := os.WriteFile(crop, testpicture.PNG(t, "4711"), 0o666); err != nil {
		t.Fatal(err)
	}
	assessment := assess.Compare(
		[]labels.Label{{Path: crop, Text: "<script>4111"}, {Path: "gone.png", Text: "1"}},
		[]job.Result{{File: crop, Numbers: []numlens.Number{{Text: "4711", Confidence: 0.9, Accepted: true}}}, {File: "gone.png", Error: "it ends early"}},
		true, time.Second)
	if err := SavePictures(path, dir, "numlens eval", assessment); err != nil {
		t.Fatal(err)
	}
	html, _ := os.ReadFile(path)
	for part, count := range map[string]int{
		"data:image/jpeg": 1, "data:image/svg": 2, "&lt;script&gt;4111": 1, "<script": 0, "it ends early": 1,
		"<td><code>1</code></td><td><code>7</code></td><td>1</td>": 1,
		"<td>0.9</td><td>0.00%</td><td>50.00%</td>":                1,
	} {
		if got := strings.Count(string(html), part); got != count {
			t.Errorf("%s stands %d times, want %d", part, got, count)
		}
	}
}
