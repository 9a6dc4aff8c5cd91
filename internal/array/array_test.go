package array

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func npy(header, data string) string {
	return npyMagic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data
}

const twoByTwo = "\x00\x00\x08\x02\x00\x00\x00\x02\x00\x00\x00\x02\x01\x02\x03\x04"

var goodFiles = map[string]Array{
	twoByTwo: {Dims: []int{2, 2}, Bytes: []byte{1, 2, 3, 4}},
	"\x00\x00\x0b\x01\x00\x00\x00\x02\x00\x07\xff\xfe":                                   {Dims: []int{2}, Floats: []float32{7, -2}},
	npy("{'descr': '<i4', 'fortran_order': False, 'shape': (1,), }", "\x09\x00\x00\x00"): {Dims: []int{1}, Bytes: []byte{9}},
	npy("{'descr': '>f8', 'shape': (1,)}", "\x3f\xe0\x00\x00\x00\x00\x00\x00"):           {Dims: []int{1}, Floats: []float32{0.5}},
	npy("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3)}", "adbecf"):            {Dims: []int{2, 3}, Bytes: []byte("abcdef")},
	npy("{'descr': '<U2', 'shape': (1,)}", "\xe9\x00\x00\x00\x00\x00\x00\x00"):           {Dims: []int{1}, Text: []string{"é"}},
}

func packed(text string) string {
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	_, _ = packer.Write([]byte(text))
	_ = packer.Close()
	return file.String()
}

func readText(t *testing.T, text string) (*Array, error) {
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadFile(path)
}

func TestReadsEachTypePackedOrNot(t *testing.T) {
	for text, want := range goodFiles {
		for _, file := range []string{text, packed(text)} {
			if got, err := readText(t, file); err != nil || !reflect.DeepEqual(*got, want) {
				t.Errorf("%q: got %+v, %v", text, got, err)
			}
		}
	}
}

func TestDamageIsNamedAndTakesNoMemory(t *testing.T) {
	altered := []byte(packed(twoByTwo))
	altered[len(altered)-6]++
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for text, want := range map[string]string{
		"":                         "the file ends early",
		twoByTwo[:9]:               "the file ends early",
		twoByTwo[:15]:              "the file ends early: its header claims 4 values and it holds 3",
		twoByTwo + "!":             "it holds more than the 4 values",
		string(altered):            "gzip: invalid checksum",
		"\x00\x00\x07\x01\x00\x00": "its header names the type 0x07",
		packed("\x00\x00\x08\x01\x7f\xff\xff\xff"):                 "the file ends early: its header claims 2147483647",
		npy("{'descr': '<f8', 'shape': (99999999, 99999999)}", ""): "its header claims the shape",
		npy("{'descr': '|O', 'shape': (1,)}", ""):                  `NumPy's type "|O"`,
	} {
		if _, err := readText(t, text); err == nil || !strings.Contains(err.Error(), "data: "+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 16<<20 {
		t.Errorf("took %d bytes", taken)
	}
}

func FuzzRead(f *testing.F) {
	for text := range goodFiles {
		f.Add(text)
		f.Add(text[:len(text)/2])
		f.Add(text[:len(text)-1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		array, err := Read(bufio.NewReader(strings.NewReader(text)), int64(len(text)))
		if err != nil {
			return
		}
		count := 1
		for _, size := range array.Dims {
			count *= size
		}
		if array.Len() != count {
			t.Errorf("%d values in the shape %v", array.Len(), array.Dims)
		}
	})
}
