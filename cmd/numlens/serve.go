package main

import (
	"context"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/internal/server"
)

func serveCommand(shared *sharedFlags) *cobra.Command {
	var (
		reading            readFlags
		listening          listenFlags
		upload, megapixels uint16
	)
	command := &cobra.Command{
		Use:   "serve",
		Short: "Read pictures over HTTP, and offer a page to try it on",
		Long: `Serve answers POST /v1/read with what "numlens read --json" prints, and shows a page at /.
The reading flags are defaults, to which a request can add with query parameters of the same names.`,
		Example: "  numlens serve &\n  curl --data-binary @photo.jpg 'localhost:8080/v1/read?check=gtin'",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if upload == 0 || megapixels == 0 {
				return usagef("--max-upload and --max-megapixels must be 1 or more")
			}
			settings := server.Settings{
				Threads: shared.threads, MostBytes: int64(upload) << 20, MostPixels: int64(megapixels) * 1e6, Log: newLogger(shared),
			}
			if settings.Reader, err = reading.reader(); err != nil {
				return err
			}
			if settings.Routes, err = reading.routeTable(); err != nil {
				return err
			}
			return serve(command.Context(), settings, &listening)
		},
	}
	listening.add(command, "127.0.0.1:8080")
	reading.add(command)
	reading.addRoutes(command)
	command.Flags().Uint16Var(&upload, "max-upload", 32, "refuse a request of more than `N` MiB")
	command.Flags().Uint16Var(&megapixels, "max-megapixels", 25, "refuse a picture of more than `N` million pixels")
	return command
}

func serve(ctx context.Context, settings server.Settings, listening *listenFlags) error {
	listener, url, err := listening.listen()
	if err != nil {
		return err
	}
	settings.Access = listening.access
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(settings.MemoryNeeded()) // or garbage could double it
	}
	settings.Log.Info("listening", "url", url, "threads", settings.Threads, "token", settings.Access.Token != "")
	defer context.AfterFunc(ctx, func() { settings.Log.Info("finishing the accepted requests") })()
	return server.Serve(ctx, listener, server.NewAPI(settings), settings.Log)
}

// newLogger logs to standard error: JSON for programs, key=value for people.
func newLogger(shared *sharedFlags) *slog.Logger {
	if shared.json || !isTerminal(os.Stderr) {
		return slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, nil))
}
