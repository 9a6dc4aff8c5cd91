package job

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numlens/numlens/internal/picture"
)

// StandardInput is the path that stands for standard input.
const StandardInput = "-"

// A Listing is what some paths lead to.
type Listing struct {
	// Pictures are the paths as given, each folder replaced by the pictures at
	// any depth in it, by name. What cannot be opened is here too, so that
	// Load reports it.
	Pictures []string
	// Folders are the folders that were looked through.
	Folders []string
	// Others are the entries of those folders that are hidden or not pictures.
	Others []string
}

// List finds the pictures that paths lead to. It does not descend into the
// folder except, which may be "".
func List(paths []string, except string) Listing {
	var listing Listing
	var avoid []fs.FileInfo
	if info, err := os.Stat(except); err == nil {
		avoid = append(avoid, info)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() && path != StandardInput {
			listing.addFolder(path, append(avoid, info))
		} else {
			listing.Pictures = append(listing.Pictures, path)
		}
	}
	return listing
}

// addFolder follows links, but none that leads back into a folder above.
func (l *Listing) addFolder(folder string, avoid []fs.FileInfo) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		l.Pictures = append(l.Pictures, folder)
		return
	}
	l.Folders = append(l.Folders, folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if path == StandardInput {
			path = "." + string(filepath.Separator) + path
		}
		if IsHidden(path) {
			l.Others = append(l.Others, path)
			continue
		}
		if entry.Type().IsRegular() && picture.HasExtension(path) { // the usual case needs no system call
			l.Pictures = append(l.Pictures, path)
			continue
		}
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			if !slices.ContainsFunc(avoid, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
				l.addFolder(path, append(avoid, info))
			}
		case err != nil || info.Mode().IsRegular() && IsPicture(path):
			l.Pictures = append(l.Pictures, path)
		default:
			l.Others = append(l.Others, path)
		}
	}
}

// IsHidden reports whether a file's name starts with a dot, as those of
// thumbnails, drafts and macOS's "._" companions do.
func IsHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// IsPicture reports whether a regular file is named like a picture, starts
// like one, or cannot be looked into and so may be one.
func IsPicture(path string) bool {
	if picture.HasExtension(path) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	start, err := readStart(file)
	return err != nil || picture.HasSignature(start)
}

// readStart reads enough to tell a file's format.
func readStart(file io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(file, 512)) }

// Inputs loads the pictures one after another.
func (l Listing) Inputs() iter.Seq[Input] {
	return func(yield func(Input) bool) {
		for _, path := range l.Pictures {
			if !yield(Load(path)) {
				return
			}
		}
	}
}

// Load reads a file, or standard input. Of one that is no picture, and may be a film, it takes only the start.
func Load(path string) Input {
	data, err := load(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return Input{Name: path, Data: data, Err: err}
}

func load(path string) ([]byte, error) {
	file := os.Stdin
	if path != StandardInput {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > picture.MaxBytes {
		return nil, picture.ErrTooLarge
	}
	start, err := readStart(file)
	if err != nil || !picture.HasSignature(start) {
		return start, err
	}
	data := bytes.NewBuffer(append(make([]byte, 0, info.Size()+bytes.MinRead), start...))
	if _, err = data.ReadFrom(io.LimitReader(file, picture.MaxBytes)); data.Len() > picture.MaxBytes {
		return nil, picture.ErrTooLarge // a pipe has no size to go by
	}
	return data.Bytes(), err
}
