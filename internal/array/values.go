package array

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

// An element says how one value is stored, in NumPy's terms.
type element struct {
	kind  byte // 'u', 'i', 'f', or 'S' and 'U' for text
	size  int
	order binary.ByteOrder
}

// read reads an array's values, which must end the file.
func (e element) read(content io.Reader, dims []int, fileSize int64) (*Array, error) {
	const chunkBytes, usualPacking = 64 << 10, 8
	count := 1
	for _, size := range dims {
		if size < 0 || size > 0 && count > MaxValues/size {
			return nil, fmt.Errorf("its header claims the shape %v, past the limit of %d values", dims, MaxValues)
		}
		count *= size
	}
	array := &Array{Dims: dims}
	if e.kind == 'u' || e.kind == 'i' {
		array.Bytes = make([]byte, 0, min(int64(count), usualPacking*fileSize))
	}
	chunk := make([]byte, max(chunkBytes/e.size, 1)*e.size)
	numbers := make([]float32, len(chunk)/e.size)
	for array.Len() < count {
		n, err := io.ReadFull(content, chunk[:min(count-array.Len(), len(numbers))*e.size])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, fmt.Errorf("the file ends early: its header claims %d values and it holds %d", count, array.Len()+n/e.size)
		} else if err != nil {
			return nil, err
		}
		e.decode(array, chunk[:n], numbers[:n/e.size])
	}
	// Reading on to the end also has gzip and zip test their checksums.
	if _, err := io.ReadFull(content, chunk[:1]); err == nil {
		return nil, fmt.Errorf("it holds more than the %d values that its header claims", count)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return array, nil
}

// decode appends the values in chunk to array, by way of numbers.
func (e element) decode(array *Array, chunk []byte, numbers []float32) {
	switch {
	case e.kind == 'u' && e.size == 1:
		array.Bytes = append(roomFor(array.Bytes, len(chunk)), chunk...)
	case e.kind == 'S' || e.kind == 'U':
		for i := range numbers {
			array.Text = append(array.Text, e.text(chunk[i*e.size:][:e.size]))
		}
	default:
		for i := range numbers {
			numbers[i] = e.number(chunk[i*e.size:])
		}
		array.Append(numbers)
	}
}

func (e element) number(stored []byte) float32 {
	bits := uint64(stored[0])
	switch e.size {
	case 2:
		bits = uint64(e.order.Uint16(stored))
	case 4:
		bits = uint64(e.order.Uint32(stored))
	case 8:
		bits = e.order.Uint64(stored)
	}
	switch unused := 64 - 8*e.size; {
	case e.kind == 'u':
		return float32(bits)
	case e.kind == 'i':
		return float32(int64(bits<<unused) >> unused)
	case e.size == 4:
		return math.Float32frombits(uint32(bits))
	}
	return float32(math.Float64frombits(bits))
}

func (e element) text(stored []byte) string {
	text := string(stored)
	if e.kind == 'U' {
		letters := make([]rune, len(stored)/4)
		for i := range letters {
			letters[i] = rune(e.order.Uint32(stored[4*i:]))
		}
		text = string(letters)
	}
	return strings.TrimRight(text, "\x00")
}
