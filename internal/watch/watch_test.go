package watch

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/bmp"

	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/testpicture"
)

// A rig is a watched folder, and a picture to drop into it.
type rig struct {
	*testing.T
	dir     string
	png     []byte
	folder  *Folder
	inputs  chan job.Input
	notices chan string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	return &rig{T: t, dir: t.TempDir(), png: testpicture.PNG(t, "1"), inputs: make(chan job.Input), notices: make(chan string, 10)}
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) start(patience time.Duration) {
	var err error
	r.folder, err = Open(r.dir, r.path("copies"), func(notice string) { r.notices <- notice })
	r.check(err)
	r.folder.patience = patience
	ctx, cancel := context.WithCancel(r.Context())
	go func() {
		defer close(r.inputs)
		for input := range r.folder.Pictures(ctx) {
			r.inputs <- input
		}
	}()
	r.Cleanup(func() {
		cancel()
		for input := range r.inputs {
			r.Errorf("%s came unasked", input.Name)
		}
		r.check(r.folder.Close())
	})
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

// add appends to a file, making it and its folder if need be.
func (r *rig) add(name string, data []byte) {
	r.Helper()
	r.check(os.MkdirAll(filepath.Dir(r.path(name)), 0o777))
	file, err := os.OpenFile(r.path(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	r.check(err)
	_, err = file.Write(data)
	r.check(err)
	r.check(file.Close())
}

func (r *rig) want(name string, data []byte) job.Input {
	r.Helper()
	got := <-r.inputs
	if got.Name != r.path(name) || !bytes.Equal(got.Data, data) {
		r.Fatalf("got %d bytes of %s (%v), want %d of %s", len(got.Data), got.Name, got.Err, len(data), name)
	}
	return got
}

// wantNothing shows that nothing comes ahead of a later picture.
func (r *rig) wantNothing() {
	r.Helper()
	time.Sleep(settle + 50*time.Millisecond)
	name := fmt.Sprint(time.Now().UnixNano(), ".png")
	r.add(name, r.png)
	r.want(name, r.png)
}

func TestWhatIsThereComesFirstAndABurstLosesNothing(t *testing.T) {
	r := newRig(t)
	r.add("b.png", r.png)
	r.add("a/z.PNG", r.png)
	r.start(time.Hour)
	r.want("a/z.PNG", r.png)
	const burst = 1500 // more than the buffer of events, while the reader is busy
	for i := range burst {
		r.add(fmt.Sprint(i, ".png"), r.png)
	}
	r.want("b.png", r.png)
	var names []string
	for range burst {
		names = append(names, (<-r.inputs).Name)
	}
	if slices.Sort(names); len(slices.Compact(names)) != burst {
		t.Error("a picture came twice")
	}
	r.wantNothing()
}

func TestAPictureComesOnlyOnceItIsWhole(t *testing.T) {
	r := newRig(t)
	var plain, bitmap bytes.Buffer
	r.check(jpeg.Encode(&plain, testpicture.Draw(t, "2"), nil))
	r.check(bmp.Encode(&bitmap, testpicture.Draw(t, "3")))
	thumbnail := []byte("\xff\xd8\xff\xe1\x00\x06\xff\xd8\xff\xd9")
	photo := slices.Concat(thumbnail, plain.Bytes()[2:])
	r.start(time.Hour)
	r.add("a.png", r.png[:len(r.png)-1])
	r.add("b.jpg", thumbnail)
	r.add("c.bmp", bitmap.Bytes()[:1500])
	r.wantNothing()
	r.add("a.png", r.png[len(r.png)-1:])
	r.want("a.png", r.png)
	r.add("b.jpg", photo[len(thumbnail):])
	r.want("b.jpg", photo)
	r.add("c.bmp", bitmap.Bytes()[1500:])
	r.want("c.bmp", bitmap.Bytes())
}

func TestAFileThatOpensButIsStillBeingWrittenWaits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells")
	}
	r := newRig(t)
	var bitmap bytes.Buffer
	r.check(bmp.Encode(&bitmap, testpicture.Draw(t, "3")))
	file, err := os.Create(r.path("a.bmp"))
	r.check(err)
	defer file.Close()
	if !isBeingWritten(file.Name()) {
		t.Skip("this file system has no leases")
	}
	_, err = file.Write(bitmap.Bytes())
	r.check(err)
	r.start(time.Hour)
	r.wantNothing()
	r.check(file.Close())
	r.want("a.bmp", bitmap.Bytes())
}

func TestOnlyNewContentsAreNews(t *testing.T) {
	r := newRig(t)
	r.start(time.Hour)
	r.add("a.png.part", r.png)
	r.add(".a.png", r.png)
	r.add("copies/a.png", r.png)
	r.wantNothing()
	r.check(os.Rename(r.path("a.png.part"), r.path("a.png")))
	r.want("a.png", r.png)

	r.check(os.Chtimes(r.path("a.png"), time.Time{}, time.Unix(1e9, 0)))
	r.wantNothing()
	r.check(os.Rename(r.path("a.png"), r.path("b.png")))
	r.wantNothing()

	other := testpicture.PNG(t, "2")
	r.check(os.WriteFile(r.path("b.png"), other, 0o666))
	r.want("b.png", other)
	r.check(os.Remove(r.path("b.png")))
	r.wantNothing()
	r.add("b.png", other)
	r.want("b.png", other)
	r.add("new/folder/c.png", other)
	r.want("new/folder/c.png", other)
	r.check(os.Rename(r.path("new"), r.path("old")))
	r.wantNothing()
}

func TestBrokenVanishedAndOtherFilesAreReportedAndWatchingGoesOn(t *testing.T) {
	r := newRig(t)
	r.add("broken.png", r.png[:40])
	r.add("notes.txt", []byte("not a picture"))
	r.start(settle)
	r.want("broken.png", r.png[:40])
	if notice := <-r.notices; !strings.Contains(notice, "notes.txt") {
		t.Errorf("got %s", notice)
	}
	r.add("notes.txt", []byte(", still"))
	r.add("a.png", r.png)
	r.add("b.png", r.png)
	r.want("a.png", r.png)
	r.add("gone.png", nil) // while b.png waits to be taken
	r.check(os.Remove(r.path("gone.png")))
	r.want("b.png", r.png)
	if got := r.want("gone.png", nil); got.Err == nil {
		t.Error("a vanished file has no error")
	}
	r.wantNothing()
	if len(r.notices) > 0 {
		t.Errorf("said again: %s", <-r.notices)
	}
}

func TestWatchingEndsWithItsFolder(t *testing.T) {
	r := newRig(t)
	r.add("a.png", r.png)
	r.start(time.Hour)
	r.want("a.png", r.png)
	r.check(os.RemoveAll(r.dir))
	if input, open := <-r.inputs; open || r.folder.Err() == nil {
		t.Errorf("got %s and %v", input.Name, r.folder.Err())
	}
}
