package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/internal/batch"
	"github.com/numlens/numlens/internal/queue"
)

// batchFlags are the flags of read and watch.
type batchFlags struct {
	*sharedFlags
	read     readFlags
	annotate string
	csv      bool
	server   queue.Server
}

func (f *batchFlags) add(command *cobra.Command) {
	f.read.add(command)
	f.read.addRoutes(command)
	command.Flags().StringVar(&f.annotate, "annotate", "", "save a copy of each picture in `DIR`, with its boxes and readings")
	command.Flags().BoolVar(&f.csv, "csv", false, "print results as CSV, one row a number")
	addNATSFlags(command, &f.server, "have the workers of the NATS server at `URL` do the reading")
	command.Flags().SortFlags = false
}

// open checks all the flags before any picture is read.
func (f *batchFlags) open(ctx context.Context) (*batch.Batch, error) {
	switch {
	case f.csv && f.json:
		return nil, usagef("choose one of --json and --csv")
	case f.server.URL != "" && f.read.model != "":
		return nil, usagef("with --nats the workers read, so give --model to them")
	}
	reader, err := f.read.reader()
	if err != nil {
		return nil, err
	}
	table, err := f.read.routeTable()
	if err != nil {
		return nil, err
	}
	return batch.Open(ctx, batch.Settings{
		Reader: reader, Threads: f.threads, Server: f.server, Options: f.read.options,
		Routes: table, Annotate: f.annotate, Notify: tell,
	})
}
