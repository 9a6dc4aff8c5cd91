package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/numlens/numlens/internal/job"
)

// scan brings what is known in line with the folder, and returns how long to wait before the next.
func (f *Folder) scan() time.Duration {
	start := time.Now()
	if _, err := os.Stat(f.path); errors.Is(err, fs.ErrNotExist) {
		f.err = fmt.Errorf("the folder %s has gone", f.path)
		return scanPause
	}
	listing := job.List([]string{f.path}, f.except)
	for f.watchFolders(listing.Folders) { // what came before a folder's watch began sent no event
		listing = job.List([]string{f.path}, f.except)
	}
	paths := slices.Concat(listing.Pictures, listing.Others)
	left := f.forgetAllBut(paths)
	for _, path := range paths {
		path = filepath.Clean(path)
		known := f.files[path]
		if known == nil {
			known = f.recognise(path, left)
		}
		if known == nil || known.differs() {
			f.expect(path)
		}
	}
	return max(scanPause, 100*time.Since(start))
}

// forgetAllBut drops the files that have left, and returns them by the time of their last change.
func (f *Folder) forgetAllBut(paths []string) map[int64][]*file {
	there, left := map[string]bool{}, map[int64][]*file{}
	for _, path := range paths {
		there[filepath.Clean(path)] = true
	}
	for path, file := range f.files {
		if there[path] || file.pending {
			continue
		}
		delete(f.files, path)
		if file.info != nil {
			changed := file.info.ModTime().UnixNano()
			left[changed] = append(left[changed], file)
		}
	}
	return left
}

// recognise finds the file that has only moved to path, as with a renamed folder.
func (f *Folder) recognise(path string, left map[int64][]*file) *file {
	if len(left) == 0 {
		return nil
	}
	if info, err := os.Stat(path); err == nil {
		for _, file := range left[info.ModTime().UnixNano()] {
			if file.couldBe(info) {
				f.rename(file, path)
				return file
			}
		}
	}
	return nil
}

// watchFolders reports whether any of the folders is new.
func (f *Folder) watchFolders(paths []string) (added bool) {
	for _, path := range paths {
		if path = filepath.Clean(path); !f.folders[path] {
			f.folders[path], added = true, true
			if err := f.events.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				f.notify(fmt.Sprintf("pictures in %q will be noticed late: %v", path, err))
			}
		}
	}
	return added
}

// unwatch forgets a folder and those in it, and reports whether path was one.
func (f *Folder) unwatch(path string) bool {
	if !f.folders[path] {
		return false
	}
	for folder := range f.folders {
		if folder == path || strings.HasPrefix(folder, path+string(filepath.Separator)) {
			delete(f.folders, folder)
			_ = f.events.Remove(folder) // it has often gone by itself
		}
	}
	return true
}
