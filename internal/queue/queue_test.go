package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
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

func TestWorkersAnswerAsALocalRunDoesAndLeaveNothing(t *testing.T) {
	r := newRig(t)
	l := r.link()
	r.worker()
	r.worker()
	inputs := append(r.pictures(12),
		job.Input{Name: "empty.png"},
		job.Input{Name: "large and broken.png", Data: make([]byte, 2*testPayload)},
		job.Input{Name: "absent.png", Err: fmt.Errorf("no such file")})
	for size := testPayload - 200; size <= testPayload; size += 40 { // round the limit
		inputs = append(inputs, job.Input{Name: "edge", Data: make([]byte, size)})
	}
	first, second := r.sender(), r.sender()
	for _, input := range inputs {
		other := r.send(second, inputs[1])
		r.wantAsLocal(input, first.Read(t.Context(), input))
		r.wantAsLocal(inputs[1], <-other)
	}
	r.wantNothingStored(l)
}

func TestEachPictureIsAnsweredOnceThroughARestart(t *testing.T) {
	for name, loseDisk := range map[string]bool{"with its disk": false, "without its disk": true} {
		t.Run(name, func(t *testing.T) {
			freshDisk := t.TempDir()
			r := newRig(t)
			r.link()
			r.worker()
			inputs, done := r.pictures(60), 0
			r.check(job.Each(t.Context(), slices.Values(inputs), 3, r.sender().Read, func(results []job.Result) error {
				r.wantAsLocal(inputs[done], results)
				if done++; done == 5 {
					r.stop()
					if loseDisk {
						r.options.StoreDir = freshDisk
					}
					r.start()
				}
				return nil
			}))
			if done != len(inputs) {
				t.Errorf("%d answers for %d pictures", done, len(inputs))
			}
		})
	}
}

func TestADeadWorkersPictureGoesToAnother(t *testing.T) {
	r := newRig(t)
	doomed, input := r.link(), r.pictures(1)[0]
	answer := r.send(r.sender(), input)
	_, err := doomed.stores.Load().workers.Next()
	r.check(err)
	doomed.conn.Close()
	r.worker()
	r.wantAsLocal(input, <-answer)
}

func TestAPictureThatKillsWorkersIsGivenUp(t *testing.T) {
	r := newRig(t)
	l := r.link()
	answer := r.send(r.sender(), r.pictures(1)[0])
	for range maxTries {
		message, err := l.stores.Load().workers.Next()
		r.check(err)
		r.check(message.Nak()) // as a death would, without the wait
	}
	r.worker()
	if got := <-answer; len(got) != 1 || !strings.Contains(got[0].Error, "given up") {
		t.Errorf("got %+v", got)
	}
	r.wantNothingStored(l)
}

func TestASenderSaysThatNoWorkerRunsAndTakesItsPicturesBack(t *testing.T) {
	r := newRig(t)
	l, s := r.link(), r.sender()
	ctx, cancel := context.WithCancel(t.Context())
	var sending sync.WaitGroup
	for _, input := range r.pictures(2) {
		sending.Go(func() { s.Read(ctx, input) })
	}
	r.hear("waiting: no worker is running")
	cancel()
	sending.Wait()
	s.Close()
	r.wantNothingStored(l)
}

// This is the exchange that docs/queue.md describes, in plain NATS.
func TestACamerasOwnProgramCanPublish(t *testing.T) {
	r := newRig(t)
	r.worker()
	conn := r.link().conn
	answers, err := conn.SubscribeSync("numlens.results.gate3")
	r.check(err)
	ask := func(header nats.Header, body []byte) (result job.Result) {
		r.check(conn.PublishMsg(&nats.Msg{Subject: "numlens.pictures.gate3", Header: header, Data: body}))
		answer, err := answers.NextMsg(time.Minute)
		r.check(err)
		if answer.Header.Get("Numlens-Id") != header.Get("Numlens-Id") {
			t.Errorf("%v answers %v", answer.Header, header)
		}
		r.check(json.Unmarshal(answer.Data, &result))
		return result
	}
	input := job.Input{Name: "a.png", Data: testpicture.PNG(t, "4711")}
	header := nats.Header{"Numlens-Id": {"17"}, "Numlens-File": {"a.png"}, "Numlens-Options": {"line=true&pattern=%5Cd%2B"}}
	r.wantAsLocal(input, []job.Result{ask(header, input.Data)})

	for want, header := range map[string]nats.Header{
		"colour: no such option": {"Numlens-Options": {"colour=red"}},
		"object store":           {"Numlens-Object": {"absent"}},
	} {
		if got := ask(header, nil); !strings.Contains(got.Error, want) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestAServerWithoutJetStreamIsExplained(t *testing.T) {
	r := newRig(t, func(options *server.Options) { options.JetStream = false })
	if _, err := NewSender(t.Context(), r.server, job.Options{}, r.report); err == nil || !strings.Contains(err.Error(), "nats-server -js") {
		t.Errorf("got %v", err)
	}
}

func TestAPasswordOpensTheServerAndIsNeverShown(t *testing.T) {
	r := newRig(t, func(options *server.Options) { options.Username, options.Password = "line", "secret" })
	address := r.nats.Addr().String()
	for _, url := range []string{"nats://line:not-secret@" + address, "nats://line:secret%@" + address, "nats://line:secret,x@" + address} {
		if _, err := NewSender(t.Context(), Server{URL: url}, job.Options{}, r.report); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", url, err)
		}
	}
	for _, r.server = range []Server{{URL: "nats://line:secret@" + address}, {URL: address, User: "line", Password: "secret"}} {
		r.sender()
	}
}
