package onnx

import (
	"bytes"
	"flag"
	"math"
	"os"
	"testing"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
)

var update = flag.Bool("update", false, "record the export anew")

var scaling = dataset.Scaling{Offset: []float32{1}, Scale: []float32{0.5}}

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
	return dataset.Format{Classes: []string{"a", "b"}, Scaling: scaling}.Model(net)
}

// The recorded file passed onnx.checker, and ONNX Runtime 1.24 gave these outputs
// from it. After a change to the export, record it with -update and run it there again.
func TestEveryLayerEncodesAsTheFileThatONNXRuntimeRan(t *testing.T) {
	const recorded = "testdata/every-layer.onnx"
	runtimeOutputs := []float32{0.5036944, 0.4963057, 0.5036150, 0.4963850, 0.4911472, 0.5088527, 0.4988020, 0.5011980}

	model := patterned(t)
	encoded, err := Encode(model)
	if *update && err == nil {
		err = os.WriteFile(recorded, encoded, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if want, err := os.ReadFile(recorded); err != nil || !bytes.Equal(encoded, want) {
		t.Errorf("the export differs from %s (%v)", recorded, err)
	}

	var inputs bp.Tensor
	inputs.Resize(4, model.Net.Spec().Input)
	for i := range inputs.Data {
		inputs.Data[i] = float32(i*i%29 - 14)
	}
	scaling.Apply(inputs.Data)
	for i, got := range model.Net.Predictor().Predict(inputs).Data {
		if math.Abs(float64(got-runtimeOutputs[i])) > 1e-5 {
			t.Errorf("output %d: got %v, want %v", i, got, runtimeOutputs[i])
		}
	}
}
