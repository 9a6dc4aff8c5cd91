// Package atomicfile replaces files so that a crash leaves the old one or the new one, whole.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts data at path. A file that is there keeps its permissions, and a
// symbolic link keeps pointing at it.
func Write(path string, data []byte) error {
	draft, target, err := begin(path)
	if err != nil {
		return describe(path, err)
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), target)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	} else if folder, err := os.Open(filepath.Dir(target)); err == nil {
		// The new name outlasts a power cut only once its folder is on disk. Not every system can say so.
		_, _ = folder.Sync(), folder.Close()
	}
	return describe(path, err)
}

// Check reports why Write would fail, without touching path. Call it before
// long work whose result goes there.
func Check(path string) error {
	draft, _, err := begin(path)
	if err == nil {
		err = errors.Join(draft.Close(), os.Remove(draft.Name()))
	}
	return describe(path, err)
}

// begin opens a hidden draft beside the file that path leads to.
func begin(path string) (draft *os.File, target string, err error) {
	target, mode := path, fs.FileMode(0o666)
	if old, err := os.Stat(path); err == nil {
		if !old.Mode().IsRegular() {
			return nil, "", errors.New("it is not a regular file")
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return nil, "", err
		}
		mode = old.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(target), ".numlens-"+rand.Text())
	draft, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return draft, target, err
}

// describe names the user's path in place of the draft's.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
