package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/internal/recipe"
)

type sweeper struct {
	trainFlags
	shared *sharedFlags
	seeds  int
}

func sweepCommand(shared *sharedFlags) *cobra.Command {
	s := &sweeper{shared: shared}
	command := &cobra.Command{
		Use:   "sweep [DATA]",
		Short: "Compare nets, rates or methods, and say which is best",
		Long: `Train every combination of the flags given, and rank them on a fifth of the
training data. Repeat a flag, or give it several values with commas between them.
The winner is then trained on all the training data, and it alone is tested.

` + dataHelp,
		Example: `  numlens sweep digits --recipe online --rate 0.03 --rate 0.11 --rate 1
  numlens sweep digits --method trainbpx,trainrp --net 64-10-10,64-30-10 --report sweep.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return blameChoices(s.sweep(command.Context(), s.job(args, shared)))
		},
	}
	command.Flags().IntVar(&s.seeds, "seeds", 5, "train each combination `N` times, from --seed up")
	s.add(command)
	return command
}

func (s *sweeper) sweep(ctx context.Context, job recipe.Job) error {
	sweep := recipe.Sweep{Values: map[string][]string{}, Seeds: s.seeds, Seed: job.Seed, Threads: job.Threads}
	for name, values := range s.values {
		sweep.Values[name] = strings.Split(strings.Join(values, ","), ",")
	}
	trials, err := sweep.Trials()
	if err != nil {
		return err
	}
	if err := s.checkOutputs(job.Source); err != nil {
		return err
	}
	data, err := job.Load(ctx, tell)
	if err != nil {
		return err
	}
	bar := newProgressBar(len(trials)*s.seeds, "training")
	sweep.Progress = func() { _ = bar.Add(1) }
	err = sweep.Run(ctx, data, trials)
	_ = bar.Clear()
	if err != nil {
		return err
	}
	if err := s.printRanking(trials); err != nil {
		return err
	}
	job.Choices = trials[0].Choices
	return s.crown(ctx, job, data, trials)
}

// crown trains the winner on all the training data, tests it and saves what was asked for.
func (s *sweeper) crown(ctx context.Context, job recipe.Job, data *recipe.Data, trials []*recipe.Trial) error {
	winner, err := job.Prepare(data)
	if err != nil {
		return err
	}
	var progress trainingProgress
	err = winner.Train(ctx, recipe.Watcher{Step: progress.step, Blind: true})
	progress.clear()
	if err != nil || winner.Assessment == nil {
		return errors.Join(err, ctx.Err())
	}
	if s.out != "" {
		err = winner.Model().Save(s.out)
	}
	s.files.Command = commandLine()
	if err = errors.Join(err, s.files.SaveSweep(trials, winner)); err != nil {
		return err
	}
	command := shellCommand(append([]string{"train"}, job.Arguments()...)...)
	if s.shared.json {
		return printJSON(map[string]any{"winner": job.Choices, "accuracy": winner.Assessment.Accuracy(), "command": command})
	}
	_, err = fmt.Printf("\n%s\nIts test accuracy is %s, from\n  %s\n", recipe.Verdict(trials), describeAccuracy(winner.Assessment), command)
	return err
}

func (s *sweeper) printRanking(trials []*recipe.Trial) error {
	if s.shared.json {
		for rank, trial := range trials {
			if err := printJSON(struct {
				Rank int `json:"rank"`
				*recipe.Trial
				Remark string `json:"remark,omitempty"`
			}{rank + 1, trial, trial.Remark()}); err != nil {
				return err
			}
		}
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "rank\tsetting\tvalidation\tspread\tseconds")
	for rank, trial := range trials {
		line := fmt.Sprintf("%4d\t%s\t%9.2f%%\t%6.2f\t%7.2f  %s", rank+1, printable(trial.Name), 100*trial.Mean, 100*trial.Spread, trial.Seconds, printable(trial.Remark()))
		fmt.Fprintln(table, strings.TrimRight(line, " "))
	}
	return table.Flush()
}
