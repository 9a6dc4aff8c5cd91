// Makemodels trains the embedded models on synthetic pictures. From the repository's root:
//
//	go run ./internal/synth/makemodels line --digits DIR
//
// Interrupted, it continues from its checkpoint when run again. docs/model-card.md
// says where to get the fonts and digits.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{Use: "makemodels", Short: "Train the embedded models on synthetic pictures", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(trainCommand(lineRecipe), trainCommand(detectorRecipe), trainCommand(sifterRecipe))
	return root
}

func trainCommand(r recipe) *cobra.Command {
	job := training{recipe: r}
	cmd := &cobra.Command{
		Use:   r.name,
		Short: "Train " + r.purpose,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return job.run(cmd.Context(), cmd.ErrOrStderr()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&job.sources.Digits, "digits", "", "folder of the handwritten digit collections")
	flags.StringVar(&job.sources.Fonts, "fonts", "/usr/share/fonts", "folder of Debian's fonts")
	flags.StringVar(&job.sources.Words, "words", "/usr/share/dict/american-english", "list of words")
	flags.StringVar(&job.out, "out", "models/"+r.name+".safetensors", "model file to write")
	flags.StringVar(&job.checkpoint, "checkpoint", r.name+".checkpoint", "file that progress is saved in and resumed from")
	flags.IntVar(&job.settings.Steps, "steps", r.settings.Steps, "length of the whole training")
	flags.Uint64Var(&job.settings.Seed, "seed", 1, "seed of the weights and the pictures")
	flags.IntVar(&job.settings.Threads, "threads", runtime.GOMAXPROCS(0), "cores to use")
	cobra.CheckErr(cmd.MarkFlagRequired("digits"))
	return cmd
}
