package recipe

import (
	"cmp"
	"math"
	"time"

	"github.com/numlens/numlens/bp"
)

// A Point is where a run stood. Its error is the mean since the point before.
type Point struct {
	Step            int      `json:"step"`
	Epoch           float64  `json:"epoch"`
	Error           float64  `json:"error"`
	Rate            float64  `json:"rate"`
	ValidationError *float64 `json:"validation_error,omitempty"`
	Accuracy        *float64 `json:"accuracy,omitempty"` // nil where it was not measured
}

const (
	oneSampleReports = 1000 // steps: a report on each would take as long as the step
	pointsWanted     = 100  // in a short run; a long one has one each epoch
	testsWanted      = 20   // and a few more at the start, where a run changes fastest
	checkpointEvery  = 30 * time.Second
)

// A recorder makes a run's history of bp's reports.
type recorder struct {
	*Run
	watcher                Watcher
	every, perEpoch, steps int
	pointsPerEpoch         int

	errors, reports float64 // summed since the last point
	tested          *Assessment
	testedAt        int
	saved           time.Time
	spent           time.Duration // on testing and watchers
}

func newRecorder(run *Run, watcher Watcher) *recorder {
	r := &recorder{Run: run, watcher: watcher, every: 1, saved: time.Now()}
	r.perEpoch, r.steps = run.Plan.steps(run.Data.Len())
	r.pointsPerEpoch = max(pointsWanted*r.perEpoch/r.steps, 1)
	if run.Plan.Batch == 1 {
		r.every = cmp.Or(run.Plan.ReportEvery, oneSampleReports)
	}
	for _, point := range run.History {
		if point.Accuracy != nil {
			r.testedAt = point.Step
		}
	}
	return r
}

func (r *recorder) observe(p bp.Progress) {
	started := time.Now()
	r.errors, r.reports = r.errors+p.Error, r.reports+1
	if r.watcher.Step != nil {
		r.watcher.Step(p.Step, p.Steps)
	}
	if r.every > 1 || p.Step == r.steps || p.Step*r.pointsPerEpoch%r.perEpoch < r.pointsPerEpoch {
		r.record(p, !r.watcher.Blind && r.testIsDue(p.Step))
	}
	if r.watcher.Checkpoint != nil && started.Sub(r.saved) > checkpointEvery {
		r.watcher.Checkpoint(r.checkpoint(p))
		r.saved = time.Now()
	}
	r.spent += time.Since(started)
}

func (r *recorder) testIsDue(step int) bool {
	switch {
	case step == r.steps:
		return r.Validation != nil // otherwise finish tests this point
	case r.Plan.ReportEvery > 0 && r.every > 1:
		return true
	}
	return (r.every > 1 || step%r.perEpoch == 0) && step-r.testedAt >= min(r.steps/testsWanted, r.testedAt/4)
}

func (r *recorder) record(p bp.Progress, test bool) {
	point := Point{Step: p.Step, Epoch: p.Epoch, Error: r.errors / r.reports, Rate: min(p.Rate, math.MaxFloat64)}
	r.errors, r.reports = 0, 0
	if p.ValidationError > 0 && p.ValidationError <= math.MaxFloat64 && (r.every > 1 || p.Step%r.perEpoch == 0) {
		point.ValidationError = new(p.ValidationError)
	}
	r.History = append(r.History, point)
	if test {
		r.test()
	}
}

// test measures the accuracy at the last point.
func (r *recorder) test() {
	point := &r.History[len(r.History)-1]
	r.tested, r.testedAt = Assess(r.Net, r.Test, r.job.Threads), point.Step
	point.Accuracy = new(r.tested.Accuracy())
	if r.watcher.Tested != nil {
		r.watcher.Tested(*point)
	}
}

// finish gives the run its assessment. With validation, the net has by now gone back to its best weights.
func (r *recorder) finish() {
	if r.Plan.Smoothing > 0 {
		started := time.Now()
		r.Net, r.tested = sharpened(r.Net, r.Data, r.job.Seed, r.job.Threads), nil
		r.Seconds += time.Since(started).Seconds()
	}
	if r.Validation == nil && len(r.History) > 0 && r.History[len(r.History)-1].Accuracy == nil {
		r.test()
	}
	if r.Assessment = r.tested; r.Validation != nil || r.tested == nil || r.testedAt != r.Result.Step {
		r.Assessment = Assess(r.Net, r.Test, r.job.Threads)
	}
}
