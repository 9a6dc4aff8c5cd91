package onnx

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
)

var python = flag.String("python", "", "a Python `program` with onnx, onnxruntime and safetensors")

// everyLayer has each kind of layer, each activation, and each way from flat values to pictures and back.
const everyLayer = "6x8x2-conv3:k3x2:s1x2:d2x1:p2x1:bn:tansig-pool2x1-conv3:logsig-add1:relu-up2x3-drop0.5-4:purelin-conv4:k1-add1-2"

// patterned has weights that are exact in any arithmetic, so its export is the same on any machine.
func patterned(t *testing.T) *bp.Model {
	net, err := bp.New(everyLayer)
	if err != nil {
		t.Fatal(err)
	}
	net = net.Folded()
	for layer := range net.Spec().Layers {
		weights, biases := net.Weights(layer)
		for _, values := range [][]float32{weights, biases} {
			for i := range values {
				values[i] = float32((i*i+layer)%13-5) / 64
			}
		}
		if weights != nil {
			net.SetWeights(layer, weights, biases)
		}
	}
	return dataset.Format{Classes: []string{"a", "b"}, Scaling: dataset.Scaling{Offset: []float32{1}, Scale: []float32{0.5}}}.Model(net)
}

func encode(t *testing.T, model *bp.Model) []byte {
	encoded, err := Encode(model)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// The recorded file is one that TestONNXRuntimeAgrees passed.
func TestEveryLayerEncodesAsRecorded(t *testing.T) {
	const recorded = "testdata/every-layer.onnx"
	if want, err := os.ReadFile(recorded); err != nil || !bytes.Equal(encode(t, patterned(t)), want) {
		t.Errorf("the export differs from %s (%v); check it with -python, which records it anew", recorded, err)
	}
}

func TestONNXRuntimeAgrees(t *testing.T) {
	if *python == "" {
		t.Skip("needs -python")
	}
	random := rand.New(rand.NewPCG(1, 2))
	models := map[string]*bp.Model{"patterned": patterned(t)}
	for _, spec := range []string{everyLayer, "3-9:logsig-9:bn-add1-2:logsig", "NxNx1-conv4:s2-conv4-add1-up2-conv2:k1"} {
		models[spec] = briefly(t, spec, random)
	}
	for _, name := range []string{"line", "detector"} {
		var err error
		if models[name], err = numlens.EmbeddedModel(name); err != nil {
			t.Error(err)
			delete(models, name)
		}
	}
	for name, model := range models {
		inputs := noise(model.Net, random)
		got := runONNX(t, model, inputs)
		format, _ := dataset.FormatOf(model)
		for i := range inputs.Count {
			format.Scaling.Apply(inputs.Sample(i))
		}
		want, worst := model.Net.Predictor().Predict(inputs).Data, 0.0
		if len(got) != len(want) {
			t.Fatalf("%s: %d outputs, want %d", name, len(got), len(want))
		}
		for i := range want {
			worst = max(worst, math.Abs(float64(got[i]-want[i])))
		}
		if t.Logf("%s: the largest difference is %.1e", name, worst); !(worst < 1e-4) {
			t.Fail()
		}
	}
	if !t.Failed() {
		if err := os.WriteFile("testdata/every-layer.onnx", encode(t, patterned(t)), 0o666); err != nil {
			t.Error(err)
		}
	}
}

// briefly trains a net, so that its batch normalisation is not neutral.
func briefly(t *testing.T, spec string, random *rand.Rand) *bp.Model {
	net, err := bp.New(spec)
	if err == nil {
		err = net.Init(bp.He, 1, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	inputs := noise(net, random)
	output, _ := net.Output(inputs.Shape)
	samples := bp.Table{Inputs: inputs, Classes: slices.Repeat([]int{0, 1}, inputs.Count*output.Height*output.Width/2)}
	if _, err := bp.Train(t.Context(), net, samples, bp.Settings{Steps: 5}); err != nil {
		t.Fatal(err)
	}
	format := dataset.Format{Classes: []string{"a", "b"}}
	if inputs.Size() == 3 {
		format.Scaling = dataset.Scaling{Offset: []float32{1, 2, 3}, Scale: []float32{3, 2, 1}}
	}
	return format.Model(net)
}

func noise(net *bp.Net, random *rand.Rand) (inputs bp.Tensor) {
	shape := net.Spec().Input
	shape.Height, shape.Width = cmp.Or(shape.Height, 64), cmp.Or(shape.Width, 128)
	inputs.Resize(4, shape)
	for i := range inputs.Data {
		inputs.Data[i] = float32(random.NormFloat64())
	}
	return inputs
}

func runONNX(t *testing.T, model *bp.Model, inputs bp.Tensor) (outputs []float32) {
	source, exported := filepath.Join(t.TempDir(), "model.safetensors"), filepath.Join(t.TempDir(), "model.onnx")
	if err := cmp.Or(model.Save(source), os.WriteFile(exported, encode(t, model), 0o600)); err != nil {
		t.Fatal(err)
	}
	shape := []int{inputs.Count, inputs.Height, inputs.Width, inputs.Channels}
	if isFlat(inputs.Shape) {
		shape = slices.Delete(shape, 1, 3)
	}
	request, _ := json.Marshal(map[string]any{"shape": shape, "values": inputs.Data})
	command := exec.Command(*python, "testdata/run.py", source, exported)
	command.Stdin, command.Stderr = bytes.NewReader(request), os.Stderr
	answer, err := command.Output()
	if err := cmp.Or(err, json.Unmarshal(answer, &outputs)); err != nil {
		t.Fatal(err)
	}
	return outputs
}
