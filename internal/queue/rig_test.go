package queue

import (
	"fmt"
	"net"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/testpicture"
)

const testPayload = 16 << 10

var testOptions = job.Options{Line: true, Pattern: `\d+`}

// A rig is a NATS server on loopback, and what its clients have said.
type rig struct {
	*testing.T
	options *server.Options
	nats    *server.Server
	server  Server
	reader  *numlens.Reader
	notices chan string
}

func newRig(t *testing.T, adjust ...func(*server.Options)) *rig {
	t.Parallel()
	r := &rig{T: t, notices: make(chan string, 1000), options: &server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), MaxPayload: testPayload, NoSigs: true,
	}}
	for _, change := range adjust {
		change(r.options)
	}
	r.start()
	t.Cleanup(r.stop)
	r.options.Port = r.nats.Addr().(*net.TCPAddr).Port
	r.server.URL = r.nats.ClientURL()
	var err error
	r.reader, err = numlens.New()
	r.check(err)
	return r
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) start() {
	var err error
	r.nats, err = server.NewServer(r.options.Clone())
	r.check(err)
	r.nats.Start()
	if !r.nats.ReadyForConnections(time.Minute) {
		r.Fatal("NATS did not start")
	}
}

func (r *rig) stop() {
	r.nats.Shutdown()
	r.nats.WaitForShutdown()
}

func (r *rig) report(notice string) {
	select {
	case r.notices <- notice:
	default:
	}
}

// link connects a client, and makes redelivery quick.
func (r *rig) link() *link {
	l, err := connect(r.Context(), r.server, "test", r.report)
	r.check(err)
	r.Cleanup(l.conn.Close)
	config := l.stores.Load().workers.CachedInfo().Config
	config.AckWait = time.Second
	_, err = l.stores.Load().pictures.UpdateConsumer(r.Context(), config)
	r.check(err)
	return l
}

func (r *rig) worker() {
	var working sync.WaitGroup
	working.Go(func() {
		if err := Work(r.Context(), r.server, r.reader, 2, r.report); err != nil && r.Context().Err() == nil {
			r.Error(err)
		}
	})
	r.Cleanup(working.Wait)
	r.hear("reading the pictures")
}

func (r *rig) sender() *Sender {
	s, err := NewSender(r.Context(), r.server, testOptions, r.report)
	r.check(err)
	r.Cleanup(s.Close)
	return s
}

func (r *rig) hear(words string) {
	for notice := range r.notices {
		if strings.Contains(notice, words) {
			return
		}
	}
}

// send returns a channel for the results of one picture.
func (r *rig) send(s *Sender, input job.Input) <-chan []job.Result {
	answer := make(chan []job.Result, 1)
	go func() { answer <- s.Read(r.Context(), input) }()
	return answer
}

func (r *rig) wantAsLocal(input job.Input, got []job.Result) {
	r.Helper()
	reader, err := testOptions.Apply(r.reader)
	r.check(err)
	if want := job.Read(r.Context(), reader, input); !reflect.DeepEqual(got, want) {
		r.Errorf("got %+v, want %+v", got, want)
	}
}

func (r *rig) wantNothingStored(l *link) {
	r.Helper()
	stores := l.stores.Load()
	for _, stream := range []jetstream.Stream{stores.pictures, stores.results, stores.objectRecords} {
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			info, err := stream.Info(r.Context())
			r.check(err)
			if info.State.Msgs == 0 {
				break
			} else if time.Now().After(deadline) {
				r.Fatalf("%s keeps %d messages", info.Config.Name, info.State.Msgs)
			}
		}
	}
}

// pictures makes every tenth too large for a message.
func (r *rig) pictures(count int) (inputs []job.Input) {
	for i := range count {
		input := job.Input{Name: fmt.Sprintf("箱 %d%%\n.png", i), Data: testpicture.PNG(r, fmt.Sprint(4700+i))}
		if i%10 == 0 {
			input.Data = append(input.Data, make([]byte, 3*testPayload)...)
		}
		inputs = append(inputs, input)
	}
	return inputs
}
