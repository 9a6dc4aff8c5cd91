package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/recipe"
	"github.com/numlens/numlens/internal/report"
)

func evalCommand(shared *sharedFlags) *cobra.Command {
	var reading readFlags
	var source recipe.Source
	var page string
	command := &cobra.Command{
		Use:   "eval DATA",
		Short: "Measure how often a model is right on labelled data",
		Long: `For a folder of pictures with a labels.tsv or labels.csv, read them as "numlens read"
would with the same flags, and count what is right, passed and misread.

Other DATA is as for train, and needs a --model from train. That is judged on the
data's own test part if there is one, on the quarter that was held out if it was
trained on this data, and otherwise on all of it.`,
		Example: "  numlens eval photos --report photos.html\n  numlens eval digits --model digits.safetensors --report eval.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			source.Data = args[0]
			if err := checkOutputs([]string{page}, append(labels.Files(source.Data), source.Label, reading.model)...); err != nil {
				return err
			}
			if labels.Present(source.Data) {
				return evalPictures(command.Context(), source.Data, page, &reading, shared)
			}
			if len(reading.options.Values()) > 0 || reading.model == "" {
				return usagef("%s is not a folder with a labels.tsv or labels.csv; 'numlens label' makes one. For other data, give --model and no reading flag", source.Data)
			}
			return evalClassifier(command.Context(), source, reading.model, page, shared)
		},
	}
	command.Flags().StringVar(&reading.model, "model", "", "measure the model in `FILE`")
	reading.addOptions(command)
	command.Flags().StringVar(&page, "report", "", "write a page of the mistakes to `FILE.html`")
	addLabelFlag(command, &source)
	return command
}

func evalClassifier(ctx context.Context, source recipe.Source, modelPath, page string, shared *sharedFlags) error {
	model, options, err := loadClassifier(modelPath, source)
	if err != nil {
		return err
	}
	set, part, err := recipe.LoadUnseen(ctx, source.Data, model, options)
	if err != nil {
		return err
	}
	assessment := recipe.Assess(model.Net, set, shared.threads)
	if page != "" {
		if err := report.SaveAssessment(page, commandLine(), assessment); err != nil {
			return err
		}
	}
	if shared.json {
		return printJSON(map[string]any{"accuracy": assessment.Accuracy(), "right": assessment.Right(), "samples": set.Len(), "part": part})
	}
	which := map[string]string{"test": "the test part", "held-out": "the quarter that training held out", "all": "all the samples"}
	_, err = fmt.Printf("accuracy %s on %s\n", describeAccuracy(assessment), which[part])
	return err
}

// loadClassifier returns a model from train, and the options that load data for it.
func loadClassifier(path string, source recipe.Source) (model *bp.Model, options dataset.Options, err error) {
	if path == "" {
		return nil, options, usagef("give --model: a file that train has saved")
	}
	if model, err = bp.Load(path); err != nil {
		return nil, options, err
	}
	if options, err = source.Options(model, tell); err != nil {
		return nil, options, fmt.Errorf("%s: %w", path, err)
	}
	return model, options, nil
}
