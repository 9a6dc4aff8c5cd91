package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
)

const (
	// maxTries is how many workers may die with a picture before it is given up.
	maxTries = 4
	pullWait = 2 * time.Second
	// stopWait is how long a worker that is told to stop may spend on what it has in hand.
	stopWait = 10 * time.Second
)

type worker struct {
	*link
	reader *numlens.Reader
}

// Work reads the queue's pictures on so many threads until ctx is done, and
// then finishes those in hand. It gives report a line for each thing that a user should know.
func Work(ctx context.Context, server Server, reader *numlens.Reader, threads int, report func(string)) error {
	link, err := connect(ctx, server, "worker", report)
	if err != nil {
		return err
	}
	defer link.conn.Close()
	if _, err := link.conn.QueueSubscribe(pingSubject, workerConsumer, func(ping *nats.Msg) { _ = ping.Respond(nil) }); err != nil {
		return err
	}
	link.notify("reading the pictures sent to NATS at %s", server)
	if err := (&worker{link, reader}).run(ctx, int64(threads)+1); ctx.Err() == nil { // one more is on its way in
		return err
	}
	return nil
}

// run takes a picture only when it has a free hand, so that no worker sits on work that another could do.
func (w *worker) run(ctx context.Context, hands int64) error {
	finishing, stop := job.WithGrace(ctx, stopWait)
	defer stop()
	free := semaphore.NewWeighted(hands)
	defer func() { _ = free.Acquire(finishing, hands) }()
	for {
		if err := free.Acquire(ctx, 1); err != nil {
			return err
		}
		message, delivery, err := w.next(ctx)
		if err != nil {
			free.Release(1)
			return err
		}
		stopHolding := w.hold(message)
		finish := func() {
			defer free.Release(1)
			defer stopHolding()
			w.answer(finishing, message, delivery)
		}
		if delivery.NumDelivered == 1 {
			go finish()
			continue
		}
		// It may be what killed the last worker. Read alone, it takes no other picture down with it.
		if err := free.Acquire(finishing, hands-1); err != nil {
			stopHolding()
			return err
		}
		finish()
		free.Release(hands - 1)
	}
}

// next waits for a picture.
func (w *worker) next(ctx context.Context) (message jetstream.Msg, delivery *jetstream.MsgMetadata, err error) {
	for message == nil && err == nil {
		err = w.retry(ctx, func() (err error) {
			pull, cancel := context.WithTimeout(ctx, pullWait)
			defer cancel()
			if message, err = w.stores.Load().workers.Next(jetstream.FetchContext(pull)); err == nil {
				return nil
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
				err = nil
			}
			// An idle queue and one that has gone with the server's disk can look the same.
			return cmp.Or(w.openStores(ctx), err)
		})
	}
	if err != nil {
		return nil, nil, err
	}
	delivery, err = message.Metadata()
	return message, delivery, err
}

// hold keeps telling NATS that a picture is being worked on, until it is stopped.
func (w *worker) hold(message jetstream.Msg) (stop func()) {
	done := make(chan struct{})
	beats := time.Tick(w.stores.Load().workers.CachedInfo().Config.AckWait / 4)
	go func() {
		for {
			select {
			case <-beats:
				_ = message.InProgress()
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}

// answer stores a picture's results, and only then takes it off the queue:
// if any step fails, NATS delivers the picture again.
func (w *worker) answer(ctx context.Context, message jetstream.Msg, delivery *jetstream.MsgMetadata) {
	results, err := w.read(ctx, message, delivery)
	if err != nil {
		return
	}
	var lines []byte
	for _, result := range results {
		line, err := json.Marshal(result)
		if err != nil {
			line, _ = json.Marshal(job.Failure(result.File, result.Page, err))
		}
		lines = append(append(lines, line...), '\n')
	}
	header := nats.Header{}
	header.Set(idHeader, message.Headers().Get(idHeader))
	header.Set(jetstream.MsgIDHeader, fmt.Sprint(delivery.Sequence.Stream, "-", delivery.Timestamp.UnixNano())) // NATS drops a second answer
	subject := resultSubject + strings.TrimPrefix(message.Subject(), pictureSubject)
	err = w.retry(ctx, func() error {
		err := w.publish(ctx, subject, header, lines)
		if errors.Is(err, jetstream.ErrNoStreamResponse) {
			_ = w.openStores(ctx) // a server that lost its disk; the next try tells
		}
		return err
	})
	ctx, cancel := w.transfer(ctx, 0)
	defer cancel()
	if err == nil && message.DoubleAck(ctx) == nil {
		w.discard(ctx, message.Headers())
	}
}

// read fails only if the picture should be tried again; any other fault is a result.
func (w *worker) read(ctx context.Context, message jetstream.Msg, delivery *jetstream.MsgMetadata) ([]job.Result, error) {
	input := job.Input{Name: message.Headers().Get(fileHeader)}
	if name, err := url.PathUnescape(input.Name); err == nil {
		input.Name = name
	}
	reader, err := w.readerFor(message.Headers().Get(optionsHeader))
	switch {
	case err != nil:
		input.Err = fmt.Errorf("%s: %w", optionsHeader, err)
	case delivery.NumDelivered > maxTries:
		input.Err = fmt.Errorf("given up after %d workers stopped while reading it", maxTries)
		w.notify("%q: %v", input.Name, input.Err)
	default:
		if input.Data, input.Err = w.body(ctx, message); input.Err != nil && !errors.Is(input.Err, errNoBody) {
			return nil, input.Err
		}
	}
	return job.Read(ctx, reader, input), ctx.Err()
}

func (w *worker) readerFor(query string) (*numlens.Reader, error) {
	values, err := url.ParseQuery(query)
	if err != nil {
		return nil, err
	}
	options, err := job.ParseOptions(values)
	if err != nil {
		return nil, err
	}
	return options.Apply(w.reader)
}
