package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
)

// httpSuite compares serve with read. Its clients share the server's cores,
// so processor time is the fairer figure and elapsed time the harsher.
func httpSuite(b *bench) {
	compare := func(what string, flags, files []string, count int) {
		files = slices.Repeat(files, max(1, count/len(files)))
		requests := requestsFor(files)
		each := float64(len(files))
		start, local := b.read(append(flags, files[0])...), b.read(slices.Concat(flags, files[:1], files)...)

		idle := b.serve(flags...)
		idle.flood(requests[:1], 1)
		busy := b.serve(flags...)
		busy.flood(requests[:1], 1)
		seconds := timed(func() { busy.flood(requests, 16) })
		row(what+" over HTTP, 16 clients", seconds/each, "s", rival{"read", (local.seconds - start.seconds) / each})
		row(what+" over HTTP: the server's processor time", (busy.stop().cpu-idle.stop().cpu)/each, "s", rival{"read", (local.cpu - start.cpu) / each})
	}
	crops := b.sample("line", 80)
	compare("a crop", []string{"--json", "--line"}, crops, 3000)
	compare("a scene", []string{"--json"}, b.sample("scene", 10), 180)

	s := b.serve("--line")
	defer s.stop()
	client, reader := must(s.connect()), must(numlens.New(numlens.WithLine()))
	defer client.Close()
	turn := 0
	row("latency that HTTP adds for one client, at the median", median(1001, func() float64 {
		turn++
		input := job.Load(crops[turn%len(crops)])
		request := requestFor(input.Data)
		return timed(func() { check(client.expectOK(request)) }) - timed(func() { job.Read(context.Background(), reader, input) })
	}), "s")
}

// A served is a running "numlens serve" on a free port of loopback.
type served struct {
	address string
	stop    func() outcome // may be called again
}

func (b *bench) serve(flags ...string) served {
	command := exec.Command(b.binary, slices.Concat([]string{"serve", "--addr", "127.0.0.1:0", "--threads", strconv.Itoa(b.threads)}, flags)...)
	log := must(os.CreateTemp(b.scratch, "log"))
	defer log.Close()
	command.Stderr = log // a pipe would wake this program for every request
	check(command.Start())
	peak := watchMemory(command.Process.Pid)
	stop := sync.OnceValue(func() outcome {
		check(errors.Join(command.Process.Signal(os.Interrupt), command.Wait()))
		return outcome{peakMiB: peak(), cpu: cpuSeconds(command)}
	})
	for range 1000 {
		var announced struct{ URL string }
		if json.Unmarshal(must(os.ReadFile(log.Name())), &announced) == nil {
			return served{must(url.Parse(announced.URL)).Host, stop}
		}
		time.Sleep(10 * time.Millisecond)
	}
	_ = command.Process.Kill()
	panic(failure{fmt.Errorf("serve did not start: %s", must(os.ReadFile(log.Name())))})
}

// flood has some clients share the requests, each waiting for its answer before the next.
func (s served) flood(requests [][]byte, clients int) {
	var next atomic.Int64
	var group errgroup.Group
	for range clients {
		group.Go(func() error {
			client, err := s.connect()
			if err != nil {
				return err
			}
			defer client.Close()
			for i := next.Add(1) - 1; err == nil && int(i) < len(requests); i = next.Add(1) - 1 {
				err = client.expectOK(requests[i])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		s.stop()
		check(err)
	}
}

// A connection sends ready-made requests, which costs far less than http.Client.
type connection struct {
	net.Conn
	answers *bufio.Reader
}

func (s served) connect() (connection, error) {
	conn, err := net.Dial("tcp", s.address)
	return connection{conn, bufio.NewReader(conn)}, err
}

func (c connection) receive() (answer *http.Response, body []byte, err error) {
	if answer, err = http.ReadResponse(c.answers, nil); err == nil {
		body, err = io.ReadAll(answer.Body)
	}
	return answer, body, err
}

func (c connection) expectOK(request []byte) error {
	if _, err := c.Write(request); err != nil {
		return err
	}
	answer, body, err := c.receive()
	if err == nil && answer.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", answer.Status, bytes.TrimSpace(body))
	}
	return err
}

func requestFor(picture []byte) []byte {
	return append(fmt.Appendf(nil, "POST /v1/read HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", len(picture)), picture...)
}

func requestsFor(files []string) (requests [][]byte) {
	made := map[string][]byte{}
	for _, file := range files {
		if made[file] == nil {
			made[file] = requestFor(must(os.ReadFile(file)))
		}
		requests = append(requests, made[file])
	}
	return requests
}
