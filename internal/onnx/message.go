package onnx

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. The field numbers in this file are those of onnx.proto.
type message []byte

func (m message) number(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

func repeated[T any](m message, add func(message, protowire.Number, T) message, field protowire.Number, values []T) message {
	for _, value := range values {
		m = add(m, field, value)
	}
	return m
}

const (
	float32Type = 1
	int64Type   = 7
)

func tensorProto(name string, elementType int, dims []int, values any) message {
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // a slice of numbers always encodes
	return repeated(nil, message.number, 1, dims).number(2, elementType).text(8, name).bytes(9, raw)
}

// An attribute is an encoded AttributeProto.
type attribute = []byte

func intsAttribute(name string, values ...int) attribute {
	const intsType = 7
	return repeated(message{}.text(1, name), message.number, 8, values).number(20, intsType)
}

func intAttribute(name string, value int) attribute {
	const intType = 2
	return message{}.text(1, name).number(3, value).number(20, intType)
}

func nodeProto(operator string, inputs []string, output string, attributes []attribute) message {
	node := repeated(nil, message.text, 1, inputs).text(2, output).text(3, output).text(4, operator)
	return repeated(node, message.bytes, 5, attributes)
}

// A dimension has a size, or else a name for any size.
type dimension struct {
	size int
	name string
}

func valueInfoProto(name string, dims []dimension) message {
	var shape message
	for _, dim := range dims {
		if dim.size > 0 {
			shape = shape.bytes(1, message{}.number(1, dim.size))
		} else {
			shape = shape.bytes(1, message{}.text(2, dim.name))
		}
	}
	tensorType := message{}.number(1, float32Type).bytes(2, shape)
	return message{}.text(1, name).bytes(2, message{}.bytes(1, tensorType))
}

func graphProto(nodes, constants [][]byte, input, output message) message {
	graph := repeated(nil, message.bytes, 1, nodes).text(2, "numlens")
	return repeated(graph, message.bytes, 5, constants).bytes(11, input).bytes(12, output)
}

func modelProto(graph message, metadata [][2]string) message {
	const irVersion, opset = 7, 13
	model := message{}.number(1, irVersion).text(2, "numlens").bytes(7, graph).bytes(8, message{}.text(1, "").number(2, opset))
	for _, entry := range metadata {
		model = model.bytes(14, message{}.text(1, entry[0]).text(2, entry[1]))
	}
	return model
}
