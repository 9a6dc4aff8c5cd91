package watch

import (
	"bytes"
	"errors"
	"hash/crc32"
	"image"
	_ "image/jpeg" // for image.DecodeConfig
	_ "image/png"  // likewise
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/picture"
)

const (
	// settle is how long a file whose format has no end mark must stay as it is.
	settle = 250 * time.Millisecond
	// patience is how long a file that does not open gets to be finished, and
	// one that a program is known to be writing gets so many times more.
	patience       = 3 * time.Second
	writerPatience = 20
)

// A file is what is known of one name in the folder.
type file struct {
	path               string
	pending            bool
	foreign, mentioned bool // it was found to be no picture, and the user told

	info    fs.FileInfo // at the last look; nil if it was not there
	changed time.Time   // when that was found to differ
	stage   stage

	taken    fs.FileInfo // when it was last handed on
	checksum uint32      // of what was handed on
}

// A stage is how far the present contents of a file have been examined.
type stage int

const (
	unexamined stage = iota
	noEndMark
	broken
)

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b)
}

func (f *file) gone() bool { return f.info == nil && !isLink(f.path) }

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func (f *file) differs() bool {
	info, _ := os.Stat(f.path)
	return !same(info, f.info)
}

// couldBe reports whether a file that has just got its name may be this one.
func (f *file) couldBe(info fs.FileInfo) bool {
	if f.pending {
		return f.info == nil || os.SameFile(f.info, info)
	}
	return same(f.info, info)
}

// take looks at a pending file, and returns its contents if they are whole and new.
func (f *file) take(patience time.Duration) (job.Input, bool) {
	if !f.pending {
		return job.Input{}, false
	}
	info, err := os.Stat(f.path)
	if !same(info, f.info) {
		f.info, f.changed, f.stage = info, time.Now(), unexamined
	}
	quiet := time.Since(f.changed)
	switch {
	case err != nil && quiet < settle: // word of its new name may be on the way
		return job.Input{}, false
	case err != nil:
		f.pending = false
		if errors.Is(err, fs.ErrNotExist) {
			return job.Input{Name: f.path, Err: errors.New("it vanished before it could be read")}, picture.HasExtension(f.path)
		}
		return job.Load(f.path), true
	case !info.Mode().IsRegular():
		f.pending = false
		return job.Input{}, false
	case !job.IsPicture(f.path): // should it grow into one, an event brings it back
		f.foreign = quiet >= settle
		f.pending = !f.foreign
		return job.Input{}, false
	}

	input, whole := f.loadIfWhole(quiet, patience)
	if !whole || f.differs() {
		return job.Input{}, false
	}
	// A copy's last step is often to set the time, which is no news.
	checksum := crc32.ChecksumIEEE(input.Data)
	news := f.taken == nil || !os.SameFile(f.taken, info) || f.taken.Size() != info.Size() || checksum != f.checksum
	f.pending, f.stage, f.taken, f.checksum = false, unexamined, info, checksum
	return input, news
}

// loadIfWhole examines the contents once at each stage, however often it is called.
func (f *file) loadIfWhole(quiet, patience time.Duration) (job.Input, bool) {
	if f.stage == unexamined {
		if hasEndMark(f.path) {
			return job.Load(f.path), true
		}
		f.stage = noEndMark
	}
	if quiet < settle || quiet < patience && (f.stage == broken || isBeingWritten(f.path)) {
		return job.Input{}, false
	}
	if f.stage == noEndMark {
		if input := job.Load(f.path); job.Opens(input) {
			return input, true
		}
		f.stage = broken
	}
	if quiet < patience || quiet < patience*writerPatience && isBeingWritten(f.path) {
		return job.Input{}, false
	}
	return job.Load(f.path), true
}

// hasEndMark reports whether a file is a JPEG or PNG with its last bytes in place.
func hasEndMark(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	// This reads past EXIF's thumbnail, which ends with a JPEG's mark of its own.
	_, format, err := image.DecodeConfig(file)
	mark, ok := map[string]string{"jpeg": "\xff\xd9", "png": "IEND\xae\x42\x60\x82"}[format]
	if err != nil || !ok {
		return false
	}
	if _, err := file.Seek(-int64(len(mark)), io.SeekEnd); err != nil {
		return false
	}
	tail, err := io.ReadAll(file)
	return err == nil && bytes.Equal(tail, []byte(mark))
}
