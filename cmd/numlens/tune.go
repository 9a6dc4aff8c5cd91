package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/labels"
)

func tuneCommand(shared *sharedFlags) *cobra.Command {
	var settings numlens.TuneSettings
	var out string
	command := &cobra.Command{
		Use:   "tune DIR --out FILE",
		Short: "Teach the reader your own pictures",
		Long: `Teach the reader your own pictures. DIR holds them, as crops or whole, and a
labels.tsv or labels.csv that gives each file's number.

Some pictures are held out, and the model is never worse on them than the one it
started from. Ctrl-C keeps the best model so far.`,
		Example: "  numlens tune photos --out mine.safetensors\n  numlens read --model mine.safetensors new.jpg",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if out == "" {
				return usagef("say where the model goes, with --out FILE")
			}
			if err := checkOutputs([]string{out}, labels.Files(args[0])...); err != nil {
				return err
			}
			settings.Threads, settings.Seed = shared.threads, shared.seed
			var bar *progressbar.ProgressBar
			settings.Progress = func(step, steps int) {
				if bar == nil {
					bar = newProgressBar(steps, "tuning")
				}
				_ = bar.Set(step)
			}
			tuning, err := numlens.Tune(command.Context(), args[0], settings)
			if bar != nil {
				_ = bar.Finish()
			}
			if errors.Is(err, numlens.ErrOption) {
				return usageError{err}
			}
			if err != nil {
				return err
			}
			if err := tuning.Model.Save(out); err != nil {
				return err
			}
			tellTuningNews(tuning)
			if shared.json {
				return printJSON(tuning)
			}
			_, err = fmt.Print(describeTuning(tuning, out))
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&out, "out", "", "write the tuned model to `FILE`")
	flags.StringVar(&settings.ModelFile, "model", "", "start from the line model in `FILE`, in place of the built-in one")
	flags.BoolVar(&settings.Line, "line", false, "take every picture as a crop of its number (default: tell by each picture)")
	flags.IntVar(&settings.Steps, "steps", 0, "train for `N` steps (default: by the number of pictures)")
	return command
}

func tellTuningNews(t *numlens.Tuning) {
	for _, file := range t.NotFound {
		tell(file + ": left out, as nothing in it looks like its label")
	}
	if len(t.Unlabelled) > 0 {
		tell(fmt.Sprintf("pictures left out because their label is empty: %d, such as %s", len(t.Unlabelled), t.Unlabelled[0]))
	}
	if t.Interrupted {
		tell("stopped early; the best model so far is kept")
	}
	switch {
	case !t.Changed:
		tell("tuning did worse on the held-out pictures, so the starting model is kept; more pictures may help")
	case !t.Calibrated:
		tell(fmt.Sprintf("too few held-out pictures (%d) to calibrate on, so the starting model's threshold is kept", t.HeldOut))
	}
}

func describeTuning(t *numlens.Tuning, out string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Trained on %d pictures. On the %d held out:\n\n          right   passed  misread\n", t.Trained, t.HeldOut)
	row := func(name string, s numlens.Score) {
		fmt.Fprintf(&text, "%-6s %7.1f%% %7.1f%% %7.1f%%\n", name, 100*s.Right, 100*s.Passed, 100*s.Misread)
	}
	row("before", t.Before)
	row("after", t.After)
	if len(t.Doubtful) > 0 {
		text.WriteString("\nThese labels are probably wrong:\n")
	}
	for _, d := range t.Doubtful {
		fmt.Fprintf(&text, "  row %d, %s: labelled %s, but reads %s\n", d.Row, printable(d.File), printable(d.Label), d.Read)
	}
	fmt.Fprintf(&text, "\nSaved %s, with threshold %g.\n", printable(out), t.Threshold)
	return text.String()
}
