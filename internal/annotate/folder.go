package annotate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/numlens/numlens/internal/atomicfile"
	"github.com/numlens/numlens/internal/job"
)

// A Copy is an annotated picture, encoded but not yet saved.
type Copy struct {
	stem, extension string
	data            []byte
	err             error
}

// Make returns a copy for each of an input's results, nil for one that failed.
// A JPEG's copy is a JPEG, and any other's a PNG.
func Make(ctx context.Context, input job.Input, results []job.Result) []*Copy {
	copies, next := make([]*Copy, len(results)), 0
	stem := strings.TrimSuffix(filepath.Base(input.Name), filepath.Ext(input.Name))
	if input.Name == job.StandardInput {
		stem = "stdin"
	}
	// What stops Open has stopped the reading too, and is in the results.
	_ = job.Open(ctx, input, func(page int, img image.Image, err error) {
		if err == nil && next < len(results) && results[next].Error == "" {
			made := &Copy{stem: stem, extension: ".png"}
			if page > 0 {
				made.stem = fmt.Sprintf("%s-page%d", stem, page)
			}
			if bytes.HasPrefix(input.Data, []byte("\xff\xd8")) {
				made.extension = ".jpg"
			}
			made.err = made.encode(img, results[next])
			copies[next] = made
		}
		next++
	})
	return copies
}

func (c *Copy) encode(img image.Image, result job.Result) error {
	canvas, err := drawOn(img, result.Numbers)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if c.extension == ".jpg" {
		err = jpeg.Encode(&file, canvas, &jpeg.Options{Quality: 90})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, canvas)
	}
	c.data = file.Bytes()
	return err
}

// A Folder takes copies, and never replaces a file that is in it.
type Folder struct {
	path     string
	lastUsed map[string]int // for each name that has been taken more than once
}

// NewFolder makes the folder if need be, and checks that it can be written to.
func NewFolder(path string) (*Folder, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	return &Folder{path, map[string]int{}}, atomicfile.Check(filepath.Join(path, "copy.png"))
}

// Save stores a copy under its picture's name, with -2, -3... added if that
// is taken, and returns its path.
func (f *Folder) Save(c *Copy) (string, error) {
	if c.err != nil {
		return "", c.err
	}
	name := c.stem + c.extension
	for count := f.lastUsed[name] + 1; ; count++ {
		path := filepath.Join(f.path, name)
		if count > 1 {
			path = filepath.Join(f.path, fmt.Sprintf("%s-%d%s", c.stem, count, c.extension))
			f.lastUsed[name] = count
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.Write(c.data)
		if err = errors.Join(err, file.Close()); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return path, nil
	}
}
