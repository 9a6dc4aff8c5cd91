package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/internal/recipe"
	"github.com/numlens/numlens/internal/report"
)

const dataHelp = `DATA is digits (built in, and the default), mnist or fashion-mnist (downloaded
once), a CSV, IDX, npy or npz file, a folder of MNIST's four files, or a folder
that holds a folder of pictures for each class.`

// trainFlags are those that train and sweep share.
type trainFlags struct {
	source recipe.Source
	values map[string][]string // of recipe.Options, in the order given
	out    string
	files  report.Files
}

func (f *trainFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	f.values = map[string][]string{}
	for _, option := range recipe.Options() {
		flags.Func(option.Name, option.Usage, func(value string) error {
			f.values[option.Name] = append(f.values[option.Name], value)
			return nil
		})
	}
	flags.StringVar(&f.source.Test, "test", "", "test on `DATA`, in place of the data's own test part or a quarter of it")
	addLabelFlag(command, &f.source)
	flags.StringVar(&f.source.Shape, "shape", "", "take each row as a picture of `SIZE` such as 28x28, or scale picture files to it")
	flags.StringVar(&f.out, "out", "", "save the model as `FILE`")
	flags.StringVar(&f.files.Page, "report", "", "write a page of curves and mistakes to `FILE.html`")
	flags.StringVar(&f.files.Plot, "plot", "", "draw the curves in `FILE`, .svg or .png")
	flags.StringVar(&f.files.History, "history", "", "write the curves' numbers to `FILE.csv`")
}

func addLabelFlag(command *cobra.Command, source *recipe.Source) {
	command.Flags().StringVar(&source.Label, "label", "", "take the classes from `COLUMN`: a heading, a number from 1, first or last")
}

// job returns the job that the flags describe, still without its choices.
func (f *trainFlags) job(args []string, shared *sharedFlags) recipe.Job {
	if len(args) > 0 {
		f.source.Data = args[0]
	}
	return recipe.Job{Source: f.source, Seed: shared.seed, Threads: shared.threads}
}

func (f *trainFlags) checkOutputs(source recipe.Source, others ...string) error {
	if f.files.Plot != "" {
		if err := report.CheckChartPath(f.files.Plot); err != nil {
			return usageError{err}
		}
	}
	return checkOutputs(append(others, f.out, f.files.Page, f.files.Plot, f.files.History), source.Data, source.Test, source.Label)
}

// blameChoices makes a fault in the choices a usage error.
func blameChoices(err error) error {
	if _, wrong := errors.AsType[recipe.ChoiceError](err); wrong {
		return usageError{err}
	}
	return err
}

func describeAccuracy(a *recipe.Assessment) string {
	return fmt.Sprintf("%.2f%% (%d of %d)", 100*a.Accuracy(), a.Right(), a.Set.Len())
}
