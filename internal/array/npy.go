package array

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const npyMagic = "\x93NUMPY"

var errNPYHeader = errors.New("its npy header is damaged")

func readNPY(content io.Reader, fileSize int64) (*Array, error) {
	header, err := readNPYHeader(content)
	if err != nil {
		return nil, err
	}
	field := func(pattern string) []string { return regexp.MustCompile(pattern).FindStringSubmatch(header) }
	shape, description := field(`'shape': *\(([^)]*)\)`), field(`'descr': *('[^']*'|\[)`)
	if shape == nil || description == nil {
		return nil, errNPYHeader
	}
	stored, err := parseElement(strings.Trim(description[1], "'"))
	if err != nil {
		return nil, err
	}
	var dims []int
	for text := range strings.FieldsFuncSeq(shape[1], func(r rune) bool { return r == ',' || r == ' ' }) {
		size, err := strconv.Atoi(text)
		if err != nil {
			return nil, errNPYHeader
		}
		dims = append(dims, size)
	}
	array, err := stored.read(content, dims, fileSize)
	if err != nil || field(`'fortran_order': *True`) == nil {
		return array, err
	}
	slices.Reverse(array.Dims)
	axes := make([]int, len(dims))
	for i := range axes {
		axes[i] = len(axes) - 1 - i
	}
	return array.Transposed(axes...), nil
}

// readNPYHeader returns the Python dictionary that describes the array.
func readNPYHeader(content io.Reader) (string, error) {
	var start struct {
		_        [len(npyMagic)]byte
		Major, _ uint8
		Length   uint16
	}
	var lengthHigh uint16
	err := binary.Read(content, binary.LittleEndian, &start)
	if err == nil && start.Major > 1 {
		err = binary.Read(content, binary.LittleEndian, &lengthHigh)
	}
	if err != nil {
		return "", err
	}
	if lengthHigh != 0 {
		return "", errNPYHeader
	}
	header := make([]byte, start.Length)
	_, err = io.ReadFull(content, header)
	return string(header), err
}

// parseElement reads a NumPy type such as "<f4" or "|u1".
func parseElement(description string) (element, error) {
	const longestText = 1024
	if len(description) >= 3 {
		stored := element{kind: description[1], order: binary.LittleEndian}
		if description[0] == '>' {
			stored.order = binary.BigEndian
		}
		stored.size, _ = strconv.Atoi(description[2:])
		switch code := description[1:]; {
		case code == "b1":
			stored.kind = 'u'
			return stored, nil
		case slices.Contains(strings.Fields("u1 u2 u4 u8 i1 i2 i4 i8 f4 f8"), code):
			return stored, nil
		case stored.size < 1 || stored.size > longestText:
		case stored.kind == 'U':
			stored.size *= 4
			return stored, nil
		case stored.kind == 'S':
			return stored, nil
		}
	}
	return element{}, fmt.Errorf("NumPy's type %q cannot be read; save the array with astype('float32') or astype(str)", description)
}
