package main

import (
	"cmp"
	"context"
	"math"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/dataset"
	"github.com/numlens/numlens/internal/recipe"
	"github.com/numlens/numlens/internal/table"
)

func predictCommand(shared *sharedFlags) *cobra.Command {
	var source recipe.Source
	var model string
	command := &cobra.Command{
		Use:   "predict --model FILE DATA...",
		Short: "Classify rows or pictures with a model from train",
		Long: `Classify each row, array or picture in DATA, scaled as the model's training data
was. The result is CSV: the file, the row in it, the class and the confidence.`,
		Example: "  numlens predict --model flowers.safetensors new-flowers.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return predict(command.Context(), model, args, source, shared)
		},
	}
	command.Flags().StringVar(&model, "model", "", "classify with the model in `FILE`")
	command.Flags().StringVar(&source.Label, "label", "", "leave out `COLUMN`, which holds classes: a heading, a number from 1, first or last")
	return command
}

func predict(ctx context.Context, modelPath string, names []string, source recipe.Source, shared *sharedFlags) error {
	model, options, err := loadClassifier(modelPath, source)
	if err != nil {
		return err
	}
	var failed error
	options.Unlabelled, options.Skip = true, func(err error) {
		tell(err.Error())
		failed = errReported
	}
	printer := predictionPrinter{json: shared.json}
	for _, name := range names {
		set, test, err := dataset.Load(ctx, name, options)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			options.Skip(err)
			continue
		}
		set = cmp.Or(test, set)
		if err := printer.print(set, recipe.Predict(model.Net, set, shared.threads)); err != nil {
			return err
		}
	}
	return failed
}

type predictionPrinter struct {
	json bool
	rows *table.Writer // made with the header, once there is something to print
}

func (p *predictionPrinter) print(set *dataset.Set, predictions []recipe.Prediction) error {
	if p.rows == nil {
		if p.rows = table.NewWriter(os.Stdout, ','); !p.json {
			p.rows.Write("file", "row", "class", "confidence")
		}
	}
	for i, prediction := range predictions {
		line := struct {
			File       string  `json:"file"`
			Row        int     `json:"row,omitempty"`
			Class      string  `json:"class"`
			Confidence float64 `json:"confidence"`
		}{Class: set.Classes[prediction.Class], Confidence: math.Round(1e6*prediction.Confidence) / 1e6}
		line.File, line.Row = set.Origin(i)
		if p.json {
			if err := printJSON(line); err != nil {
				return err
			}
			continue
		}
		row := ""
		if line.Row > 0 {
			row = strconv.Itoa(line.Row)
		}
		p.rows.Write(line.File, row, line.Class, strconv.FormatFloat(line.Confidence, 'f', 4, 64))
	}
	return p.rows.Flush()
}
