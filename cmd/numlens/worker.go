package main

import (
	"github.com/spf13/cobra"

	"github.com/numlens/numlens/internal/queue"
)

func workerCommand(shared *sharedFlags) *cobra.Command {
	var flags readFlags
	var server queue.Server
	command := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Read the pictures that other machines send through NATS",
		Long: `Read the pictures that "read --nats" and "watch --nats" send, each with its sender's
options, until stopped. Start one on every machine that has cores to spare.`,
		Example: "  numlens worker --nats nats://localhost:4222",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if server.URL == "" {
				return usagef("say where the NATS server is, with --nats URL")
			}
			reader, err := flags.reader()
			if err != nil {
				return err
			}
			return queue.Work(command.Context(), server, reader, shared.threads, tell)
		},
	}
	flags.addModel(command)
	addNATSFlags(command, &server, "take pictures from the NATS server at `URL`")
	return command
}
