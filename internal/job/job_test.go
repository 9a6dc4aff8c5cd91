package job

import (
	"context"
	"errors"
	"image"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/numlens/numlens/internal/testpicture"
)

// endless yields inputs named 0, 1, 2... and counts them.
func endless(taken *atomic.Int64, data []byte) func(func(Input) bool) {
	return func(yield func(Input) bool) {
		for i := 0; taken.Add(1) > 0 && yield(Input{Name: strconv.Itoa(i), Data: data}); i++ {
			continue
		}
	}
}

func TestEachKeepsOrderUsesEveryWorkerAndRunsLittleAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers, count = 4, 400
		var taken atomic.Int64
		emitted, enough, start := 0, errors.New("enough"), time.Now()
		err := Each(t.Context(), endless(&taken, nil), workers, func(_ context.Context, input Input) int {
			n, _ := strconv.Atoi(input.Name)
			time.Sleep(time.Duration(3-n%3) * time.Second) // on the bubble's clock
			return n
		}, func(n int) error {
			if n != emitted || taken.Load() > int64(emitted+workers*lead+2) {
				t.Fatalf("output %d is %d, with %d inputs taken", emitted, n, taken.Load())
			}
			if emitted++; emitted == count {
				return enough
			}
			return nil
		})
		if took := time.Since(start); !errors.Is(err, enough) || took > (2*count/workers+6)*time.Second {
			t.Errorf("got %v after %v", err, took)
		}
	})
}

func TestEachEmitsNothingOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var taken atomic.Int64
	err := Each(ctx, endless(&taken, nil), 2, func(context.Context, Input) bool {
		cancel()
		return false
	}, func(bool) error { return errors.New("emitted") })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWhatOutgrowsABudgetGoesAlone(t *testing.T) {
	b := newBudget(10)
	if err := b.take(t.Context(), 1000); err != nil || b.free.TryAcquire(1) {
		t.Fatalf("got %v, or room beside it", err)
	}
	if b.give(1000); !b.free.TryAcquire(10) {
		t.Error("the room was not given back")
	}
}

func TestAPanicIsOneFilesError(t *testing.T) {
	err := Open(t.Context(), Input{Data: testpicture.PNG(t, "1")}, func(int, image.Image, error) { panic("oops") })
	if err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}

func TestListAccountsForEveryEntry(t *testing.T) {
	png := testpicture.PNG(t, "1")
	t.Chdir(t.TempDir())
	for name, data := range map[string][]byte{
		"in/b.JPG": nil, "in/a/相片 1.png": png, "in/no-extension": png, "in/phone.heic": nil,
		"in/labels.tsv": []byte("file\ttext"), "in/._b.JPG": nil, "in/copies/a.png": png, "elsewhere/c.png": png,
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Symlink("..", "in/a/loop"), os.Symlink("../elsewhere", "in/link"), os.Symlink("absent", "in/z.png")); err != nil {
		t.Skip(err)
	}
	got := List([]string{"-", "in", "absent"}, "in/copies")
	want := Listing{
		Pictures: []string{"-", "in/a/相片 1.png", "in/b.JPG", "in/link/c.png", "in/no-extension", "in/phone.heic", "in/z.png", "absent"},
		Folders:  []string{"in", "in/a", "in/link"},
		Others:   []string{"in/._b.JPG", "in/labels.tsv"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	if input := Load("absent"); Failure(input.Name, 0, input.Err).Error != "absent: no such file or directory" {
		t.Errorf("got %v", input.Err)
	}
}

func FuzzOptionsSurviveTheirQuery(f *testing.F) {
	for _, seed := range []string{"", "line&pattern=%5Cd%2B&check=GTIN", "min_confidence=0&region=1,+2,30,40", "region=1,2,0,4"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		values, _ := url.ParseQuery(query)
		if options, err := ParseOptions(values); err == nil {
			again, err := ParseOptions(options.Values())
			if err != nil || again.Values().Encode() != options.Values().Encode() || again.Region != options.Region {
				t.Errorf("%+v came back as %+v, %v", options, again, err)
			}
		}
	})
}

func TestABadOptionIsNamed(t *testing.T) {
	for _, query := range []string{"line=perhaps", "colour=red", "region=1,2,3", "region=-1,2,3,4", "min-confidence=high", "check=a&check=b"} {
		values, _ := url.ParseQuery(query)
		_, err := ParseOptions(values)
		if name := query[:slices.Index([]byte(query), '=')]; err == nil || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: got %v", query, err)
		}
	}
}

func TestOnlyTheStartOfAFilmIsLoaded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "film.jpg")
	if err := os.WriteFile(path, make([]byte, 1<<20), 0o666); err != nil {
		t.Fatal(err)
	}
	if input := Load(path); len(input.Data) > 1000 || Opens(input) {
		t.Errorf("loaded %d bytes, with %v", len(input.Data), input.Err)
	}
}
