package bp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func within(tolerance float64) func(a, b float32) bool {
	return func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance }
}

func TestFoldingAndBatchingChangeNoPrediction(t *testing.T) {
	n, samples := started(t, "4x4x1-conv8:bn-drop0.2-conv8:bn-drop0.1-add2-drop0.1-conv8-add5-40:bn-3", He), blobs(70, 1)
	train(t, n, samples, Settings{Rate: 0.01, Batch: 16, Epochs: 2})
	folded := n.Folded()
	if want := "4x4x1-conv8:relu-conv8:relu-add1-conv8:relu-add3-40:relu-3:softmax"; folded.Spec().String() != want {
		t.Errorf("the folded net is %v", folded.Spec())
	}
	all, predictor := Predict(folded, samples, 3), n.Predictor()
	for i := range samples.Len() {
		if one := predictor.Predict(Tensor{1, samples.Inputs.Shape, samples.Inputs.Sample(i)}); !slices.EqualFunc(one.Data, all.Sample(i), within(1e-5)) {
			t.Fatalf("sample %d gives %v alone, and %v folded in a batch", i, one.Data, all.Sample(i))
		}
	}
}

func TestAWarmPredictorAllocatesNothingAtAnyWidth(t *testing.T) {
	n, random := started(t, "8xNx1-conv16-pool2-conv16:k4x3:p0x1-conv5:k1", He), rand.New(rand.NewPCG(1, 2))
	wide, narrow := randomInputs(random, 1, Shape{8, 90, 1}, 0), randomInputs(random, 1, Shape{8, 13, 1}, 0)
	predictor := n.Predictor()
	if allocations := testing.AllocsPerRun(10, func() { predictor.Predict(wide); predictor.Predict(narrow) }); allocations != 0 {
		t.Errorf("%g allocations", allocations)
	}
	if got, want := predictor.Predict(narrow), n.Predictor().Predict(narrow); got.Width != 6 || !slices.Equal(got.Data, want.Data) {
		t.Error("an earlier input changed the answer")
	}
}
