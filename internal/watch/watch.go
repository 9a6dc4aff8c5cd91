// Package watch follows the pictures that arrive in a folder.
package watch

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/numlens/numlens/internal/job"
)

const (
	lookPause = 5 * time.Millisecond // between looks at files that are being written
	scanPause = 2 * time.Second      // at least, between listings of the whole folder
)

// A Folder is being watched, with the folders in it.
type Folder struct {
	path, except string
	events       *fsnotify.Watcher
	notify       func(string)
	patience     time.Duration
	err          error

	files   map[string]*file // all that are there, so as to know each again
	pending []*file          // those that may have something new, in order of arrival
	renamed *file            // the one that the last event took a name from
	folders map[string]bool
}

// Open starts to watch a folder, but for the folder except, which may be "".
// It gives notify a line for each file that is not a picture.
func Open(path, except string, notify func(string)) (*Folder, error) {
	path = filepath.Clean(path)
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", path)
	}
	events, err := fsnotify.NewBufferedWatcher(1024)
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", path, err)
	}
	return &Folder{
		path: path, except: except, events: events, notify: notify, patience: patience,
		files: map[string]*file{}, folders: map[string]bool{},
	}, nil
}

// Close ends the watch.
func (f *Folder) Close() error { return f.events.Close() }

// Err says why Pictures ended, if it was not that ctx was done.
func (f *Folder) Err() error { return f.err }

// Pictures yields the pictures that are there, and then each new or changed
// one as soon as it is completely written, until ctx is done.
func (f *Folder) Pictures(ctx context.Context) iter.Seq[job.Input] {
	return func(yield func(job.Input) bool) {
		// Events bring pictures at once. Scans catch what no event tells of, as on a network drive.
		scans := time.NewTimer(f.scan())
		looks := time.Tick(lookPause)
		for f.err == nil {
			var look <-chan time.Time
			if len(f.pending) > 0 {
				look = looks
			}
			select {
			case <-ctx.Done():
				return
			case event, open := <-f.events.Events:
				if !open {
					return
				}
				if f.note(event) {
					scans.Reset(0)
				}
			case <-f.events.Errors: //nolint:errcheck // whatever the cause, events were lost, and a scan finds their files
				scans.Reset(0)
			case <-scans.C:
				scans.Reset(f.scan())
			case <-look:
				if !f.look(ctx, yield) {
					return
				}
			}
		}
	}
}

// look yields the pending files that are ready, and reports whether to go on.
func (f *Folder) look(ctx context.Context, yield func(job.Input) bool) bool {
	f.catchUp()
	for _, file := range f.pending {
		if ctx.Err() != nil {
			return false
		}
		input, ok := file.take(f.patience)
		if ok && !yield(input) {
			return false
		}
		if file.foreign && !file.mentioned {
			file.mentioned = true
			f.notify(fmt.Sprintf("passed over %q, which is not a picture", file.path))
		}
	}
	f.pending = slices.DeleteFunc(f.pending, func(file *file) bool {
		if !file.pending && file.gone() && f.files[file.path] == file {
			delete(f.files, file.path)
		}
		return !file.pending
	})
	return true
}

// catchUp takes the events that have come, so that a file is known by its latest name.
func (f *Folder) catchUp() {
	for range len(f.events.Events) {
		if f.note(<-f.events.Events) {
			f.scan()
		}
	}
}

// note takes in an event, and reports whether it calls for a scan.
func (f *Folder) note(event fsnotify.Event) bool {
	path, renamed := filepath.Clean(event.Name), f.renamed
	f.renamed = nil
	switch {
	case event.Has(fsnotify.Remove | fsnotify.Rename):
		if file := f.files[path]; file != nil && !file.pending {
			delete(f.files, path)
			f.renamed = file
		} else if event.Has(fsnotify.Rename) {
			f.renamed = file
		}
		return f.unwatch(path)
	case event.Has(fsnotify.Create):
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			return true
		}
		if renamed != nil && err == nil && renamed.couldBe(info) {
			f.rename(renamed, path)
		}
		f.expect(path)
	case event.Has(fsnotify.Write) && !f.folders[path]:
		f.expect(path)
	}
	return false
}

// rename has a file keep its history, so that it is neither missed nor read again.
func (f *Folder) rename(file *file, path string) {
	if f.files[file.path] == file {
		delete(f.files, file.path)
	}
	if replaced := f.files[path]; replaced != nil {
		replaced.pending = false
	}
	if file.path = path; isDraft(path) {
		file.pending = false
		return
	}
	f.files[path] = file
}

// expect puts a file in line to be looked at.
func (f *Folder) expect(path string) {
	if isDraft(path) {
		return
	}
	known := f.files[path]
	if known == nil {
		known = &file{path: path}
		f.files[path] = known
	}
	if !known.pending {
		known.pending, known.changed = true, time.Now()
		f.pending = append(f.pending, known)
	}
}

// isDraft reports whether a file is named as programs name one that they will rename when it is whole.
func isDraft(path string) bool {
	drafts := []string{".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload"}
	return job.IsHidden(path) || slices.Contains(drafts, strings.ToLower(filepath.Ext(path)))
}
