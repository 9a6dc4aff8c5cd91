// Package batch takes a stream of pictures through reading, here or on the
// queue's workers, sorting and annotating.
package batch

import (
	"context"
	"fmt"
	"iter"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/annotate"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/queue"
	"github.com/numlens/numlens/internal/routes"
)

// Settings say what to do with each picture.
type Settings struct {
	Reader  *numlens.Reader
	Threads int

	Server  queue.Server // if it has a URL, its workers read in Reader's place
	Options job.Options  // what those workers are told
	Notify  func(string) // told why the queue keeps a picture waiting

	Routes   *routes.Table // may be nil
	Annotate string        // the folder for annotated copies; "" for none
}

// A Batch is ready for pictures.
type Batch struct {
	settings Settings
	sender   *queue.Sender    // nil when reading here
	copies   *annotate.Folder // nil when not annotating
}

// Open connects to the queue and makes the folder for copies, as far as the settings ask.
func Open(ctx context.Context, settings Settings) (b *Batch, err error) {
	b = &Batch{settings: settings}
	if settings.Annotate != "" {
		if b.copies, err = annotate.NewFolder(settings.Annotate); err != nil {
			return nil, err
		}
	}
	if settings.Server.URL != "" {
		if b.sender, err = queue.NewSender(ctx, settings.Server, settings.Options, settings.Notify); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// Close leaves the queue.
func (b *Batch) Close() {
	if b.sender != nil {
		b.sender.Close()
	}
}

// An outcome is all that was made of one file.
type outcome struct {
	results []job.Result
	copies  []*annotate.Copy
}

// Run hands emit the results of each input, in order.
func (b *Batch) Run(ctx context.Context, inputs iter.Seq[job.Input], emit func([]job.Result) error) error {
	workers := b.settings.Threads
	if b.sender != nil {
		workers = queue.Window
	}
	return job.Each(ctx, inputs, workers, b.work, func(made outcome) error {
		b.save(made) // here, in order, so that which of two namesakes gets "-2" is not a race
		return emit(made.results)
	})
}

func (b *Batch) work(ctx context.Context, input job.Input) (made outcome) {
	if b.sender != nil {
		made.results = b.sender.Read(ctx, input)
	} else {
		made.results = job.Read(ctx, b.settings.Reader, input)
	}
	for i := range made.results {
		b.settings.Routes.Assign(&made.results[i])
	}
	if b.copies != nil {
		made.copies = annotate.Make(ctx, input, made.results)
	}
	return made
}

// save reports a failure in the result, which keeps its numbers: a full disk must not stop a line.
func (b *Batch) save(made outcome) {
	for i, annotated := range made.copies {
		if annotated == nil {
			continue
		}
		result := &made.results[i]
		var err error
		if result.Annotated, err = b.copies.Save(annotated); err != nil {
			result.Error = job.Failure(result.File, result.Page, fmt.Errorf("cannot save its annotated copy: %w", err)).Error
		}
	}
}
