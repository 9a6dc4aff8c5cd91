package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/routes"
)

// readFlags say how to read, in every command that does.
type readFlags struct {
	model   string
	options job.Options
	routes  string
}

// add registers --model and the options.
func (f *readFlags) add(command *cobra.Command) {
	f.addModel(command)
	f.addOptions(command)
}

func (f *readFlags) addModel(command *cobra.Command) {
	command.Flags().StringVar(&f.model, "model", "", "read with the model in `FILE`, from tune or train, in place of the built-in one")
}

func (f *readFlags) addOptions(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.options.Line, "line", false, "take each picture as an upright crop of one line, and skip the search")
	option := func(name, usage string) {
		flags.Func(name, usage, func(value string) error { return f.options.Set(name, value) })
	}
	option("pattern", "accept only numbers that the regular expression `RE` matches as a whole")
	option("check", "accept only numbers with a right check digit, by `SCHEME` gtin or luhn")
	option("min-confidence", "accept numbers from confidence `P` up, 0 to 1 (default: the model's own)")
	option("region", "read only the part `X,Y,W,H` of each picture, in pixels from its top left")
	schemes := []string{string(numlens.GTIN), string(numlens.Luhn)}
	cobra.CheckErr(command.RegisterFlagCompletionFunc("check", cobra.FixedCompletions(schemes, cobra.ShellCompDirectiveNoFileComp)))
}

func (f *readFlags) addRoutes(command *cobra.Command) {
	command.Flags().StringVar(&f.routes, "routes", "", "give each picture a bin, by the table in `FILE` of number, range or pattern, and bin")
}

// reader returns the Reader that the flags describe.
func (f *readFlags) reader() (*numlens.Reader, error) {
	var model []numlens.Option
	if f.model != "" {
		model = append(model, numlens.WithModelFile(f.model))
	}
	reader, err := numlens.New(model...)
	if err == nil {
		reader, err = f.options.Apply(reader)
	}
	if errors.Is(err, numlens.ErrOption) {
		return nil, usageError{err}
	}
	return reader, err
}

// routeTable returns nil without --routes.
func (f *readFlags) routeTable() (*routes.Table, error) {
	if f.routes == "" {
		return nil, nil
	}
	return routes.Load(f.routes)
}
