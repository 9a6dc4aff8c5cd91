package picture

import (
	"bufio"
	"bytes"
	"image"
	"io"
	"strings"

	"github.com/kovidgoyal/imaging/netpbm"
)

func netpbmSignatures() (signatures []string) {
	for _, kind := range "1234567" {
		for _, space := range " \r\n" {
			signatures = append(signatures, string([]rune{'P', kind, space}))
		}
	}
	return signatures
}

func netpbmPages(f *format, data []byte) []page {
	decode := func(whole io.Reader) (image.Image, error) {
		// The decoder skips leading pixels whose bytes look like white space,
		// so such a first byte reaches it with its lowest bit flipped.
		file := bytes.NewReader(data)
		header := bufio.NewReader(file)
		_, err := netpbm.DecodeConfig(header)
		first := len(data) - file.Len() - header.Buffered()
		if binary := data[1] >= '4'; err == nil && binary && first < len(data) && strings.IndexByte(" \t\r\n", data[first]) >= 0 {
			whole = io.MultiReader(bytes.NewReader(data[:first]), bytes.NewReader([]byte{data[first] ^ 1}), bytes.NewReader(data[first+1:]))
		}
		return netpbm.Decode(whole)
	}
	return onePage(netpbm.DecodeConfig, decode, noEXIF)(f, data)
}
