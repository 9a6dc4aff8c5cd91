// Package queue spreads reading over machines through NATS JetStream, which
// does the queueing, redelivery and storage. docs/queue.md gives the messages.
package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	pictureStream  = "NUMLENS_PICTURES"
	resultStream   = "NUMLENS_RESULTS"
	workerConsumer = "workers"
	objectBucket   = "numlens"

	pictureSubject = "numlens.pictures." // followed by the sender's name
	resultSubject  = "numlens.results."  // likewise
	pingSubject    = "numlens.ping"

	idHeader      = "Numlens-Id"
	fileHeader    = "Numlens-File"
	optionsHeader = "Numlens-Options"
	objectHeader  = "Numlens-Object"

	// ackWait is how long a worker may be silent before its picture goes to another.
	ackWait = 10 * time.Second
	// orphanAge is when NATS drops what a killed program left behind.
	orphanAge = 7 * 24 * time.Hour
)

// stores are what numlens keeps on a server.
type stores struct {
	pictures, results jetstream.Stream
	workers           jetstream.Consumer
	objects           jetstream.ObjectStore
	objectRecords     jetstream.Stream // the stream under objects
}

// openStores makes whatever is missing. What is there stays as it is, so that
// an operator may give it replicas and limits.
func openStores(ctx context.Context, js jetstream.JetStream) (s *stores, err error) {
	s = &stores{}
	if s.pictures, err = openStream(ctx, js, pictureStream, pictureSubject, jetstream.WorkQueuePolicy); err != nil {
		return nil, err
	}
	if s.results, err = openStream(ctx, js, resultStream, resultSubject, jetstream.InterestPolicy); err != nil {
		return nil, err
	}
	if s.workers, err = s.pictures.Consumer(ctx, workerConsumer); errors.Is(err, jetstream.ErrConsumerNotFound) {
		// With MaxDeliver, NATS would give up in silence; a worker gives up with a result.
		s.workers, err = s.pictures.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{Durable: workerConsumer, AckWait: ackWait, MaxAckPending: -1})
	}
	if err != nil {
		return nil, fmt.Errorf("consumer %s: %w", workerConsumer, err)
	}
	if s.objects, err = js.ObjectStore(ctx, objectBucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		s.objects, err = js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: objectBucket, TTL: orphanAge})
	}
	if err == nil {
		s.objectRecords, err = js.Stream(ctx, "OBJ_"+objectBucket)
	}
	if err != nil {
		return nil, fmt.Errorf("object store %s: %w", objectBucket, err)
	}
	return s, nil
}

func openStream(ctx context.Context, js jetstream.JetStream, name, subject string, retention jetstream.RetentionPolicy) (jetstream.Stream, error) {
	stream, err := js.Stream(ctx, name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = js.CreateStream(ctx, jetstream.StreamConfig{
			Name: name, Subjects: []string{subject + ">"}, Retention: retention,
			Discard: jetstream.DiscardNew, // when full, make senders wait; lose nothing
		})
	}
	if err != nil {
		return nil, fmt.Errorf("stream %s: %w", name, err)
	}
	return stream, nil
}
