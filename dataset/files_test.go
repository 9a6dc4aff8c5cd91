package dataset

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/testpicture"
)

func idx(values string, dims ...uint32) string {
	header, _ := binary.Append([]byte{0, 0, 8, byte(len(dims))}, binary.BigEndian, dims)
	return string(header) + values
}

func npy(description, shape, values string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s)}", description, shape)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + values
}

func npz(files map[string]string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range files {
		part, _ := archive.Create(name)
		_, _ = part.Write([]byte(content))
	}
	_ = archive.Close()
	return file.String()
}

const twoPictures = "\x00\x01\x02\x03\x04\x05\x06\x08"

func tinyMNIST() [4]string {
	return [4]string{idx(twoPictures, 2, 2, 2), idx("\x07\x03", 2), idx("\x08\x08\x00\x10", 1, 2, 2), idx("\x07", 1)}
}

func TestArraysInEveryLayout(t *testing.T) {
	mnist, x, y := tinyMNIST(), npy("|u1", "2, 2, 2", twoPictures), npy("|u1", "2,", "\x07\x03")
	testX, testY := npy("|u1", "1, 2, 2", "\x08\x08\x00\x10"), npy("|u1", "1,", "\x07")
	for _, c := range []struct {
		open    string
		files   map[string]string
		hasTest bool
	}{
		{".", map[string]string{"train-images-idx3-ubyte": mnist[0], "train-labels-idx1-ubyte": mnist[1], "t10k-images.idx3-ubyte": mnist[2], "t10k-labels.idx1-ubyte": mnist[3]}, true},
		{"a-images-idx3-ubyte", map[string]string{"a-images-idx3-ubyte": mnist[0], "a-labels-idx1-ubyte": mnist[1]}, false},
		{"X_train.npy", map[string]string{"X_train.npy": x, "y_train.npy": npy("|S1", "2,", "73")}, false},
		{"a.npz", map[string]string{"a.npz": npz(map[string]string{"arr_0.npy": x, "arr_1.npy": y})}, false},
		{"a.npz", map[string]string{"a.npz": npz(map[string]string{"x_train.npy": x, "y_train.npy": y, "x_test.npy": testX, "y_test.npy": testY})}, true},
	} {
		dir := t.TempDir()
		for name, content := range c.files {
			write(t, filepath.Join(dir, name), content)
		}
		train, test := mustLoad(t, filepath.Join(dir, c.open), Options{})
		if train.Shape != grey(2, 2) || !slices.Equal(train.Classes, []string{"3", "7"}) || train.Class(0) != 1 ||
			!slices.Equal(inputsOf(train, 1), []float32{0.5, 0.625, 0.75, 1}) || (test != nil) != c.hasTest {
			t.Fatalf("%s: got %+v and %+v", c.open, train, test)
		}
		if test != nil && (test.Class(0) != 1 || !slices.Equal(inputsOf(test, 0), []float32{1, 1, 0, 2})) {
			t.Errorf("%s: the test part is not prepared like the training part: %+v", c.open, test)
		}
	}
}

func TestArraysThatDoNotFit(t *testing.T) {
	x := npy("|u1", "2, 2, 2", twoPictures)
	for content, want := range map[string]string{
		x: "its classes were not found",
		npz(map[string]string{"x.npy": x, "y.npy": npy("|u1", "3,", "abc")}):                "it has 2 samples, but its classes have the shape [3]",
		npz(map[string]string{"x.npy": x, "y.npy": npy("|u1", "2, 2", "\x01\x00\x01\x01")}): "row 2: it is marked as 2 classes",
		npz(map[string]string{"a.npy": x, "b.npy": x}):                                      "one array of inputs and one of classes",
		npz(map[string]string{"xl/workbook.xml": ""}):                                       "save a workbook as CSV",
		npy(">f4", "1, 2", "\x00\x00\x00\x00\x7f\xc0\x00\x00"):                              "row 1, column 2: NaN",
	} {
		if _, err := loadText(t, content, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzArrayFile(f *testing.F) {
	x, y := npy("|u1", "2, 2, 2", twoPictures), npy("|u1", "2,", "\x07\x03")
	f.Add(idx(twoPictures, 4, 2))
	f.Add(idx("", 0, 28, 28))
	f.Add(npy("|u1", "4, 2", twoPictures))
	f.Add(npy("<f4", "1, 1, 1, 2", twoPictures))
	f.Add(npz(map[string]string{"x.npy": x, "y.npy": y}))
	f.Add(npz(map[string]string{"x.npy": x, "y.npy": npy("|S1", "2, 1", "ab"), "x_test.npy": y}))
	f.Fuzz(func(t *testing.T, content string) {
		set, err := loadText(t, content, Options{Label: "last"})
		if err == nil && (set.values.Len() != set.Len()*set.Shape.Size() || len(set.labels) != set.Len()) {
			t.Errorf("inconsistent: %+v", set)
		}
	})
}

func TestAClassMayBeCalledTrain(t *testing.T) {
	dir, file := t.TempDir(), string(testpicture.PNG(t, "1"))
	write(t, filepath.Join(dir, "bus", "a.png"), file)
	write(t, filepath.Join(dir, "train", "a.png"), file)
	if set, _ := mustLoad(t, dir, Options{}); !slices.Equal(set.Classes, []string{"bus", "train"}) {
		t.Errorf("got the classes %q", set.Classes)
	}
}

func TestAFolderForEachClass(t *testing.T) {
	dir := t.TempDir()
	for _, digit := range []string{"1", "8"} {
		write(t, filepath.Join(dir, digit, "a.PNG"), string(testpicture.PNG(t, digit)))
		write(t, filepath.Join(dir, digit, "._a.PNG"), "macOS")
		write(t, filepath.Join(dir, digit, "Thumbs.db"), "Windows")
	}
	train, _ := mustLoad(t, dir, Options{Shape: grey(28, 28)})
	one, eight := inputsOf(train, 0), inputsOf(train, 1)
	if train.Len() != 2 || train.Preprocessing != "mnist" || one[0] != 0 || shareNear(one, 0, 0.5) <= shareNear(eight, 0, 0.5) {
		t.Fatalf("got %+v", train)
	}

	// A picture that is a sample already comes through unchanged.
	var file bytes.Buffer
	if err := png.Encode(&file, &image.Gray{Pix: train.values.Bytes[784:], Stride: 28, Rect: image.Rect(0, 0, 28, 28)}); err != nil {
		t.Fatal(err)
	}
	fresh := t.TempDir()
	write(t, filepath.Join(fresh, "eight.png"), file.String())
	broken := write(t, filepath.Join(fresh, "broken.png"), file.String()[:60])
	var skipped []error
	got, _ := mustLoad(t, fresh, Options{Like: &train.Format, Unlabelled: true, Skip: func(err error) { skipped = append(skipped, err) }})
	if got.Len() != 1 || !slices.Equal(inputsOf(got, 0), eight) || len(skipped) != 1 || !strings.HasPrefix(skipped[0].Error(), broken) {
		t.Errorf("got %d samples, and skipped %v", got.Len(), skipped)
	}
	if _, _, err := Load(t.Context(), fresh, Options{}); err == nil || !strings.Contains(err.Error(), "broken.png has no class") {
		t.Errorf("got %v", err)
	}
}

func TestAFormatSurvivesTheModelFile(t *testing.T) {
	table, _ := mustLoad(t, "testdata/parts.csv", Options{})
	zoned, err := Digits().Zoned()
	if err != nil {
		t.Fatal(err)
	}
	for spec, set := range map[string]*Set{"2-2": table, "64-10": Digits(), "35-10": zoned} {
		net, _ := bp.New(spec)
		model, err := bp.Decode(set.Model(net).Encode())
		if err != nil {
			t.Fatal(err)
		}
		if got, err := FormatOf(model); err != nil || !reflect.DeepEqual(got, set.Format) {
			t.Errorf("%s: got %+v, %v", spec, got, err)
		}
		model.Metadata[scalingKey] = `{"offset":[0],"scale":[1,2,3]}`
		if _, err := FormatOf(model); err == nil {
			t.Errorf("%s: a scaling of the wrong size was accepted", spec)
		}
	}
}

func TestDownloadsAreCheckedAndKept(t *testing.T) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		home, name := path.Split(r.URL.Path)
		if home == "/gone/" {
			http.NotFound(w, r)
			return
		}
		packer := gzip.NewWriter(w)
		defer packer.Close()
		fmt.Fprint(packer, tinyMNIST()[slices.Index(idxFiles[:], name)], map[string]string{"/altered/": "!"}[home])
	}))
	defer server.Close()
	tiny := source{name: "tiny", homes: []string{server.URL + "/gone/", server.URL + "/altered/"}}
	for i, content := range tinyMNIST() {
		tiny.sums[i] = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}

	if _, err := tiny.fetch(t.Context(), Options{}); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Fatalf("got %v", err)
	}
	cache, _ := os.UserCacheDir()
	if kept, _ := filepath.Glob(filepath.Join(cache, "numlens", "tiny", "*")); len(kept) > 0 {
		t.Errorf("kept %v", kept)
	}
	tiny.homes = append(tiny.homes, server.URL+"/good/")
	for _, want := range []int32{12, 0} {
		requests.Store(0)
		dir, err := tiny.fetch(t.Context(), Options{})
		if err != nil || requests.Load() != want {
			t.Fatalf("%d requests, want %d; %v", requests.Load(), want, err)
		}
		if train, test := mustLoad(t, dir, Options{}); train.Len() != 2 || test.Len() != 1 {
			t.Errorf("got %+v and %+v", train, test)
		}
	}
}
