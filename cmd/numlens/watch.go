package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/watch"
)

func watchCommand(shared *sharedFlags) *cobra.Command {
	flags := batchFlags{sharedFlags: shared}
	command := &cobra.Command{
		Use:   "watch DIR",
		Short: "Read pictures as they arrive in a folder",
		Long: `Read the pictures in a folder, and then each new one as soon as it is completely
written, until stopped. Flags and output are those of "read".`,
		Example: "  numlens watch --routes routes.csv --json frames/",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if sameFile(args[0], flags.annotate) {
				return usagef("--annotate needs a folder of its own, or its copies would be read in turn")
			}
			folder, err := watch.Open(args[0], flags.annotate, tell)
			if err != nil {
				return err
			}
			defer folder.Close()
			batch, err := flags.open(command.Context())
			if err != nil {
				return err
			}
			defer batch.Close()
			tell("watching " + args[0] + "; Ctrl-C stops")
			finishing, stop := job.WithGrace(command.Context(), 3*time.Second)
			defer stop()
			printer := flags.printer(true)
			if err = batch.Run(finishing, folder.Pictures(command.Context()), printer.print); err == nil {
				err = folder.Err()
			}
			return printer.finish(err)
		},
	}
	flags.add(command)
	return command
}
