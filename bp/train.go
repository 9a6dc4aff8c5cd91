package bp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/numlens/numlens/internal/kernel"
)

// A Stop is the reason that a run ended.
type Stop string

// The reasons for a run to end.
const (
	StopGoal       Stop = "goal"       // the error fell below Settings.Goal
	StopEpochs     Stop = "epochs"     // it ran its length
	StopSteps      Stop = "steps"      // likewise
	StopStalled    Stop = "stalled"    // it would repeat a rejected step, or moves no weight
	StopCancelled  Stop = "cancelled"  // the context ended
	StopValidation Stop = "validation" // the validation error stopped improving
	StopGradient   Stop = "gradient"   // the gradient all but vanished
	StopMu         Stop = "mu"         // TrainLM found no step that lowers the error
	StopDiverged   Stop = "diverged"   // see ErrDiverged
)

var (
	// ErrDiverged is wrapped by the error of a run whose loss blew up. The net's weights are then useless.
	ErrDiverged = errors.New("training diverged")
	// ErrSettings is wrapped by the error for settings that are wrong, or wrong for the net.
	ErrSettings = errors.New("cannot train")
)

// Progress is where a run stands.
type Progress struct {
	Step, Steps int // done, and planned
	Epoch       float64
	// Error is the sum over an epoch's samples for a classic method, and the mean
	// of a sample for the others. On mini-batches it covers the steps since the last report.
	Error           float64
	ValidationError float64 // on the same scale, after the last whole epoch
	Rate            float64 // or the mean step of TrainRP, λ of TrainSCG, μ of TrainLM
	Seconds         float64 // spent training in this call of Train

	run *run
}

// A Result is how a run ended.
type Result struct {
	Progress
	Stop Stop
}

// A stepper is a training method at work.
type stepper interface {
	// step updates the weights once. It returns the loss summed over the step's samples,
	// and a reason if it could not go on, in which case the step does not count.
	step() (loss float64, stop Stop)
}

// A run is one call of Train.
type run struct {
	Settings
	*team
	state
	samples  Samples
	perEpoch int
	rate     float64 // as reported
	err      error   // a fault in the samples

	// These are bound once, so that a step allocates nothing.
	learnShare func(worker int)
	order      func(place int) int
	orderKey   uint64
	batchKey   uint64
	orderStart int

	progress  Progress
	resumed   time.Time
	unseen    tally // since the last report
	validator *validator
	ending    *Checkpoint // the state at the end, if the net then got other weights
}

// A tally averages the loss of several steps.
type tally struct{ loss, steps float64 }

// Train improves the net's weights, which [Net.Init] or an earlier run has set.
// A cancelled context is a [Stop], not an error.
func Train(ctx context.Context, net *Net, samples Samples, settings Settings) (Result, error) {
	r, err := newRun(net, samples, settings)
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrSettings, err)
	}
	defer r.close()
	method, err := r.start(ctx)
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrSettings, err)
	}
	stop := r.loop(ctx, method)
	if r.err != nil {
		return Result{}, r.err
	}
	if stop != StopDiverged && !finite(kernel.Dot(net.weights, net.weights)) {
		stop = StopDiverged
	}
	if stop == StopDiverged {
		settings.Rate = 0
		usual, _ := settings.resolved(net, samples.Len()) // they passed with their own rate
		return Result{r.progress, stop}, fmt.Errorf("%w at step %d: try a rate of %.2g", ErrDiverged, r.steps+1, min(r.Rate/10, usual.Rate))
	}
	if r.unseen.steps > 0 {
		r.report()
	}
	if r.validator != nil {
		r.ending = r.checkpoint()
		r.validator.restoreBest()
	}
	return Result{r.progress, stop}, nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func newRun(net *Net, samples Samples, settings Settings) (*run, error) {
	s, err := settings.resolved(net, samples.Len())
	if err != nil {
		return nil, err
	}
	r := &run{Settings: s, samples: samples, perEpoch: stepsPerEpoch(samples.Len(), s.Batch), rate: s.Rate, resumed: time.Now()}
	if err := r.restore(net, s.Method, s.Resume); err != nil {
		return nil, err
	}
	g := grader{
		loss: s.Loss, custom: s.Grade, smoothing: float32(s.Smoothing),
		logistic: net.spec.Layers[len(net.blocks)-1].Activation == Logsig,
	}
	r.team = newTeam(net, s.Batch, s.Threads, g, true)
	if s.Validation != nil {
		r.validator = newValidator(r, g)
	}
	r.progress = Progress{Step: r.steps, Steps: s.Steps, Epoch: float64(r.steps) / float64(r.perEpoch), run: r}
	r.bindBatches()
	return r, nil
}

func (r *run) close() {
	r.net.changed()
	r.stop()
	if r.validator != nil {
		r.validator.stop()
	}
}

// start sets up the method.
func (r *run) start(ctx context.Context) (stepper, error) {
	switch r.Method {
	case SGD, Adam, Muon:
		return newStochastic(r), nil
	case TrainRP:
		return newResilient(r), nil
	case TrainSCG:
		return newConjugate(r), nil
	case TrainLM:
		return newMarquardt(ctx, r)
	}
	if r.Batch < r.samples.Len() {
		return newStochastic(r), nil
	}
	return newDescent(r), nil
}

func (r *run) loop(ctx context.Context, method stepper) Stop {
	epochLoss, firstLoss := r.scalar("epoch_loss", 0), r.scalar("first_loss", -1)
	for r.steps < r.Steps {
		if ctx.Err() != nil {
			return StopCancelled
		}
		loss, stop := method.step()
		if r.err != nil || !finite(loss) {
			return StopDiverged
		}
		if stop != "" {
			if r.progress.Error == 0 && r.unseen.steps == 0 {
				r.progress.Error = r.errorOf(loss)
			}
			return stop
		}
		if *firstLoss < 0 {
			*firstLoss = loss
		}
		r.steps++
		r.unseen.loss, r.unseen.steps = r.unseen.loss+loss, r.unseen.steps+1
		*epochLoss += loss
		if r.steps%r.perEpoch == 0 {
			stop, *epochLoss = r.endEpoch(*epochLoss/float64(r.perEpoch), *firstLoss), 0
		} else if r.steps == r.Steps && r.exploded(*epochLoss/float64(r.steps%r.perEpoch), *firstLoss) {
			stop = StopDiverged
		}
		if r.steps%r.ReportEvery == 0 && stop != StopDiverged {
			r.report()
		}
		if stop != "" {
			return stop
		}
	}
	if r.Epochs > 0 {
		return StopEpochs
	}
	return StopSteps
}

// endEpoch takes the mean loss of the epoch's steps and that of the run's first.
func (r *run) endEpoch(loss, firstLoss float64) Stop {
	switch {
	case r.exploded(loss, firstLoss):
		return StopDiverged
	case r.validator != nil && r.validator.exhausted():
		return StopValidation
	case r.errorOf(loss) < r.Goal:
		return StopGoal
	}
	return ""
}

// exploded spots a diverging cross-entropy, which stays finite: it is then far
// worse than both the start and a blind guess.
func (r *run) exploded(loss, firstLoss float64) bool {
	if r.Loss != CrossEntropy || r.Grade != nil {
		return false
	}
	outputs := r.workers[0].values[len(r.net.blocks)].Shape
	guess := float64(r.Batch*outputs.Height*outputs.Width) * math.Log(float64(max(2, outputs.Channels)))
	return loss > 4*max(firstLoss, guess)
}

// errorOf puts a step's loss on the scale of Progress.Error.
func (r *run) errorOf(loss float64) float64 {
	if r.Method.Classic() {
		return loss * (float64(r.samples.Len()) / float64(r.Batch))
	}
	return loss / float64(r.Batch)
}

func (r *run) report() {
	r.net.changed()
	p := &r.progress
	p.Step, p.Epoch, p.Rate = r.steps, float64(r.steps)/float64(r.perEpoch), r.rate
	p.Error, r.unseen = r.errorOf(r.unseen.loss/r.unseen.steps), tally{}
	p.Seconds += time.Since(r.resumed).Seconds()
	if r.Report != nil {
		r.Report(*p)
	}
	r.resumed = time.Now()
}

// scheduledRate is the rate for the coming step.
func (r *run) scheduledRate() float32 {
	r.rate = r.Rate * r.Schedule.factor(r.steps, r.Steps)
	return float32(r.rate)
}
