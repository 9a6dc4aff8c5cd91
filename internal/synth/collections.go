package synth

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/numlens/numlens/internal/array"
	"github.com/numlens/numlens/internal/picture"
)

// collection names the IDX files of a set of handwritten digits, light on dark.
type collection struct {
	images, labels string
	writers        string // may be empty
}

func collectionWithWriters(dir string) collection {
	return collection{dir + "/images-idx3-ubyte.gz", dir + "/labels-idx1-ubyte.gz", dir + "/writers-idx1-ubyte.gz"}
}

var collections = []weighted[collection]{
	{38, collection{images: "mnist/train-images-idx3-ubyte.gz", labels: "mnist/train-labels-idx1-ubyte.gz"}},
	{28, collectionWithWriters("swiss")},
	{22, collectionWithWriters("pendigits")},
	{12, collectionWithWriters("bhmsds")},
}

// writer holds one person's examples of each digit, which are traced when first used.
type writer [10][]func() shape

func loadCollections(dir string) ([]weighted[[]writer], error) {
	var loaded []weighted[[]writer]
	for _, c := range collections {
		writers, err := c.value.load(dir)
		if err != nil {
			return nil, err
		}
		loaded = append(loaded, weighted[[]writer]{c.share, writers})
	}
	return loaded, nil
}

func (c collection) load(dir string) ([]writer, error) {
	images, err := array.ReadFile(filepath.Join(dir, c.images))
	if err != nil {
		return nil, err
	}
	labels, err := array.ReadFile(filepath.Join(dir, c.labels))
	if err != nil {
		return nil, err
	}
	who := &array.Array{Bytes: make([]byte, labels.Len())}
	if c.writers != "" {
		if who, err = array.ReadFile(filepath.Join(dir, c.writers)); err != nil {
			return nil, err
		}
	}
	count := len(labels.Bytes)
	if count == 0 || len(images.Dims) != 3 || images.Dims[0] != count || images.Bytes == nil || len(who.Bytes) != count || slices.Max(labels.Bytes) > 9 {
		return nil, fmt.Errorf("%s: not grey pictures with a digit and a writer for each", filepath.Join(dir, c.images))
	}
	writers := make([]writer, int(slices.Max(who.Bytes))+1)
	width, size := images.Dims[2], images.Dims[1]*images.Dims[2]
	for i, digit := range labels.Bytes {
		examples := &writers[who.Bytes[i]][digit]
		*examples = append(*examples, sync.OnceValue(func() shape { return traceDigit(images.Bytes[i*size:][:size], width) }))
	}
	writers = slices.DeleteFunc(writers, func(w writer) bool {
		return slices.ContainsFunc(w[:], func(examples []func() shape) bool { return examples == nil })
	})
	if len(writers) == 0 {
		return nil, fmt.Errorf("%s: no writer has all ten digits", filepath.Join(dir, c.labels))
	}
	return writers, nil
}

// traceDigit returns a digit's strokes, scaled to a height of 1 unless that would make it very wide.
func traceDigit(pixels []byte, width int) shape {
	const side, widest = 52, 1.15
	small, large := picture.NewPlane(width, len(pixels)/width), picture.NewPlane(side, side)
	for i, v := range pixels {
		small.Pix[i] = float32(v)
	}
	picture.Resize(large, small)
	strokes := trace(large, 0.42*slices.Max(large.Pix))
	b := strokes.bounds()
	size := max(b.height(), b.width()/widest)
	return strokes.moved(func(p point) point {
		return point{(p.x - b.left) / size, 0.5 + (p.y-(b.top+b.bottom)/2)/size}
	})
}
