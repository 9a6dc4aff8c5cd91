package dataset

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numlens/numlens/internal/array"
	"github.com/numlens/numlens/internal/picture"
)

// readFolder reads a folder of array files, of "train" and "test" folders, or of pictures.
func readFolder(ctx context.Context, dir string, options Options) (train, test *Set, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	arrays, folders := map[string]*array.Array{}, map[string]string{}
	for _, entry := range entries {
		path, stem := filepath.Join(dir, entry.Name()), strings.TrimSuffix(entry.Name(), ".gz")
		switch info, err := os.Stat(path); {
		case isHidden(entry.Name()) || err != nil:
		case info.IsDir():
			folders[strings.TrimSuffix(strings.ToLower(entry.Name()), "ing")] = path
		case arrays[stem] == nil && hasEnding(stem, "-ubyte", ".idx", ".npy"):
			if arrays[stem], err = array.ReadFile(path); err != nil {
				return nil, nil, err
			}
		}
	}
	switch {
	case len(arrays) > 0:
		return partsOf(dir, arrays, options)
	case folders["train"] == "" || holdsPictures(folders["train"]): // then it is a class, beside "bus" and "car"
		train, err = readPictureFolder(ctx, dir, options)
		return train, nil, err
	}
	if train, err = readPictureFolder(ctx, folders["train"], options); err != nil || folders["test"] == "" {
		return train, nil, err
	}
	options.Like = &train.Format
	test, err = readPictureFolder(ctx, folders["test"], options)
	return train, test, err
}

func holdsPictures(dir string) bool {
	entries, _ := os.ReadDir(dir) // listPictures reports a failure
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !isHidden(entry.Name()) && picture.HasExtension(entry.Name())
	})
}

// readPictureFolder takes each picture's class from the folder, just inside dir, that holds it.
func readPictureFolder(ctx context.Context, dir string, options Options) (*Set, error) {
	files, err := listPictures(dir)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: the folder holds no pictures, IDX files or npy files", dir)
	}
	if options.Unlabelled {
		return readPictures(ctx, dir, files, nil, options)
	}
	var classes classList
	for _, file := range files {
		inside, _ := filepath.Rel(dir, file)
		class, _, nested := strings.Cut(inside, string(filepath.Separator))
		if !nested {
			return nil, fmt.Errorf("%s has no class: put each picture in a folder named for its class", file)
		}
		if err := classes.add(class); err != nil {
			return nil, fmt.Errorf("%s: the folder's name %w", dir, err)
		}
	}
	return readPictures(ctx, dir, files, &classes, options)
}

// listPictures lists the pictures at any depth, following links that are just inside dir.
func listPictures(dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, top := range entries {
		err = fs.WalkDir(os.DirFS(dir), top.Name(), func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fmt.Errorf("%s: %w", dir, err)
			case isHidden(entry.Name()) && entry.IsDir():
				return fs.SkipDir
			case !isHidden(entry.Name()) && !entry.IsDir() && picture.HasExtension(name):
				files = append(files, filepath.Join(dir, name))
			}
			return nil
		})
		if err != nil {
			break
		}
	}
	return files, err
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }
