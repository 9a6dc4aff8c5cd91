package queue

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/testpicture"
)

func TestWorkersAnswerAsALocalRunDoesAndLeaveNothing(t *testing.T) {
	r := newRig(t)
	l := r.link()
	r.worker()
	r.worker()
	inputs := append(r.pictures(12),
		job.Input{Name: "empty.png"},
		job.Input{Name: "large and broken.png", Data: make([]byte, 2*testPayload)},
		job.Input{Name: "absent.png", Err: errors.New("no such file")})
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

func TestAFullQueueMakesSendersWaitAndLosesNothing(t *testing.T) {
	r := newRig(t)
	l := r.link()
	config := l.stores.Load().pictures.CachedInfo().Config
	config.MaxMsgs = 1
	_, err := l.js.UpdateStream(t.Context(), config)
	r.check(err)
	s, inputs := r.sender(), r.pictures(2)
	first, second := r.send(s, inputs[0]), r.send(s, inputs[1])
	r.hear("maximum messages exceeded")
	r.worker()
	r.wantAsLocal(inputs[0], <-first)
	r.wantAsLocal(inputs[1], <-second)
	r.wantNothingStored(l)
}
