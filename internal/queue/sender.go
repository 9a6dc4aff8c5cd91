package queue

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"github.com/numlens/numlens/internal/job"
)

// Window is how many pictures a Sender should have out at once to keep many workers busy.
const Window = 128

const (
	uploads    = 4 // at once: more would only share the line, and all time out on a slow one
	checkPause = time.Second
)

// A Sender has the queue's workers read pictures. It is safe for concurrent use.
//
// It trusts the server with nothing across a reconnection, which may have
// been a power cut: it starts a new round, in which whatever is unanswered is
// sent again under a new id, and answers to the old ids are dropped.
type Sender struct {
	*link
	name    string
	options string
	uploads *semaphore.Weighted
	lastID  atomic.Int64
	waiting sync.Map // from an id to the chan jetstream.Msg for its answer

	round    atomic.Pointer[round]
	alive    context.Context // its cause says why the Sender no longer works
	stop     context.CancelCauseFunc
	watching sync.WaitGroup
}

type round struct {
	answers jetstream.ConsumeContext
	over    chan struct{}
}

// NewSender connects to a server. It gives report a line whenever it has to wait, with the reason.
func NewSender(ctx context.Context, server Server, options job.Options, report func(string)) (*Sender, error) {
	link, err := connect(ctx, server, "sender", report)
	if err != nil {
		return nil, err
	}
	s := &Sender{link: link, name: rand.Text(), options: options.Values().Encode(), uploads: semaphore.NewWeighted(uploads)}
	if err := s.startRound(ctx); err != nil {
		link.conn.Close()
		return nil, fmt.Errorf("NATS at %s: %w", server, err)
	}
	s.alive, s.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	s.watching.Go(func() { s.stop(s.watch(s.alive)) })
	return s, nil
}

// Close takes back the pictures that no worker has started on, and leaves nothing on the server.
func (s *Sender) Close() {
	s.stop(nil)
	s.watching.Wait()
	s.round.Load().answers.Stop()
	// If the server is out of reach, workers empty the queue and the consumer expires.
	_ = s.withdraw(context.Background())
	_ = s.stores.Load().results.DeleteConsumer(context.Background(), s.name)
	s.conn.Close()
}

// Read is job.Read on some worker. It waits for as long as it takes.
func (s *Sender) Read(ctx context.Context, input job.Input) []job.Result {
	var results []job.Result
	err := input.Err
	for err == nil && len(results) == 0 {
		err = s.retry(ctx, func() (err error) {
			results, err = s.ask(ctx, input)
			return err
		})
	}
	if err != nil {
		return []job.Result{job.Failure(input.Name, 0, err)}
	}
	return results
}

// ask sends a picture once. It returns no results if the round ends first.
func (s *Sender) ask(ctx context.Context, input job.Input) ([]job.Result, error) {
	round, id, answer := s.round.Load(), strconv.FormatInt(s.lastID.Add(1), 10), make(chan jetstream.Msg, 1)
	s.waiting.Store(id, answer)
	defer s.waiting.Delete(id)

	header := nats.Header{idHeader: {id}, fileHeader: {url.PathEscape(input.Name)}, optionsHeader: {s.options}}
	defer s.discard(ctx, header)
	if err := s.uploads.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	err := s.publish(ctx, pictureSubject+s.name, header, input.Data)
	s.uploads.Release(1)
	if err != nil {
		return nil, err
	}
	select {
	case message := <-answer:
		return s.results(ctx, input.Name, message)
	case <-round.over:
		return nil, nil
	case <-s.alive.Done():
		return []job.Result{job.Failure(input.Name, 0, context.Cause(s.alive))}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Sender) results(ctx context.Context, name string, message jetstream.Msg) (results []job.Result, err error) {
	defer s.discard(ctx, message.Headers())
	body, err := s.body(ctx, message)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(body) {
		var result job.Result
		if err := json.Unmarshal(line, &result); err != nil {
			return []job.Result{job.Failure(name, 0, fmt.Errorf("a worker's answer is not a result: %w", err))}, nil
		}
		result.File = name // JSON cannot carry a name that is not UTF-8
		results = append(results, result)
	}
	return results, nil
}

// receive hands an answer to whoever waits for it.
func (s *Sender) receive(message jetstream.Msg) {
	_ = message.Ack() // if it is lost, the answer comes again and nobody waits for it
	if answer, ok := s.waiting.LoadAndDelete(message.Headers().Get(idHeader)); ok {
		answer.(chan jetstream.Msg) <- message
	}
}

func (s *Sender) withdraw(ctx context.Context) error {
	return s.stores.Load().pictures.Purge(ctx, jetstream.WithPurgeSubject(pictureSubject+s.name))
}

func (s *Sender) startRound(ctx context.Context) error {
	consumer, err := s.stores.Load().results.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: s.name, FilterSubject: resultSubject + s.name, AckWait: ackWait, InactiveThreshold: 10 * time.Minute,
	})
	if err != nil {
		return err
	}
	answers, err := consumer.Consume(s.receive)
	if err != nil {
		return err
	}
	if last := s.round.Swap(&round{answers, make(chan struct{})}); last != nil {
		close(last.over)
	}
	return nil
}

// watch starts a round whenever the server may have forgotten something, and says why answers are not coming.
func (s *Sender) watch(ctx context.Context) error {
	for checks := time.Tick(checkPause); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.reconnected:
		case <-checks:
			if s.conn.IsClosed() {
				return s.closedError()
			}
			if s.check(ctx) {
				continue
			}
		}
		s.round.Load().answers.Stop()
		err := s.retry(ctx, func() error {
			if err := s.openStores(ctx); err != nil {
				return err
			}
			if err := s.withdraw(ctx); err != nil {
				return err
			}
			return s.startRound(ctx)
		})
		if err != nil {
			return err
		}
	}
}

// check reports whether the round can go on.
func (s *Sender) check(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, checkPause)
	defer cancel()
	if _, err := s.conn.RequestWithContext(ctx, pingSubject, nil); errors.Is(err, nats.ErrNoResponders) {
		s.notify("waiting: no worker is running; start one with 'numlens worker --nats URL'")
	}
	_, err := s.stores.Load().results.Consumer(ctx, s.name)
	return !errors.Is(err, jetstream.ErrConsumerNotFound) && !errors.Is(err, jetstream.ErrStreamNotFound)
}
