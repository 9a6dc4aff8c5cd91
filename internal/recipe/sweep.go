package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/numlens/numlens/bp"
)

const (
	mostRuns  = 100_000
	rankShare = 0.2 // of the training part, on which a sweep's runs are ranked
)

// A Sweep trains every combination of some choices, several times each.
type Sweep struct {
	Values  map[string][]string // by the names in Options
	Seeds   int
	Seed    uint64 // the first of them
	Threads int
	// Progress, if set, is called from any goroutine as each run ends.
	Progress func()
}

// A Trial is one combination's runs.
type Trial struct {
	Choices Choices `json:"choices"`
	Name    string  `json:"setting"` // the choices that vary in the sweep

	Accuracies []float64 `json:"accuracies"` // on validation data, by seed; 0 for a run that failed
	Mean       float64   `json:"mean"`
	Spread     float64   `json:"spread"`   // the standard deviation, or 0 with one seed
	Seconds    float64   `json:"seconds"`  // a run, on average
	Diverged   int       `json:"diverged"` // how many runs did
	Tied       bool      `json:"tied"`     // it cannot be told apart from the best

	History   []Point `json:"-"` // the mean of the runs
	OneSample bool    `json:"-"` // each step takes one sample

	failure        error // why it cannot be trained at all
	validationSize int
}

// Trials returns the combinations, not yet run.
func (s Sweep) Trials() ([]*Trial, error) {
	if s.Seeds < 1 || s.Seeds > mostRuns {
		return nil, choiceErrorf("--seeds must be from 1 to %d, not %d", mostRuns, s.Seeds)
	}
	trials := []*Trial{{Choices: Choices{}}}
	for _, option := range Options() {
		values := s.Values[option.Name]
		if len(values) == 0 {
			continue
		}
		if len(trials)*len(values) > mostRuns/s.Seeds {
			return nil, choiceErrorf("the sweep passes the limit of %d runs", mostRuns)
		}
		var wider []*Trial
		for _, trial := range trials {
			for _, value := range values {
				next := &Trial{Choices: maps.Clone(trial.Choices), Name: trial.Name}
				next.Choices[option.Name] = value
				if len(values) > 1 {
					next.Name = strings.TrimPrefix(next.Name+", "+option.Name+" "+value, ", ")
				}
				wider = append(wider, next)
			}
		}
		trials = wider
	}
	for _, trial := range trials {
		if err := trial.Choices.Check(); err != nil {
			return nil, err
		}
		trial.Name = cmp.Or(trial.Name, "as given")
	}
	return trials, nil
}

// Run trains the trials, a run on each core, and sorts them with the best first.
// Each seed sets its own validation samples aside, the same for every trial.
// The test data is not touched.
func (s Sweep) Run(ctx context.Context, data *Data, trials []*Trial) error {
	var group errgroup.Group
	group.SetLimit(s.Threads)
	outcomes := make([]outcome, len(trials)*s.Seeds)
	for i := range outcomes {
		job := Job{Choices: trials[i/s.Seeds].Choices, Seed: s.Seed + uint64(i%s.Seeds), Threads: 1, ranking: true}
		group.Go(func() error {
			if ctx.Err() == nil {
				outcomes[i] = job.attempt(ctx, data)
			}
			if s.Progress != nil {
				s.Progress()
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, trial := range trials {
		trial.sum(outcomes[i*s.Seeds:][:s.Seeds])
	}
	slices.SortStableFunc(trials, func(a, b *Trial) int { return cmp.Compare(b.Mean, a.Mean) })
	if best := trials[0]; best.failure != nil {
		return best.failure
	} else if best.Diverged == s.Seeds {
		return fmt.Errorf("%w with every setting: try lower rates", bp.ErrDiverged)
	}
	for _, trial := range trials[1:] {
		trial.Tied = trial.failure == nil && trial.Diverged == 0 && !trials[0].beats(trial)
	}
	return nil
}

// Remark says what the ranking alone does not.
func (t *Trial) Remark() string {
	switch {
	case t.failure != nil:
		return t.failure.Error()
	case t.Diverged > 0:
		return fmt.Sprintf("%d of %d runs diverged", t.Diverged, len(t.Accuracies))
	case t.Tied:
		return "cannot be told apart from the best"
	}
	return ""
}

// Verdict sums ranked trials up in a sentence.
func Verdict(trials []*Trial) string {
	tied := 0
	for _, trial := range trials {
		if trial.Tied {
			tied++
		}
	}
	switch {
	case len(trials) == 1:
		return "There is one setting, and nothing to compare it with."
	case !slices.ContainsFunc(trials[1:], func(t *Trial) bool { return t.failure == nil && t.Diverged == 0 }):
		return fmt.Sprintf("Best: %s. Every other setting failed or diverged.", trials[0].Name)
	case tied == 1:
		other := trials[slices.IndexFunc(trials, func(t *Trial) bool { return t.Tied })]
		return fmt.Sprintf("Best: %s, but %s cannot be told apart from it.", trials[0].Name, other.Name)
	case tied == len(trials)-1:
		return fmt.Sprintf("Best: %s, but no other setting can be told apart from it.", trials[0].Name)
	case tied == 0:
		return fmt.Sprintf("Best: %s, ahead of all others by more than chance.", trials[0].Name)
	}
	return fmt.Sprintf("Best: %s, but %d of the other %d cannot be told apart from it.", trials[0].Name, tied, len(trials)-1)
}

// An outcome is what a sweep keeps of a run.
type outcome struct {
	accuracy, seconds float64
	samples           int
	history           []Point
	oneSample         bool
	err               error
}

func (j Job) attempt(ctx context.Context, data *Data) outcome {
	run, err := j.Prepare(data)
	if err != nil {
		return outcome{err: err}
	}
	o := outcome{err: run.Train(ctx, Watcher{}), seconds: run.Seconds, samples: run.Test.Len(), oneSample: run.Plan.Batch == 1}
	o.history = slices.DeleteFunc(run.History, func(p Point) bool { return p.Accuracy == nil })
	if o.history = slices.Clone(o.history); run.Assessment != nil { // the clone frees the rest
		o.accuracy = run.Assessment.Accuracy()
	}
	return o
}

func (t *Trial) sum(outcomes []outcome) {
	var histories [][]Point
	for _, o := range outcomes {
		if errors.Is(o.err, bp.ErrDiverged) {
			t.Diverged++
		} else if o.err != nil {
			t.failure = o.err
		}
		t.Accuracies = append(t.Accuracies, o.accuracy)
		t.Seconds += o.seconds / float64(len(outcomes))
		t.validationSize, t.OneSample, histories = o.samples, o.oneSample, append(histories, o.history)
	}
	t.Mean, t.Spread = meanAndSpread(t.Accuracies)
	t.History = meanHistory(histories)
}

// meanHistory follows the longest run. One that has stopped counts with its last values.
func meanHistory(histories [][]Point) []Point {
	histories = slices.DeleteFunc(histories, func(h []Point) bool { return len(h) == 0 })
	if len(histories) == 0 {
		return nil
	}
	longest := slices.MaxFunc(histories, func(a, b []Point) int { return a[len(a)-1].Step - b[len(b)-1].Step })
	mean, share := make([]Point, len(longest)), 1/float64(len(histories))
	for i, point := range longest {
		mean[i] = Point{Step: point.Step, Epoch: point.Epoch, Rate: 1, Accuracy: new(0.0)}
		for _, history := range histories {
			at := history[min(i, len(history)-1)]
			mean[i].Error += share * at.Error
			mean[i].Rate *= math.Pow(at.Rate, share) // geometric, since adaptive rates differ by powers of ten
			*mean[i].Accuracy += share * *at.Accuracy
		}
	}
	return mean
}

// beats is a paired t-test at 95%, two-sided. It is on Anscombe's arcsine scale, where
// chance is as wide at any accuracy: otherwise one very bad seed would hide a plain loss.
// With one seed, the only noise that can be reckoned with is that of having few validation samples.
func (t *Trial) beats(other *Trial) bool {
	samples := float64(t.validationSize)
	angle := func(accuracy float64) float64 {
		return math.Asin(math.Sqrt((max(accuracy, 0)*samples + 0.375) / (samples + 0.75)))
	}
	gaps := make([]float64, len(t.Accuracies))
	for i := range gaps {
		gaps[i] = angle(t.Accuracies[i]) - angle(other.Accuracies[i])
	}
	gap, spread := meanAndSpread(gaps)
	if len(gaps) == 1 {
		return gap > 1.96*math.Sqrt(1/(2*samples+1))
	}
	spread = max(spread, angle(t.Mean)-angle(t.Mean-1/samples)) // gaps that happen to be equal are still no finer than one sample
	return gap > criticalT(len(gaps)-1)*spread/math.Sqrt(float64(len(gaps)))
}

// criticalT is the 97.5% point of Student's t: from tables, then by Fisher's expansion.
func criticalT(freedom int) float64 {
	if few := []float64{12.706, 4.303, 3.182, 2.776}; freedom <= len(few) {
		return few[freedom-1]
	}
	n := float64(freedom)
	return 1.96 + (2.372+(2.823+2.556/n)/n)/n
}

func meanAndSpread(values []float64) (mean, spread float64) {
	for _, value := range values {
		mean += value
	}
	mean /= float64(len(values))
	for _, value := range values {
		spread += (value - mean) * (value - mean)
	}
	return mean, math.Sqrt(spread / float64(max(len(values)-1, 1)))
}
