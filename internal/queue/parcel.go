package queue

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/numlens/numlens/internal/picture"
)

// errNoBody marks a message whose body no further try would bring.
var errNoBody = errors.New("its data cannot be had from NATS's object store")

// transfer allows for moving so many bytes over a slow line, and ends early if the connection is lost.
func (l *link) transfer(ctx context.Context, size int) (context.Context, context.CancelFunc) {
	const slowestBytesPerSecond = 100_000
	ctx, cancel := context.WithTimeout(ctx, time.Duration(5+size/slowestBytesPerSecond)*time.Second)
	l.transfers.Store(ctx, cancel)
	return ctx, func() {
		l.transfers.Delete(ctx)
		cancel()
	}
}

// publish stores a message. A body over the server's limit goes by way of the
// object store, under a name that publish adds to header.
func (l *link) publish(ctx context.Context, subject string, header nats.Header, body []byte) error {
	ctx, cancel := l.transfer(ctx, len(body))
	defer cancel()
	message := &nats.Msg{Subject: subject, Header: header, Data: body}
	if limit := l.conn.MaxPayload(); int64(message.Size()) > limit {
		if header.Get(objectHeader) == "" {
			header.Set(objectHeader, rand.Text())
		}
		chunks := &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(limit/2, 512<<10))}
		object := jetstream.ObjectMeta{Name: header.Get(objectHeader), Opts: chunks}
		if _, err := l.stores.Load().objects.Put(ctx, object, bytes.NewReader(body)); err != nil {
			return err
		}
		message.Data = nil
	}
	_, err := l.js.PublishMsg(ctx, message)
	return err
}

// body returns what was published as a message's body, waiting out any fault of the connection.
func (l *link) body(ctx context.Context, message jetstream.Msg) (body []byte, err error) {
	name := message.Headers().Get(objectHeader)
	if name == "" {
		return message.Data(), nil
	}
	var lasting error
	err = l.retry(ctx, func() (err error) {
		body, err = l.fetch(ctx, name)
		if errors.Is(err, errNoBody) || errors.Is(err, jetstream.ErrObjectNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) {
			lasting, err = fmt.Errorf("%w as %q", errNoBody, name), nil
		}
		return err
	})
	return body, errors.Join(err, lasting)
}

func (l *link) fetch(ctx context.Context, name string) ([]byte, error) {
	objects := l.stores.Load().objects
	info, err := objects.GetInfo(ctx, name)
	if err != nil {
		return nil, err
	}
	if info.Size > picture.MaxBytes {
		return nil, errNoBody
	}
	ctx, cancel := l.transfer(ctx, int(info.Size))
	defer cancel()
	var body []byte
	done := make(chan error, 1)
	go func() { // while GetBytes waits for a chunk, it heeds the deadline but no cancellation
		var err error
		body, err = objects.GetBytes(ctx, name)
		done <- err
	}()
	select {
	case err := <-done:
		if errors.Is(err, jetstream.ErrDigestMismatch) && ctx.Err() == nil {
			return nil, errNoBody
		}
		return body, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// discard removes the object that a header names, if any. What it cannot
// remove now expires, so it reports nothing.
func (l *link) discard(ctx context.Context, header nats.Header) {
	name := header.Get(objectHeader)
	if name == "" {
		return
	}
	stores := l.stores.Load()
	ctx, cancel := l.transfer(context.WithoutCancel(ctx), 0)
	defer cancel()
	if stores.objects.Delete(ctx, name) == nil {
		// Delete leaves a marker, and those would pile up, one a picture.
		marker := "$O." + objectBucket + ".M." + base64.URLEncoding.EncodeToString([]byte(name))
		_ = stores.objectRecords.Purge(ctx, jetstream.WithPurgeSubject(marker))
	}
}
