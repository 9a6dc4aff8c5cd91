package recipe

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/numlens/numlens/bp"
)

// A Job is all that decides a run's result, and so all that repeats it.
type Job struct {
	Source
	Choices Choices `json:"choices"`
	Seed    uint64  `json:"seed"`
	Threads int     `json:"threads"`

	// From, if set, is a checkpoint to go on from, or a finished model to train further.
	From *bp.Model `json:"-"`

	ranking bool // judge the run on a part of the training data, in place of the test data
}

// Arguments returns the command line of train that repeats the job.
func (j Job) Arguments() []string {
	arguments := []string{cmp.Or(j.Data, "digits")}
	for _, flag := range [][2]string{{"--test", j.Test}, {"--label", j.Label}, {"--shape", j.Shape}} {
		if flag[1] != "" {
			arguments = append(arguments, flag[:]...)
		}
	}
	arguments = append(arguments, j.Choices.Flags()...)
	return append(arguments, "--seed", strconv.FormatUint(j.Seed, 10), "--threads", strconv.Itoa(j.Threads))
}

// runKey holds a savedRun in a checkpoint's metadata.
const runKey = "run"

type savedRun struct {
	Job
	Fingerprint string  `json:"fingerprint"` // of the training part
	History     []Point `json:"history"`
}

func savedIn(model *bp.Model) (saved savedRun, err error) {
	if model == nil || model.Checkpoint == nil {
		return saved, nil
	}
	if json.Unmarshal([]byte(model.Metadata[runKey]), &saved) != nil || saved.Choices.Check() != nil || saved.Threads < 1 {
		return saved, errors.New("it is not a checkpoint of numlens train")
	}
	return saved, nil
}

// Resuming returns the job that goes on from the file at path. A checkpoint
// brings its own job, and what j names overrides that, its seed and threads apart.
func (j Job) Resuming(path string) (Job, error) {
	from, err := bp.Load(path)
	if err != nil {
		return j, err
	}
	saved, err := savedIn(from)
	if err != nil {
		return j, fmt.Errorf("%s: %w", path, err)
	}
	if j.From = from; from.Checkpoint == nil {
		return j, nil
	}
	choices := Choices{}
	maps.Copy(choices, saved.Choices)
	if j.Choices["epochs"] != "" || j.Choices["steps"] != "" {
		delete(choices, "epochs")
		delete(choices, "steps")
	}
	maps.Copy(choices, j.Choices)
	j.Source = Source{cmp.Or(j.Data, saved.Data), cmp.Or(j.Test, saved.Test), cmp.Or(j.Label, saved.Label), cmp.Or(j.Shape, saved.Shape)}
	j.Choices, j.Seed, j.Threads = choices, saved.Seed, saved.Threads
	return j, nil
}

// checkpoint is the model with all that resuming needs.
func (r *Run) checkpoint(progress bp.Progress) *bp.Model {
	model := r.Model()
	if r.fingerprint == "" {
		r.fingerprint = r.Data.Fingerprint()
	}
	saved, _ := json.Marshal(savedRun{r.job, r.fingerprint, r.History}) // a history's numbers are finite
	model.Checkpoint, model.Metadata[runKey] = progress.Checkpoint(), string(saved)
	return model
}

// Checkpoint captures the run where Train left it.
func (r *Run) Checkpoint() *bp.Model { return r.checkpoint(r.Result.Progress) }

// resume has the run go on from its job's checkpoint.
func (r *Run) resume() error {
	saved, err := savedIn(r.job.From)
	if err != nil {
		return err
	}
	if r.fingerprint = r.Data.Fingerprint(); r.fingerprint != saved.Fingerprint {
		return fmt.Errorf("%s: the checkpoint's run trained on other samples, from %s", r.Data.Name, cmp.Or(saved.Data, "digits"))
	}
	r.Plan.Resume, r.History = r.job.From.Checkpoint, saved.History
	return nil
}
