package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/recipe"
)

type trainer struct {
	trainFlags
	shared             *sharedFlags
	resume, checkpoint string
}

func trainCommand(shared *sharedFlags) *cobra.Command {
	t := &trainer{shared: shared}
	command := &cobra.Command{
		Use:   "train [DATA]",
		Short: "Train a network to classify samples",
		Long:  "Train a network to classify samples. Flags override any part of the recipe.\n\n" + dataHelp,
		Example: `  numlens train digits --out digits.safetensors
  numlens train digits --net 64-30-10 --method trainbpx --report run.html
  numlens train flowers.csv --label species --out flowers.safetensors`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return blameChoices(t.train(command.Context(), args))
		},
	}
	t.add(command)
	command.Flags().StringVar(&t.checkpoint, "checkpoint", "", "keep the run's state in `FILE`, also at the end (default: --out's name and .checkpoint, until the end)")
	command.Flags().StringVar(&t.resume, "resume", "", "go on from the checkpoint in `FILE`, or train the model in it further")
	return command
}

func (t *trainer) train(ctx context.Context, args []string) error {
	job, err := t.fullJob(args)
	if err != nil {
		return err
	}
	if err := t.checkOutputs(job.Source, t.checkpoint); err != nil {
		return err
	}
	// A later model or checkpoint may replace the one resumed, but a report may not.
	if err := checkOutputs([]string{t.files.Page, t.files.Plot, t.files.History}, t.resume); err != nil {
		return err
	}
	debug.SetGCPercent(20) // the samples are most of the heap: cheap to mark, and dear to double
	data, err := job.Load(ctx, tell)
	if err != nil {
		return err
	}
	run, err := job.Prepare(data)
	if err != nil {
		return err
	}
	t.files.Command = shellCommand(append([]string{"train"}, job.Arguments()...)...)
	if job.From != nil && job.From.Checkpoint == nil {
		t.files.Command = commandLine()
		tell(t.resume + " is a finished model, so this is a new run that starts from its weights")
	}
	if !t.shared.json {
		tell(fmt.Sprintf("%s: %d samples of %s in %d classes, and %d to test on", run.Data.Name, run.Data.Len(), run.Data.Inputs(), len(run.Data.Classes), run.Test.Len()))
		tell(fmt.Sprintf("recipe %s: %s on %v (%d weights)", run.Plan.Recipe, run.Plan.Method, run.Net.Spec(), run.Net.WeightCount()))
	}
	return t.run(ctx, run)
}

func (t *trainer) fullJob(args []string) (job recipe.Job, err error) {
	job = t.job(args, t.shared)
	job.Choices = recipe.Choices{}
	for name, values := range t.values {
		job.Choices[name] = values[len(values)-1]
	}
	if err := job.Choices.Check(); err != nil || t.resume == "" {
		return job, err
	}
	return job.Resuming(t.resume)
}

func (t *trainer) run(ctx context.Context, run *recipe.Run) error {
	// Unless the user named it, a checkpoint lasts until the model is safe.
	checkpoint := cmp.Or(t.checkpoint, cmp.Or(t.out, "numlens")+".checkpoint")
	spent := sameFile(checkpoint, t.resume)
	progress := trainingProgress{json: t.shared.json}
	watcher := recipe.Watcher{Step: progress.step, Tested: progress.tested}
	if t.out != "" || t.checkpoint != "" {
		watcher.Checkpoint = func(state *bp.Model) {
			if err := state.Save(checkpoint); err != nil {
				tell(err.Error())
			} else {
				spent = true
			}
		}
	}
	err := run.Train(ctx, watcher)
	progress.clear()
	switch {
	case errors.Is(err, bp.ErrDiverged):
		if t.shared.json {
			_ = printJSON(trainSummary{TrainSeconds: run.Seconds, Stop: run.Result.Stop}) // err matters more
		}
		return errors.Join(err, t.files.SaveRun(run))
	case err != nil:
		return err
	case run.Result.Stop == bp.StopCancelled:
		return t.interrupted(run, checkpoint)
	}
	if err := t.save(run); err != nil {
		return err
	}
	if spent && t.out != "" && t.checkpoint == "" {
		_ = os.Remove(checkpoint) // one left behind does no harm
	}
	if advice := run.Advice(); advice != "" {
		tell(advice)
	}
	return cmp.Or(progress.failure, t.printSummary(run))
}

func (t *trainer) interrupted(run *recipe.Run, checkpoint string) error {
	if err := run.Checkpoint().Save(checkpoint); err != nil {
		return err
	}
	again := []string{"train", "--resume", checkpoint}
	for _, flag := range [][2]string{
		{"--checkpoint", t.checkpoint}, {"--out", t.out}, {"--report", t.files.Page}, {"--plot", t.files.Plot}, {"--history", t.files.History},
	} {
		if flag[1] != "" {
			again = append(again, flag[:]...)
		}
	}
	tell(fmt.Sprintf("stopped at step %d of %d; go on with: %s", run.Result.Step, run.Result.Steps, shellCommand(again...)))
	if t.shared.json {
		return cmp.Or(t.printSummary(run), context.Canceled)
	}
	return context.Canceled
}

func (t *trainer) save(run *recipe.Run) (err error) {
	if t.out != "" {
		err = run.Model().Save(t.out)
	}
	if t.checkpoint != "" {
		err = errors.Join(err, run.Checkpoint().Save(t.checkpoint))
	}
	return errors.Join(err, t.files.SaveRun(run))
}

// trainSummary is the last line of train --json. A run that did not finish has no accuracy.
type trainSummary struct {
	Accuracy        *float64 `json:"accuracy"`
	Error           *float64 `json:"error"`
	TrainSeconds    float64  `json:"train_seconds"`
	SecondsPerEpoch float64  `json:"seconds_per_epoch"`
	Stop            bp.Stop  `json:"stop"`
	Steps           int      `json:"steps"`
	Epochs          float64  `json:"epochs"`
}

func (t *trainer) printSummary(run *recipe.Run) error {
	result := run.Result
	if !t.shared.json {
		_, err := fmt.Printf("test accuracy %s at epoch %.6g, after %.3g s; stopped by: %s\n", describeAccuracy(run.Assessment), math.Round(100*result.Epoch)/100, run.Seconds, result.Stop)
		return err
	}
	summary := trainSummary{nil, new(run.Error()), run.Seconds, run.SecondsPerEpoch(), result.Stop, result.Step, result.Epoch}
	if run.Assessment != nil {
		summary.Accuracy = new(run.Assessment.Accuracy())
	}
	return printJSON(summary)
}
