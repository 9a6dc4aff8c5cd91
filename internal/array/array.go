// Package array reads the arrays in IDX and NumPy files, and holds numbers in
// a byte each for as long as they fit.
package array

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// MaxValues is how many values an array may hold.
const MaxValues = 1<<31 - 1

// An Array holds its values row by row, in one of its three slices.
type Array struct {
	Dims   []int
	Bytes  []byte
	Floats []float32
	Text   []string
}

// Len returns the number of values.
func (a *Array) Len() int { return len(a.Bytes) + len(a.Floats) + len(a.Text) }

// At returns a number.
func (a *Array) At(i int) float32 {
	if a.Floats != nil {
		return a.Floats[i]
	}
	return float32(a.Bytes[i])
}

// Append adds numbers, and moves to Floats at the first that is no byte. It leaves Dims alone.
func (a *Array) Append(values []float32) {
	if a.Floats == nil {
		start := len(a.Bytes)
		a.Bytes = roomFor(a.Bytes, len(values))[:start+len(values)]
		fit, added := true, a.Bytes[start:]
		for i, value := range values {
			added[i] = byte(int32(value))
			fit = fit && float32(added[i]) == value
		}
		if fit {
			return
		}
		a.Floats = make([]float32, start, cap(a.Bytes))
		for i := range a.Floats {
			a.Floats[i] = float32(a.Bytes[i])
		}
		a.Bytes = nil
	}
	a.Floats = append(roomFor(a.Floats, len(values)), values...)
}

// roomFor doubles where append would add a quarter, and so copy five times as much.
func roomFor[T any](values []T, more int) []T {
	if len(values)+more > cap(values) {
		return slices.Grow(values, max(more, len(values)))
	}
	return values
}

// Transposed returns the array with its axes in the order given, as in NumPy.
func (a *Array) Transposed(axes ...int) *Array {
	result := &Array{}
	strides := make([]int, len(axes))
	for i, axis := range axes {
		result.Dims, strides[i] = append(result.Dims, a.Dims[axis]), 1
		for _, size := range a.Dims[axis+1:] {
			strides[i] *= size
		}
	}
	result.Bytes = gather(slices.Clone(a.Bytes)[:0], a.Bytes, result.Dims, strides)
	result.Floats = gather(slices.Clone(a.Floats)[:0], a.Floats, result.Dims, strides)
	result.Text = gather(slices.Clone(a.Text)[:0], a.Text, result.Dims, strides)
	return result
}

func gather[T any](dst, src []T, dims, strides []int) []T {
	switch {
	case len(src) == 0:
		return dst
	case len(dims) == 0:
		return append(dst, src[0])
	}
	for i := range dims[0] {
		dst = gather(dst, src[i*strides[0]:], dims[1:], strides[1:])
	}
	return dst
}

// ReadFile reads an IDX or npy file, gzipped or not. Errors name the file.
func ReadFile(path string) (array *Array, err error) {
	err = Open(path, func(content *bufio.Reader, size int64) error {
		array, err = Read(content, size)
		return err
	})
	return array, err
}

// Open lends the content of a file, unpacked if it is gzipped, with the file's
// size. It puts the file's name in front of any error.
func Open(path string, use func(content *bufio.Reader, size int64) error) error {
	err := open(path, use)
	if failure, ok := err.(*fs.PathError); ok { //nolint:errorlint // only a bare one would say the name twice
		err = failure.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("the file ends early")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func open(path string, use func(*bufio.Reader, int64) error) error {
	const bufferSize = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	content := bufio.NewReaderSize(file, bufferSize)
	if start, _ := content.Peek(2); string(start) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(content)
		if err != nil {
			return err
		}
		content = bufio.NewReaderSize(unpacked, bufferSize)
	}
	return use(content, info.Size())
}

// Begins reports whether content starts like a file that Read takes.
func Begins(content *bufio.Reader) bool {
	start, _ := content.Peek(len(npyMagic))
	return isIDX(start) || string(start) == npyMagic
}

// Read reads the whole of an IDX or npy file. Its size on disk, packed or not,
// bounds the memory that is taken on the header's word alone.
func Read(content *bufio.Reader, size int64) (*Array, error) {
	switch start, err := content.Peek(len(npyMagic)); {
	case isIDX(start):
		return readIDX(content, size)
	case string(start) == npyMagic:
		return readNPY(content, size)
	case err != nil:
		return nil, err
	}
	return nil, errors.New("it is neither an IDX nor an npy file")
}
