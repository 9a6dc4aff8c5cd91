// Package safetensors reads and writes floating-point tensors in the safetensors
// format: the length of a JSON header, the header, then the tensors' bytes.
package safetensors

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/x448/float16"
)

// A Tensor is an array of float32 or float16, still in its stored form.
type Tensor struct {
	Shape []int
	half  bool
	bytes []byte
}

// NewTensor stores values, rounded to float16 if half is set.
func NewTensor(values []float32, half bool, shape ...int) Tensor {
	t := Tensor{Shape: shape, half: half}
	t.bytes = make([]byte, 0, len(values)*t.width())
	for _, value := range values {
		if half {
			t.bytes = binary.LittleEndian.AppendUint16(t.bytes, float16.Fromfloat32(value).Bits())
		} else {
			t.bytes = binary.LittleEndian.AppendUint32(t.bytes, math.Float32bits(value))
		}
	}
	return t
}

// Half reports whether the values are stored as float16.
func (t Tensor) Half() bool { return t.half }

func (t Tensor) width() int {
	if t.half {
		return 2
	}
	return 4
}

// Len is the number of values.
func (t Tensor) Len() int { return len(t.bytes) / t.width() }

// Read fills dst with the values from the given one on.
func (t Tensor) Read(dst []float32, first int) {
	src := t.bytes[first*t.width():][:len(dst)*t.width()]
	for i := range dst {
		if t.half {
			dst[i] = float16.Frombits(binary.LittleEndian.Uint16(src[2*i:])).Float32()
		} else {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:]))
		}
	}
}

// A File is named tensors and text about them.
type File struct {
	Metadata map[string]string
	Tensors  map[string]Tensor
}

const metadataKey = "__metadata__"

type entry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// Encode gives the same bytes for the same file.
func (f File) Encode() []byte {
	// Wide values go first, so that all are aligned.
	names := slices.SortedFunc(maps.Keys(f.Tensors), func(a, b string) int {
		return cmp.Or(cmp.Compare(f.Tensors[b].width(), f.Tensors[a].width()), cmp.Compare(a, b))
	})
	header, size := map[string]any{metadataKey: f.Metadata}, int64(0)
	for _, name := range names {
		t := f.Tensors[name]
		header[name] = entry{fmt.Sprint("F", 8*t.width()), t.Shape, [2]int64{size, size + int64(len(t.bytes))}}
		size += int64(len(t.bytes))
	}
	text, _ := json.Marshal(header) // strings and integers cannot fail
	text = append(text, bytes.Repeat([]byte{' '}, -len(text)&7)...)
	data := binary.LittleEndian.AppendUint64(make([]byte, 0, 8+len(text)+int(size)), uint64(len(text)))
	data = append(data, text...)
	for _, name := range names {
		data = append(data, f.Tensors[name].bytes...)
	}
	return data
}

// Begins reports whether data starts as a safetensors file does.
func Begins(data []byte) bool { return len(data) > 8 && data[8] == '{' }

var errCutOff = errors.New("the file is cut off: its header describes more than it holds")

// Decode reads a file. The tensors point into data.
func Decode(data []byte) (File, error) {
	if !Begins(data) {
		return File{}, errors.New("it is not a safetensors file")
	}
	length := binary.LittleEndian.Uint64(data)
	if length > uint64(len(data)-8) {
		return File{}, errCutOff
	}
	var header map[string]json.RawMessage
	if err := json.Unmarshal(data[8:8+length], &header); err != nil {
		return File{}, fmt.Errorf("its header is damaged: %w", err)
	}
	file, body := File{Tensors: map[string]Tensor{}}, data[8+length:]
	claimed := 0
	for _, name := range slices.Sorted(maps.Keys(header)) {
		var err error
		if name == metadataKey {
			err = json.Unmarshal(header[name], &file.Metadata)
		} else {
			file.Tensors[name], err = decodeTensor(header[name], body)
		}
		// Overlapping tensors could make a small file stand for a huge one.
		if claimed += len(file.Tensors[name].bytes); errors.Is(err, errCutOff) || claimed > len(body) {
			return File{}, errCutOff
		} else if err != nil {
			return File{}, fmt.Errorf("its header is damaged at %.40q: %w", name, err)
		}
	}
	return file, nil
}

func decodeTensor(text, body []byte) (Tensor, error) {
	var e entry
	if err := json.Unmarshal(text, &e); err != nil {
		return Tensor{}, err
	}
	if e.Type != "F32" && e.Type != "F16" {
		return Tensor{}, fmt.Errorf("the type %.10q is neither F32 nor F16", e.Type)
	}
	t := Tensor{Shape: e.Shape, half: e.Type == "F16"}
	size := float64(t.width())
	for _, side := range e.Shape {
		size *= float64(max(side, 0))
	}
	start, end := e.Offsets[0], e.Offsets[1]
	if start < 0 || end < start || float64(end-start) != size {
		return Tensor{}, errors.New("its shape and its offsets disagree")
	}
	if end > int64(len(body)) {
		return Tensor{}, errCutOff
	}
	t.bytes = body[start:end]
	return t, nil
}
