package bp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// blobs is three classes that a small net can separate, in 16 inputs.
func blobs(count int, seed uint64) Table {
	table := Table{Inputs: randomInputs(rand.New(rand.NewPCG(seed, 0)), count, Shape{1, 1, 16}, 0.5)}
	for i := range count {
		table.Classes = append(table.Classes, i%3)
		table.Inputs.Sample(i)[i%3*5] += 5
	}
	return table
}

func train(t *testing.T, n *Net, samples Samples, s Settings) Result {
	t.Helper()
	result, err := Train(t.Context(), n, samples, s)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// workedExample is a 2-2-1 net and two samples whose course under trainbpx was worked out in float64.
func workedExample(t *testing.T) (*Net, Table) {
	n := started(t, "2-2:logsig-1:logsig", He)
	n.SetWeights(0, []float32{0.1, -0.3, 0.2, 0.4}, []float32{0.1, -0.2})
	n.SetWeights(1, []float32{0.5, -0.6}, []float32{0.3})
	return n, Table{Inputs: Tensor{2, Shape{1, 1, 2}, []float32{0, 1, 1, 0}}, Targets: []float32{1, 0}}
}

func TestTrainbpxFollowsTheWorkedExample(t *testing.T) {
	for rate, want := range map[float64][]float64{ // the error and the rate after each epoch
		0.01: {0.533724510, 0.0105, 0.533670300, 0.011025, 0.533615623, 0.01157625},
		10:   {0.505267691, 10.5, 0.518064087, 10.5, 0.537500090, 10.5},
		15:   {0.511052406, 15.75, 0.511052406, 11.025, 0.498229557, 11.57625},
	} {
		n, samples := workedExample(t)
		var got []float64
		train(t, n, samples, Settings{Method: TrainBPX, Rate: rate, Epochs: 3, Report: func(p Progress) { got = append(got, p.Error, p.Rate) }})
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("rate %g: got %v, want %v", rate, got, want)
		}
	}
}

func TestResilientFirstMovesEachWeightByItsGrownStep(t *testing.T) {
	n, samples := workedExample(t)
	before := n.unpadded(nil, n.weights)
	train(t, n, samples, Settings{Method: TrainRP, Epochs: 1})
	for i, after := range n.unpadded(nil, n.weights) {
		if moved := math.Abs(float64(after - before[i])); math.Abs(moved-0.084) > 1e-6 {
			t.Errorf("weight %d moved %g", i, moved)
		}
	}
}

type setup struct {
	spec string
	Settings
}

func setups() map[string]setup {
	const classic = "16-6:logsig-3:logsig"
	all := map[string]setup{
		"online":     {classic, Settings{Method: TrainBP, Batch: 1, Steps: 3000}},
		"minibatch":  {classic, Settings{Method: TrainBP, Batch: 10, Rate: 0.1, Schedule: Linear}},
		"validation": {"16-8:bn-3", Settings{Rate: 0.03, Epochs: 20, Validation: blobs(30, 5), Patience: 50}},
	}
	for _, method := range Methods() {
		all[string(method)] = setup{"4x4x1-conv8:bn-conv8-add1-drop0.1-12-3", Settings{Method: method, Epochs: 30, Schedule: Cosine, WeightDecay: 0.01, Batch: 32}}
		if method.Classic() {
			all[string(method)] = setup{classic, Settings{Method: method, Epochs: 300}}
		}
	}
	all["trainlm"] = setup{classic, Settings{Method: TrainLM, Epochs: 8}}
	all["trainscg"] = setup{classic, Settings{Method: TrainSCG, Epochs: 20}}
	return all
}

func TestEveryMethodLearnsAndResumesToTheSameBytes(t *testing.T) {
	samples := blobs(300, 1)
	for name, c := range setups() {
		t.Run(name, func(t *testing.T) {
			c.Threads, c.Seed = 3, 7
			whole := started(t, c.spec, He)
			steps := train(t, whole, samples, c.Settings).Step
			if accuracy := Accuracy(whole, blobs(300, 2), 2); accuracy < 0.95 {
				t.Errorf("the accuracy is %g", accuracy)
			}

			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			c.ReportEvery, c.Report = steps/2+1, func(Progress) { cancel() }
			broken := started(t, c.spec, He)
			result, err := Train(ctx, broken, samples, c.Settings)
			if err != nil || result.Stop != StopCancelled || result.Step != steps/2+1 {
				t.Fatalf("got %+v, %v", result, err)
			}
			saved, err := Decode((&Model{Net: broken, Checkpoint: result.Checkpoint(), Half: true}).Encode())
			if err != nil {
				t.Fatal(err)
			}
			c.Resume, c.Report = saved.Checkpoint, nil
			train(t, saved.Net, samples, c.Settings)
			if !bytes.Equal((&Model{Net: saved.Net}).Encode(), (&Model{Net: whole}).Encode()) {
				t.Error("the resumed run ended on other weights")
			}
		})
	}
}

func TestThreadsChunksAndTheOneSamplePathAllTakeTheSameStep(t *testing.T) {
	step := func(samples Table, s Settings) []float32 {
		n := started(t, "16-200:tansig-100-3", He)
		s.Method, s.Rate, s.Steps = TrainBP, 0.01, 1
		train(t, n, samples, s)
		return n.weights
	}
	if many := blobs(700, 1); !slices.EqualFunc(step(many, Settings{Threads: 1}), step(many, Settings{Threads: 5}), within(1e-5)) {
		t.Error("five workers differ from one")
	}
	one := blobs(1, 1)
	twice := Table{Tensor{2, one.Inputs.Shape, slices.Repeat(one.Inputs.Data, 2)}, []int{0, 0}, nil}
	if !slices.EqualFunc(step(one, Settings{}), step(twice, Settings{Batch: 1}), within(1e-5)) {
		t.Error("a one-sample step differs from a full batch of that sample")
	}
}

func TestARunSaysWhyItStopped(t *testing.T) {
	noise := blobs(60, 3)
	slices.Reverse(noise.Classes)
	for _, c := range []struct {
		want Stop
		Settings
	}{
		{StopGoal, Settings{Method: TrainBPX, Goal: 5}},
		{StopGoal, Settings{Rate: 0.1, Batch: 8, Goal: 0.3}},
		{StopEpochs, Settings{Epochs: 2, Steps: 100}},
		{StopSteps, Settings{Epochs: 200, Steps: 3}},
		{StopStalled, Settings{Method: TrainBP, Rate: 1e-30}},
		{StopStalled, Settings{Method: TrainBPM, Rate: 1e6}},
		{StopGradient, Settings{Method: TrainRP}},
		{StopValidation, Settings{Method: TrainRP, Validation: noise}},
	} {
		if got := train(t, started(t, "16-6:logsig-3:logsig", Uniform), blobs(90, 1), c.Settings); got.Stop != c.want {
			t.Errorf("%s at rate %g stopped for %s, not %s", c.Method, c.Rate, got.Stop, c.want)
		}
	}
}

func TestValidationHandsBackTheBestWeights(t *testing.T) {
	noise := blobs(60, 3)
	slices.Reverse(noise.Classes)
	n, lowest := started(t, "16-6-3", He), math.Inf(1)
	var best []float32
	train(t, n, blobs(90, 1), Settings{Rate: 0.01, Epochs: 100, Validation: noise, Report: func(p Progress) {
		if p.ValidationError < lowest {
			lowest, best = p.ValidationError, slices.Clone(n.weights)
		}
	}})
	if !slices.Equal(n.weights, best) {
		t.Error("the net does not have the weights of its lowest validation error")
	}
}

func TestADivergingRunStopsAndSuggestsARate(t *testing.T) {
	for _, spec := range []string{"16-30-3:purelin", "16-30-30-3"} {
		result, err := Train(t.Context(), started(t, spec, He), blobs(900, 1), Settings{Method: SGD, Rate: 500})
		if !errors.Is(err, ErrDiverged) || result.Stop != StopDiverged || !strings.Contains(err.Error(), "rate of 0.05") {
			t.Errorf("%s: got %s, %v", spec, result.Stop, err)
		}
	}
}

func TestWrongSettingsAndShapesAreNamed(t *testing.T) {
	for want, c := range map[string]setup{
		"no method called":     {"16-3", Settings{Method: "trainx"}},
		"needs full batches":   {"16-3", Settings{Method: TrainRP, Batch: 8}},
		"needs softmax":        {"16-3:tansig", Settings{Loss: CrossEntropy}},
		"numbers from 0 up":    {"16-3", Settings{Rate: math.NaN()}},
		"takes 15 inputs":      {"15-3", Settings{}},
		"is of class 2":        {"16-2", Settings{}},
		"GiB for a net of 200": {"16-1000-3", Settings{Method: TrainLM}},
		"of another net":       {"16-3", Settings{Resume: &Checkpoint{Method: Adam}}},
	} {
		if _, err := Train(t.Context(), started(t, c.spec, He), blobs(30, 1), c.Settings); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestShuffledVisitsEachIndexOnce(t *testing.T) {
	for _, count := range []int{1, 2, 3, 17, 256, 1347} {
		order := make([]int, count)
		for place := range order {
			order[place] = shuffled(place, count, 99)
		}
		if count > 3 && slices.IsSorted(order) {
			t.Errorf("%d indexes stayed in order", count)
		}
		slices.Sort(order)
		if len(slices.Compact(order)) != count || order[count-1] != count-1 {
			t.Errorf("%d indexes gave %v", count, order)
		}
	}
}

func TestNguyenWidrowScalesToTheInputsRanges(t *testing.T) {
	n := started(t, "3-8:tansig-1", He)
	samples := Table{Inputs: Tensor{2, Shape{1, 1, 3}, []float32{0, 10, 7, 1, 30, 7}}}
	if err := n.Init(NguyenWidrow, 1, samples); err != nil {
		t.Fatal(err)
	}
	w, biases := n.Weights(0)
	for j, bias := range biases {
		a, b, c := float64(w[j]), float64(w[8+j]), float64(w[16+j])
		length, atMiddle := math.Sqrt(a*a/4+b*b*100+c*c), float64(bias)+0.5*a+20*b+7*c
		if want := 0.7 * 2; math.Abs(length-want) > 1e-5 || math.Abs(atMiddle) > want {
			t.Errorf("unit %d has length %g and sum %g at the middle", j, length, atMiddle)
		}
	}
}
