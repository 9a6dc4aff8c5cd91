package recipe

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
)

// choose reads "name value name value".
func choose(text string) Choices {
	choices := Choices{}
	for pair := range slices.Chunk(strings.Fields(text), 2) {
		choices[pair[0]] = pair[1]
	}
	return choices
}

func jobOf(choices string) Job { return Job{Choices: choose(choices), Seed: 1, Threads: 1} }

func prepare(t *testing.T, job Job) (*Run, error) {
	if err := job.Choices.Check(); err != nil {
		return nil, err
	}
	data, err := job.Load(t.Context(), nil)
	if err != nil {
		return nil, err
	}
	return job.Prepare(data)
}

func finish(ctx context.Context, t *testing.T, job Job, watcher Watcher) *Run {
	t.Helper()
	run, err := prepare(t, job)
	if err == nil {
		err = run.Train(ctx, watcher)
	}
	if err != nil {
		t.Fatalf("%v: %v", job.Choices, err)
	}
	return run
}

func TestEveryRecipeLearnsTheDigits(t *testing.T) {
	for choices, least := range map[string]float64{
		"recipe online": 0.95, "recipe zoning epochs 300": 0.85, "method trainscg epochs 60": 0.93,
		"recipe mlp epochs 15": 0.93, "recipe cnn epochs 8": 0.9, "epochs 5": 0.97,
		"net 64-30-10 method sgd": 0.94, "net 64-30-10 method adam": 0.94,
	} {
		if got := finish(t.Context(), t, jobOf(choices), Watcher{}).Assessment.Accuracy(); got < least {
			t.Errorf("%s: accuracy %v", choices, got)
		}
	}
}

func TestBestHasANetForPicturesOfAnySize(t *testing.T) {
	for side := 4; side <= 512; side++ {
		if _, err := spec(convolutions(side), &dataset.Set{Shape: bp.Shape{Height: side, Width: side + 3, Channels: 3}, Classes: []string{"a", "b"}}); err != nil {
			t.Error(err)
		}
	}
}

func TestSmoothingLeavesTheNetAsSureAsItIsRight(t *testing.T) {
	run := finish(t.Context(), t, jobOf("recipe mlp net 64-40-10 rate 0.02 epochs 20 smoothing 0.2"), Watcher{})
	var confidence float64
	for _, prediction := range run.Assessment.Predictions {
		confidence += prediction.Confidence / float64(run.Test.Len())
	}
	if accuracy := run.Assessment.Accuracy(); math.Abs(confidence-accuracy) > 0.025 {
		t.Errorf("confidence %v, accuracy %v", confidence, accuracy)
	}
}

func TestChoicesOverrideTheRecipe(t *testing.T) {
	type gist struct {
		net     string
		method  bp.Method
		loss    bp.Loss
		rate    float64
		batch   int
		augment Augmentation
	}
	for choices, want := range map[string]gist{
		"recipe online net 64-30-20-10":        {"64-30:logsig-20:logsig-10:logsig", bp.TrainBP, bp.SquaredError, 0.11, 1, unchanged},
		"recipe online batch full":             {"64-100:logsig-10:logsig", bp.TrainBP, bp.SquaredError, 0, bp.FullBatch, unchanged},
		"recipe online loss cross-entropy":     {"64-100:logsig-10:softmax", bp.TrainBP, bp.CrossEntropy, 0.11, 1, unchanged},
		"method TrainRP net 64-9:tansig-10":    {"64-9:tansig-10:logsig", bp.TrainRP, bp.SquaredError, 0, bp.FullBatch, unchanged},
		"recipe mlp method trainlm net 64-10":  {"64-10:softmax", bp.TrainLM, bp.SquaredError, 0, bp.FullBatch, unchanged},
		"net 64-10:purelin rate 0.5 batch 100": {"64-10:purelin", bp.Muon, bp.SquaredError, 0.5, 100, warped},
	} {
		run, err := prepare(t, jobOf(choices))
		if err != nil {
			t.Fatal(err)
		}
		if p := run.Plan; (gist{run.Net.Spec().String(), p.Method, p.Loss, p.Rate, p.Batch, p.Augment}) != want {
			t.Errorf("%s: got %+v", choices, p)
		}
	}
}

func TestWrongChoicesAreNamed(t *testing.T) {
	for choices, want := range map[string]string{
		"recipe worst":       "one of best, online",
		"rate NaN":           `--rate "NaN": it must be a number above 0`,
		"epochs 1 steps 1":   "not both",
		"net 784-10":         "takes 784 inputs, and digits has 8×8 pixels",
		"net 16x4x1-conv4-9": "takes 16x4x1 inputs",
		"net 64-9":           "gives 9 outputs, and digits has 10 classes",
		"validation 0.9999":  "too few",
	} {
		_, err := prepare(t, jobOf(choices))
		if _, blamed := errors.AsType[ChoiceError](err); !blamed || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", choices, err, want)
		}
	}
}

func TestOnlineIsTestedEveryThousandSteps(t *testing.T) {
	var steps []int
	finish(t.Context(), t, jobOf("recipe online steps 3500"), Watcher{Tested: func(p Point) { steps = append(steps, p.Step) }})
	if !slices.Equal(steps, []int{1000, 2000, 3000, 3500}) {
		t.Errorf("tested at %v", steps)
	}
}

func TestAResumedRunEndsOnTheSameBytes(t *testing.T) {
	for _, choices := range []string{"epochs 2", "recipe online steps 3000", "recipe zoning epochs 40 validation 0.2"} {
		job := jobOf(choices)
		job.Seed, job.Threads = 7, 2
		unbroken := finish(t.Context(), t, job, Watcher{})

		ctx, cancel := context.WithCancel(t.Context())
		broken := finish(ctx, t, job, Watcher{Step: func(step, steps int) {
			if step > steps/3 {
				cancel()
			}
		}})
		cancel()
		path := filepath.Join(t.TempDir(), "checkpoint")
		if err := broken.Checkpoint().Save(path); err != nil || broken.Result.Stop != bp.StopCancelled {
			t.Fatal(broken.Result.Stop, err)
		}
		again, err := Job{}.Resuming(path)
		if err != nil {
			t.Fatal(err)
		}
		resumed := finish(t.Context(), t, again, Watcher{})
		if !bytes.Equal(resumed.Model().Encode(), unbroken.Model().Encode()) || len(resumed.History) != len(unbroken.History) {
			t.Errorf("%s: the resumed run differs", choices)
		}
	}
}

func TestAModelIsNeverJudgedOnWhatItLearntFrom(t *testing.T) {
	for _, choices := range []string{"recipe online steps 2000", "recipe zoning epochs 5"} {
		job := jobOf(choices)
		job.Seed = 9
		run := finish(t.Context(), t, job, Watcher{})
		options, err := job.Options(run.Model(), nil)
		if err != nil {
			t.Fatal(err)
		}
		set, part, err := LoadUnseen(t.Context(), "digits", run.Model(), options)
		if err != nil || part != "held-out" || !slices.Equal(Predict(run.Net, set, 1), run.Assessment.Predictions) {
			t.Errorf("%s: judged on %q: %v", choices, part, err)
		}
		further := jobOf("steps 1")
		further.From = run.Model()
		if got := finish(t.Context(), t, further, Watcher{}); got.Test.Fingerprint() != run.Test.Fingerprint() {
			t.Errorf("%s: further training drew another test part", choices)
		}
	}
}

func TestAugmentationVariesOnlyTrainingPicturesAndKeepsTheirInk(t *testing.T) {
	ink := func(batch *bp.Batch) (sum float64) {
		for _, value := range batch.Inputs.Data {
			sum += float64(value)
		}
		return sum
	}
	digits, indexes := dataset.Digits(), []int{0, 1, 2, 3, 4, 5, 6, 7}
	for _, how := range []Augmentation{shifted, warped} {
		plain, tested := &bp.Batch{Indexes: indexes}, &bp.Batch{Indexes: indexes}
		varied := &bp.Batch{Indexes: indexes, Rand: rand.New(rand.NewPCG(1, 1))}
		digits.Fill(plain)
		augment(digits, how, 100).Fill(tested)
		augment(digits, how, 100).Fill(varied)
		if !slices.Equal(tested.Inputs.Data, plain.Inputs.Data) || slices.Equal(varied.Inputs.Data, plain.Inputs.Data) || math.Abs(ink(varied)/ink(plain)-1) > 0.2 {
			t.Errorf("%s: ink %v became %v", how, ink(plain), ink(varied))
		}
	}
}

func TestASweepRanksTiesAndOutlivesFailures(t *testing.T) {
	sweep := Sweep{Seeds: 3, Seed: 1, Threads: 2, Values: map[string][]string{
		"recipe": {"mlp"}, "method": {"sgd"}, "epochs": {"4"}, "net": {"64-20-10", "9-10"}, "rate": {"1e6", "0.0001", "0.1", "0.1001"},
	}}
	trials, err := sweep.Trials()
	if err != nil {
		t.Fatal(err)
	}
	data, err := Job{}.Load(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	data.plain.test = nil // a sweep must not touch it
	if err := sweep.Run(t.Context(), data, trials); err != nil {
		t.Fatal(err)
	}
	for rank, want := range []string{"", "cannot be told apart from the best", "", "3 of 3 runs diverged", "the net 9-10 takes 9 inputs, and digits has 8×8 pixels"} {
		if got := trials[rank].Remark(); got != want {
			t.Errorf("%s: got %q, want %q", trials[rank].Name, got, want)
		}
	}
	if trials[0].Mean < 0.8 || trials[2].Name != "net 64-20-10, rate 0.0001" || len(trials[0].History) != 4 {
		t.Errorf("got %+v and %+v", trials[0], trials[2])
	}
}

func TestCriticalTMatchesTheTables(t *testing.T) {
	for freedom, want := range map[int]float64{4: 2.776, 5: 2.571, 9: 2.262, 30: 2.042} {
		if got := criticalT(freedom); math.Abs(got-want) > 0.005 {
			t.Errorf("%d: got %v, want %v", freedom, got, want)
		}
	}
}

func TestOneVeryBadSeedDoesNotHideALoss(t *testing.T) {
	best := Trial{Accuracies: []float64{1, 1, 0.996, 1, 1}, Mean: 0.999, validationSize: 270}
	if !best.beats(&Trial{Accuracies: []float64{0.956, 0.967, 0.959, 0.97, 0.826}}) {
		t.Error("99.9% cannot be told from 93.6%")
	}
	if best.beats(&Trial{Accuracies: []float64{0.996, 1, 0.996, 0.996, 1}}) {
		t.Error("two samples in five runs are taken for more than chance")
	}
}

func TestAWinnerWithoutARivalLeftIsNotCalledAhead(t *testing.T) {
	got := Verdict([]*Trial{{Name: "rate 0.1"}, {Name: "rate 90", Diverged: 1}})
	if want := "Best: rate 0.1. Every other setting failed or diverged."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
