// Numlens reads numbers from pictures, and trains the networks that do so.
// Run "numlens --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks the command to finish; a second one kills it.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:]))
}

// sharedFlags are the flags that mean the same in every command.
type sharedFlags struct {
	threads int // at least 1 by the time that a command runs
	json    bool
	seed    uint64
}

func rootCommand() *cobra.Command {
	shared := &sharedFlags{}
	root := &cobra.Command{
		Use:           "numlens",
		Short:         "Read numbers from pictures, and train the networks that do so",
		Example:       "  numlens read photo.jpg",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			return shared.useThreads()
		},
	}
	root.SetVersionTemplate("numlens {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.IntVar(&shared.threads, "threads", 0, "use at most `N` cores (default: all)")
	flags.BoolVar(&shared.json, "json", false, "print results as JSON, one object a line")
	flags.Uint64Var(&shared.seed, "seed", 1, "seed every random choice with `N`, so that a run repeats")

	root.AddCommand(readCommand(shared), watchCommand(shared), workerCommand(shared))
	root.AddCommand(tuneCommand(shared))
	root.AddCommand(trainCommand(shared), sweepCommand(shared), evalCommand(shared), predictCommand(shared), exportCommand())
	root.AddCommand(versionCommand(shared))
	root.AddCommand(serveCommand(shared), labelCommand(shared))

	return root
}

// useThreads holds the whole process, garbage collector included, to --threads.
// More threads than cores would only take turns, so they are not started.
func (s *sharedFlags) useThreads() error {
	switch {
	case s.threads < 0:
		return usagef("--threads must be 1 or more, not %d", s.threads)
	case s.threads == 0 || s.threads >= runtime.GOMAXPROCS(0):
		s.threads = runtime.GOMAXPROCS(0)
	default:
		runtime.GOMAXPROCS(s.threads)
	}
	return nil
}

// run carries out a command line and returns its exit status.
func run(ctx context.Context, args []string) int {
	root := rootCommand()
	root.SetArgs(args)
	started := false
	for _, command := range root.Commands() {
		work := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			started = true
			return work(command, args)
		}
	}
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	// What fails before a command starts is cobra's check of its flags and arguments.
	if _, wrongUsage := errors.AsType[usageError](err); wrongUsage || !started {
		fmt.Fprintf(os.Stderr, "numlens: %v (see '%s --help')\n", err, command.CommandPath())
		return exitUsage
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintf(os.Stderr, "numlens: %v\n", err)
	}
	return exitFailed
}
