package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/atomicfile"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/server"
)

func labelCommand(shared *sharedFlags) *cobra.Command {
	var reading readFlags
	var listening listenFlags
	command := &cobra.Command{
		Use:   "label DIR",
		Short: "Confirm or correct readings on a page, to make labels for tune and eval",
		Long: `Label reads the pictures in a folder that have no label yet, and shows them on a page, the least sure first.
Each answer goes into DIR/labels.tsv before the next picture shows, so you can stop at any time.`,
		Example: "  numlens label photos",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return label(command.Context(), filepath.Clean(args[0]), &reading, &listening, shared)
		},
	}
	listening.add(command, "127.0.0.1:0")
	reading.add(command)
	return command
}

func label(ctx context.Context, dir string, reading *readFlags, listening *listenFlags, shared *sharedFlags) error {
	reader, err := reading.reader()
	if err != nil {
		return err
	}
	waiting, labelled, err := unlabelled(dir)
	if err != nil {
		return err
	}
	listener, url, err := listening.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	results, err := readFirstPages(ctx, reader, waiting, shared.threads)
	if err != nil {
		return err
	}
	results = slices.DeleteFunc(results, func(result job.Result) bool { return result.Error != "" })
	handler, err := server.NewLabeller(server.Labelling{
		Dir: dir, Pictures: results, Line: reading.options.Line, Labelled: labelled, Access: listening.access,
	})
	if err != nil {
		return err
	}
	if shared.json {
		err = printJSON(map[string]any{"url": url, "unlabelled": len(results), "labelled": labelled})
	} else {
		_, err = fmt.Printf("Open %s to label %d pictures (%d have a label already). Ctrl-C ends it.\n", url, len(results), labelled)
	}
	if err != nil {
		return err
	}
	return server.Serve(ctx, listener, handler, newLogger(shared))
}

// unlabelled returns the pictures in dir that have no label, and how many others there are.
func unlabelled(dir string) (waiting []string, labelled int, err error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, 0, usagef("%s is a file; label takes the folder of pictures", dir)
	}
	known, err := labels.Read(dir)
	if _, someRows := errors.AsType[labels.BadRows](err); someRows {
		fmt.Fprintln(os.Stderr, err)
	} else if err != nil && !errors.Is(err, labels.ErrNoFile) {
		return nil, 0, err
	}
	done := map[string]bool{}
	for _, label := range known {
		done[label.Path] = true
	}
	pictures := job.List([]string{dir}, "").Pictures
	if len(pictures) == 0 {
		return nil, 0, fmt.Errorf("%s holds no pictures", dir)
	}
	waiting = slices.DeleteFunc(pictures, func(path string) bool { return done[path] })
	return waiting, len(pictures) - len(waiting), atomicfile.Check(filepath.Join(dir, labels.FileName))
}

// readFirstPages returns a result for each picture, and names on standard error those that failed.
func readFirstPages(ctx context.Context, reader *numlens.Reader, paths []string, threads int) (results []job.Result, err error) {
	bar := newProgressBar(len(paths), "reading")
	defer func() { _ = bar.Clear() }()
	read := func(ctx context.Context, input job.Input) job.Result { return job.Read(ctx, reader, input)[0] }
	err = job.Each(ctx, job.Listing{Pictures: paths}.Inputs(), threads, read, func(result job.Result) error {
		if results = append(results, result); result.Error != "" {
			tell(result.Error)
		}
		return bar.Add(1)
	})
	return results, err
}
