package array

import (
	"encoding/binary"
	"fmt"
	"io"
)

// An IDX file starts with two zeros, a type and a number of dimensions.
func isIDX(start []byte) bool {
	return len(start) >= 4 && start[0] == 0 && start[1] == 0 && start[2] != 0 && start[3] != 0
}

func readIDX(content io.Reader, fileSize int64) (*Array, error) {
	var header struct{ _, _, Type, Rank uint8 }
	if err := binary.Read(content, binary.BigEndian, &header); err != nil {
		return nil, err
	}
	stored, known := map[uint8]element{
		0x08: {kind: 'u', size: 1}, 0x09: {kind: 'i', size: 1}, 0x0b: {kind: 'i', size: 2},
		0x0c: {kind: 'i', size: 4}, 0x0d: {kind: 'f', size: 4}, 0x0e: {kind: 'f', size: 8},
	}[header.Type]
	if !known {
		return nil, fmt.Errorf("its header names the type %#02x, which IDX does not have", header.Type)
	}
	sizes := make([]uint32, header.Rank)
	if err := binary.Read(content, binary.BigEndian, sizes); err != nil {
		return nil, err
	}
	dims := make([]int, len(sizes))
	for i, size := range sizes {
		dims[i] = int(size)
	}
	stored.order = binary.BigEndian
	return stored.read(content, dims, fileSize)
}
