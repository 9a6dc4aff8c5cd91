package recipe

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
)

// A Run is a job made ready and, after Train, its outcome.
type Run struct {
	Plan *Plan
	Net  *bp.Net
	// Data is what the net learns from. Validation is nil unless the plan asks for it.
	Data, Validation, Test *dataset.Set

	History    []Point
	Result     bp.Result
	Seconds    float64     // for everything but loading and testing
	Assessment *Assessment // on Test; nil if the run diverged or was cancelled

	job         Job
	split       map[string]string
	fingerprint string
}

// Prepare plans a job on its data, and draws the net's first weights.
func (j Job) Prepare(data *Data) (*Run, error) {
	started := time.Now()
	p, err := data.partsFor(j.Choices.recipe())
	if err != nil {
		return nil, err
	}
	r := &Run{Data: p.train, Test: p.test, job: j, split: p.split}
	if j.ranking {
		r.Data, r.Test = r.Data.Split(rankShare, j.Seed)
	}
	if r.Plan, err = j.plan(r.Data); err != nil {
		return nil, err
	}
	if share := r.Plan.ValidationShare; share > 0 {
		if r.Data, r.Validation, err = splitAlike(r.Data, share, j.Seed+1); err != nil {
			return nil, err
		}
		r.Plan.Validation = r.Validation
	}
	if r.Data.Len() < 2 {
		return nil, choiceErrorf("too few of the samples in %s are left for training", r.Data.Name)
	}
	r.Plan.Seed, r.Plan.Threads = j.Seed, j.Threads
	if err := r.makeNet(); err != nil {
		return nil, err
	}
	r.Seconds = time.Since(started).Seconds()
	return r, nil
}

// plan keeps to the net of the model that the job goes on from.
func (j Job) plan(data *dataset.Set) (*Plan, error) {
	if j.From == nil {
		return j.Choices.plan(data)
	}
	choices, net := Choices{"net": j.From.Net.Spec().String()}, j.From.Net.Spec().String()
	maps.Copy(choices, j.Choices)
	p, err := choices.plan(data)
	if err != nil {
		return nil, err
	}
	if chosen, err := bp.NewFromSpec(p.Net); err != nil || chosen.Spec().String() != net {
		return nil, choiceErrorf("--net %s is not the net being resumed, %s", j.Choices["net"], net)
	}
	return p, nil
}

func (r *Run) makeNet() (err error) {
	if from := r.job.From; from != nil {
		if r.Net = from.Net; from.Checkpoint == nil {
			return nil
		}
		return r.resume()
	}
	if r.Net, err = bp.NewFromSpec(r.Plan.Net); err != nil {
		return ChoiceError{err}
	}
	input, classes := r.Plan.Net.Input, len(r.Data.Classes)
	output, err := r.Net.Output(r.Data.Shape)
	if err != nil || input.Size() == 0 || r.Data.IsPicture() && input.Height*input.Width > 1 && input != r.Data.Shape {
		return choiceErrorf("the net %v takes %v inputs, and %s has %s", r.Plan.Net, input, r.Data.Name, r.Data.Inputs())
	}
	if output != (bp.Shape{Height: 1, Width: 1, Channels: classes}) {
		return choiceErrorf("the net %v gives %v outputs, and %s has %d classes", r.Plan.Net, output, r.Data.Name, classes)
	}
	return r.Net.Init(r.Plan.Init, r.job.Seed, r.Data)
}

// A Watcher is told how a run is getting on. Any of its functions may be nil.
type Watcher struct {
	Step       func(step, steps int)
	Tested     func(Point)     // each point whose accuracy was measured
	Checkpoint func(*bp.Model) // now and then, in case the process is killed
	Blind      bool            // test only the finished net
}

// Train trains the net and tests it. Cancelling ctx is no error: see Result.Stop.
func (r *Run) Train(ctx context.Context, watcher Watcher) (err error) {
	recorder, settings := newRecorder(r, watcher), r.Plan.Settings
	settings.Report, settings.ReportEvery = recorder.observe, recorder.every
	started := time.Now()
	r.Result, err = bp.Train(ctx, r.Net, augment(r.Data, r.Plan.Augment, recorder.steps), settings)
	r.Seconds += (time.Since(started) - recorder.spent).Seconds()
	switch {
	case errors.Is(err, bp.ErrSettings):
		return ChoiceError{err}
	case err == nil && r.Result.Stop != bp.StopCancelled:
		recorder.finish()
	}
	return err
}

// Advice says what to try after a run that learnt next to nothing, and is otherwise "".
// Too high a rate does this to logsig units: they saturate, and so never diverge.
func (r *Run) Advice() string {
	counts := make([]int, len(r.Test.Classes))
	for i := range r.Test.Len() {
		counts[r.Test.Class(i)]++
	}
	guessing := slices.Max(counts)
	if r.job.Choices["rate"] == "" || r.Assessment.Right() > guessing+(r.Test.Len()-guessing)/10 {
		return ""
	}
	return "the net does little better than a guess; leave out --rate for one that suits the method and the data"
}

// Model returns the net with all that is needed to use it.
func (r *Run) Model() *bp.Model {
	model := r.Data.Model(r.Net)
	maps.Copy(model.Metadata, r.split)
	return model
}

// Error returns the training error at the end.
func (r *Run) Error() float64 {
	if len(r.History) == 0 {
		return r.Result.Error
	}
	return r.History[len(r.History)-1].Error
}

// SecondsPerEpoch spreads Seconds over the epochs trained, which leaves out those before a checkpoint.
func (r *Run) SecondsPerEpoch() float64 {
	steps := r.Result.Step
	if r.Plan.Resume != nil {
		steps -= r.Plan.Resume.Step
	}
	perEpoch, _ := r.Plan.steps(r.Data.Len())
	return r.Seconds * float64(perEpoch) / float64(max(steps, 1))
}
