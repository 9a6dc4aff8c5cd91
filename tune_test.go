package numlens_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/testpicture"
)

// folder is a labelled folder under construction.
type folder struct {
	t           *testing.T
	dir, labels string
}

func (f *folder) write(name string, data []byte) {
	if err := os.WriteFile(filepath.Join(f.dir, name), data, 0o600); err != nil {
		f.t.Fatal(err)
	}
}

func (f *folder) add(name, label string, img image.Image) {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		f.t.Fatal(err)
	}
	f.write(name, file.Bytes())
	f.labels += name + "\t" + label + "\n"
	f.write("labels.tsv", []byte(f.labels))
}

// newFolder holds three-digit crops, drawn after a replacement in their labels.
func newFolder(t *testing.T, count int, oldNew ...string) *folder {
	f, random := &folder{t: t, dir: t.TempDir()}, rand.New(rand.NewPCG(1, 2))
	for i := range count {
		label := fmt.Sprintf("%d5%d", random.IntN(10), random.IntN(10))
		f.add(fmt.Sprintf("%d.png", i), label, testpicture.Draw(t, strings.NewReplacer(oldNew...).Replace(label)))
	}
	return f
}

func (f *folder) tune(ctx context.Context, settings numlens.TuneSettings) *numlens.Tuning {
	f.t.Helper()
	tuning, err := numlens.Tune(ctx, f.dir, settings)
	if err != nil {
		f.t.Fatal(err)
	}
	return tuning
}

func TestTuneTeachesANewShape(t *testing.T) {
	tuning := newFolder(t, 30, "5", "X").tune(t.Context(), numlens.TuneSettings{Steps: 60})
	if tuning.Before.Right > 0.5 || tuning.After.Right != 1 || !tuning.Changed || tuning.Calibrated || tuning.Trained+tuning.HeldOut != 30 {
		t.Errorf("got %+v", tuning)
	}
	path := filepath.Join(t.TempDir(), "tuned.safetensors")
	if err := tuning.Model.Save(path); err != nil {
		t.Fatal(err)
	}
	if got := read(t, testpicture.Draw(t, "1X72"), numlens.WithLine(), numlens.WithModelFile(path)); len(got) != 1 || got[0].Text != "1572" {
		t.Errorf("got %+v", got)
	}
}

func TestTuneNamesWhatItDoubtsOrLeavesOut(t *testing.T) {
	f, sheet := newFolder(t, 20), image.Rect(-150, -100, 350, 260)
	f.add("mistyped.png", "4171", testpicture.Draw(t, "4711"))
	f.add("whole.png", "8306", onSheet(testpicture.Draw(t, "LOT 8306"), sheet))
	f.add("elsewhere.png", "99999", onSheet(testpicture.Draw(t, "1234"), sheet))
	f.add("later.png", "", testpicture.Draw(t, "3"))
	tuning := f.tune(t.Context(), numlens.TuneSettings{Steps: 4})
	if d := tuning.Doubtful; len(d) != 1 || d[0].File != "mistyped.png" || d[0].Row != 21 || d[0].Read != "4711" {
		t.Errorf("doubtful: %+v", d)
	}
	if !slices.Equal(tuning.NotFound, []string{"elsewhere.png"}) || !slices.Equal(tuning.Unlabelled, []string{"later.png"}) {
		t.Errorf("not found: %v; unlabelled: %v", tuning.NotFound, tuning.Unlabelled)
	}
}

func TestTuneRepeatsUnderASeed(t *testing.T) {
	f, settings := newFolder(t, 8), numlens.TuneSettings{Steps: 3, Seed: 5}
	if !bytes.Equal(f.tune(t.Context(), settings).Model.Encode(), f.tune(t.Context(), settings).Model.Encode()) {
		t.Error("the models differ")
	}
}

func TestInterruptedTuneKeepsAModel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tuning := newFolder(t, 8).tune(ctx, numlens.TuneSettings{Steps: 100_000, Progress: func(int, int) { cancel() }})
	if !tuning.Interrupted || tuning.Model == nil || tuning.After.Right < tuning.Before.Right {
		t.Errorf("got %+v", tuning)
	}
}

func TestTuneNamesBadInputBeforeTraining(t *testing.T) {
	damaged := newFolder(t, 8)
	damaged.write("2.png", []byte("\x89PNG"))
	for want, f := range map[string]*folder{"row 3: 2.png: the PNG ends early": damaged, "at least 5": newFolder(t, 4)} {
		if _, err := numlens.Tune(t.Context(), f.dir, numlens.TuneSettings{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
