package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/internal/job"
)

func readCommand(shared *sharedFlags) *cobra.Command {
	flags := batchFlags{sharedFlags: shared}
	command := &cobra.Command{
		Use:   "read PICTURE|DIR|- ...",
		Short: "Read the numbers in pictures",
		Long: `Read the numbers in pictures, in the folders given, or in the picture on standard input (-).
Accepted numbers go to standard output, and refused ones to standard error with the reason.`,
		Example: `  numlens read photo.jpg
  numlens read --line --pattern '\d{5}' --csv crops/
  numlens read --routes routes.csv --annotate checked/ --json frames/`,
		Args: func(_ *cobra.Command, paths []string) error {
			first := slices.Index(paths, job.StandardInput)
			switch {
			case len(paths) == 0:
				return usagef("name a picture, a folder, or - for standard input")
			case first >= 0 && slices.Contains(paths[first+1:], job.StandardInput):
				return usagef("standard input (-) can be read only once")
			case first >= 0 && isTerminal(os.Stdin):
				return usagef("standard input (-) is a terminal; pipe a picture into it")
			}
			return nil
		},
		RunE: func(command *cobra.Command, paths []string) error {
			batch, err := flags.open(command.Context())
			if err != nil {
				return err
			}
			defer batch.Close()
			listing := job.List(paths, flags.annotate)
			switch others := listing.Others; {
			case len(others) == 1:
				tell(fmt.Sprintf("passed over %q, which is hidden or not a picture", others[0]))
			case len(others) > 1:
				tell(fmt.Sprintf("passed over %q and %d more that are hidden or not pictures", others[0], len(others)-1))
			}
			if len(listing.Pictures) == 0 {
				tell("found no pictures")
			}
			printer := flags.printer(len(paths) > 1 || len(listing.Folders) > 0)
			printer.bar = newProgressBar(len(listing.Pictures), "reading")
			return printer.finish(batch.Run(command.Context(), listing.Inputs(), printer.print))
		},
	}
	flags.add(command)
	return command
}
