package picture

import (
	"regexp"
	"slices"
	"strings"
	"sync"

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

var binaryNetpbmHeader = sync.OnceValue(func() *regexp.Regexp {
	const field = `(?:(?:\s|#.*\n)+\d+)`
	return regexp.MustCompile(`^(P4` + field + `{2}|P[56]` + field + `{3}|P7(?s:.*?)ENDHDR)(?:\r\n|\s)`)
})

// netpbmPages steers the decoder past two faults: it needs a header to end in a new line,
// and it skips leading pixels that look like white space. Such a byte gets its lowest bit flipped.
func netpbmPages(f *format, data []byte) []page {
	const longestHeader = 1 << 16
	if header := binaryNetpbmHeader().FindSubmatch(data[:min(len(data), longestHeader)]); header != nil {
		data = slices.Concat(header[1], []byte{'\n'}, data[len(header[0]):])
		if pixels := data[len(header[1])+1:]; len(pixels) > 0 && strings.IndexByte(" \t\r\n", pixels[0]) >= 0 {
			pixels[0] ^= 1
		}
	}
	return onePage(netpbm.DecodeConfig, netpbm.Decode, noEXIF)(f, data)
}
