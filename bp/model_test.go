package bp

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// version1 was written by the first release, after 20 of the 40 steps of version1Run. It must never change.
const version1 = "testdata/version1.safetensors"

var version1Run = Settings{Rate: 0.02, Batch: 16, Steps: 40, Seed: 3, Threads: 1}

func version1Bytes(t testing.TB) []byte {
	data, err := os.ReadFile(version1)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAVersion1FileOpensWhole(t *testing.T) {
	m, err := Load(version1)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(m.Classes, []string{"a", "b", "三"}) || !maps.Equal(m.Metadata, map[string]string{"note": "kept"}) || !m.Half {
		t.Errorf("got %+v", m)
	}
	ramp := Tensor{1, Shape{4, 4, 1}, make([]float32, 16)}
	for i := range ramp.Data {
		ramp.Data[i] = float32(i) / 16
	}
	if got := m.Net.Predictor().Predict(ramp).Data; !slices.EqualFunc(got, []float32{0.36033, 0.22971, 0.40995}, within(1e-4)) {
		t.Errorf("it predicts %v", got)
	}
	settings := version1Run
	settings.Resume = m.Checkpoint
	train(t, m.Net, blobs(60, 1), settings)
	if got := m.Net.Predictor().Predict(ramp).Data; !slices.EqualFunc(got, []float32{0.5347, 0.1017, 0.3636}, within(5e-3)) {
		t.Errorf("resumed, it predicts %v", got)
	}
}

func TestAModelSurvivesSavingExactly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	saved := &Model{Net: started(t, "6xNx2-conv17:k3x2:bn-pool2-conv3:k1", Uniform), Metadata: map[string]string{"a": `"bp.sha256":"` + blankChecksum}}
	if err := saved.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(path)
	if err != nil || !slices.Equal(loaded.Net.weights, saved.Net.weights) || !bytes.Equal(loaded.Encode(), saved.Encode()) {
		t.Errorf("it came back changed: %v", err)
	}
}

func TestNoCutOffOrAlteredFileLoads(t *testing.T) {
	data := version1Bytes(t)
	for i := range data {
		altered := slices.Clone(data)
		altered[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{data[:i], altered, append(slices.Clone(data), data[i])} {
			if _, err := Decode(damaged); err == nil {
				t.Fatalf("a file damaged at byte %d loads", i)
			}
		}
	}
}

// reseal gives an edited file the right checksum, so that the checks behind it are reached.
func reseal(data []byte) []byte {
	data = slices.Clone(data)
	if _, rest, _ := bytes.Cut(data, []byte(checksumKey+`":"`)); len(rest) >= len(blankChecksum) {
		_, sum := checksum(data, string(rest[:len(blankChecksum)]))
		copy(rest, sum)
	}
	return data
}

func TestAWrongFileIsNamedWithItsFault(t *testing.T) {
	data := version1Bytes(t)
	edited := func(from, to string) []byte { return reseal(bytes.Replace(data, []byte(from), []byte(to), 1)) }
	for want, content := range map[string][]byte{
		"not a model file":       []byte("a picture, perhaps"),
		"cut off":                data[:len(data)-1],
		"checksum":               bytes.Replace(data, []byte("kept"), []byte("lost"), 1),
		"version 2":              edited(`version":"1`, `version":"2`),
		"not a numlens model":    edited("bp.version", "xx.version"),
		"needs a tensor 0.weigh": edited("conv4:bn:relu", "conv999999:bn"),
	} {
		path := filepath.Join(t.TempDir(), "model")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); !strings.Contains(fmt.Sprint(err), want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(version1Bytes(f))
	f.Add((&Model{Net: started(f, "2-1", He)}).Encode())
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\x7f{}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := Decode(reseal(data)); err == nil {
			if _, err := Decode(m.Encode()); err != nil {
				t.Errorf("a model that loaded does not load once saved: %v", err)
			}
		}
	})
}
