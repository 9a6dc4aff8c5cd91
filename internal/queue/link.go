package queue

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	retryPause  = 250 * time.Millisecond
	noticePause = 30 * time.Second // before the same notice is given again
)

// Server says how to reach NATS. Only URL is needed.
type Server struct {
	URL                   string // or several, with commas between
	User, Password, Token string
	Credentials, NKey     string // files
	CA, Certificate, Key  string // files for TLS
}

// String leaves out all that may be a password or a token.
func (s Server) String() string { return s.URL[strings.LastIndex(s.URL, "@")+1:] }

func (s Server) options() ([]nats.Option, error) {
	options := []nats.Option{nats.UserInfo(s.User, s.Password), nats.Token(s.Token)}
	if s.Credentials != "" {
		options = append(options, nats.UserCredentials(s.Credentials))
	}
	if s.CA != "" {
		options = append(options, nats.RootCAs(s.CA))
	}
	if s.Certificate != "" || s.Key != "" {
		options = append(options, nats.ClientCert(s.Certificate, s.Key))
	}
	if s.NKey == "" {
		return options, nil
	}
	nkey, err := nats.NkeyOptionFromSeed(s.NKey)
	return append(options, nkey), err
}

// A link is a connection that comes back by itself when it is lost.
type link struct {
	conn        *nats.Conn
	js          jetstream.JetStream
	stores      atomic.Pointer[stores]
	reconnected chan struct{} // holds a token after a reconnection
	transfers   sync.Map      // from the context of each one under way to its context.CancelFunc

	report   func(string)
	mutex    sync.Mutex
	notice   string // the last one given
	noticeAt time.Time
}

// connect fails at once, since a wrong address or password would never come right.
func connect(ctx context.Context, server Server, role string, report func(string)) (*link, error) {
	l := &link{report: report, reconnected: make(chan struct{}, 1)}
	options, err := server.options()
	if err == nil {
		l.conn, err = nats.Connect(server.URL, append(options,
			nats.Name("numlens "+role),
			nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.IgnoreAuthErrorAbort(),
			nats.ReconnectBufSize(-1), // fail while cut off, so that nothing stale goes out later
			nats.PingInterval(10*time.Second),
			nats.NoCallbacksAfterClientClose(),
			nats.DisconnectErrHandler(func(*nats.Conn, error) {
				l.notify("waiting: lost the connection to NATS at %s", server)
				for _, cancel := range l.transfers.Range {
					cancel.(context.CancelFunc)()
				}
			}),
			nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { l.notify("%v", err) }),
			nats.ReconnectHandler(func(*nats.Conn) {
				l.notify("connected to NATS again")
				select {
				case l.reconnected <- struct{}{}:
				default:
				}
			}),
		)...)
	}
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		err = errors.New("the URL is malformed") // the parser's message repeats any password
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at %s: %w", server, err)
	}
	if l.js, err = jetstream.New(l.conn); err == nil {
		err = l.openStores(ctx)
	}
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) {
		err = errors.New("JetStream is off; start the server with nats-server -js")
	}
	if err != nil {
		l.conn.Close()
		return nil, fmt.Errorf("NATS at %s: %w", server, err)
	}
	return l, nil
}

func (l *link) openStores(ctx context.Context) error {
	opened, err := openStores(ctx, l.js)
	if err == nil {
		l.stores.Store(opened)
	}
	return err
}

// notify tells the user something, unless it has just been said.
func (l *link) notify(format string, args ...any) {
	notice := fmt.Sprintf(format, args...)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if notice != l.notice || time.Since(l.noticeAt) > noticePause {
		l.notice, l.noticeAt = notice, time.Now()
		l.report(notice)
	}
}

// retry repeats a step until it works, ctx is done or the connection is closed for good.
func (l *link) retry(ctx context.Context, step func() error) error {
	for failures := 1; ; failures++ {
		err := step()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case l.conn.IsClosed():
			return l.closedError()
		case l.conn.IsConnected() && failures > 1: // one failure is usual round a reconnection
			l.notify("waiting: %v", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryPause):
		}
	}
}

func (l *link) closedError() error {
	return fmt.Errorf("NATS closed the connection: %v", l.conn.LastError()) //nolint:errorlint // it may be nil
}
