package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"
)

// An upload is a request, the way that it is sent, and the answer that is right for it.
type upload struct {
	request []byte
	send    func(net.Conn, []byte)
	status  int
	body    []byte // if the status is 200
}

// overloadSuite offers serve ten times the scenes that it can read, with one
// request in twenty slow, broken or huge, and checks every answer.
func overloadSuite(b *bench) {
	s := b.serve()
	defer s.stop()
	files := b.sample("scene", 4)
	requests := requestsFor(files)
	var scenes []upload
	for _, request := range requests {
		scenes = append(scenes, s.learn(request))
	}
	trial := slices.Repeat(requests, max(1, 72/len(requests)))
	interval := time.Duration(timed(func() { s.flood(trial, 16) }) / float64(10*len(trial)) * float64(time.Second))
	awkward := awkwardUploads(s, scenes[0], must(os.ReadFile(files[0])))

	var clients sync.WaitGroup
	var counting sync.Mutex
	verdicts, sent := map[string]float64{}, 0
	for start := time.Now(); time.Since(start) < b.overload; sent++ {
		time.Sleep(time.Until(start.Add(time.Duration(sent) * interval)))
		next := scenes[sent%len(scenes)]
		if sent%20 == 0 {
			next = awkward[sent/20%len(awkward)]
		}
		clients.Go(func() {
			verdict := s.try(next)
			counting.Lock()
			defer counting.Unlock()
			verdicts[verdict]++
		})
	}
	clients.Wait()
	s.flood(requests, 1) // it still works

	row("load offered, against what it can read", float64(sent)*10*interval.Seconds()/b.overload.Seconds(), "×")
	for _, verdict := range slices.Sorted(maps.Keys(verdicts)) {
		row(verdict, verdicts[verdict], "")
	}
	row("peak memory", s.stop().peakMiB, "MiB")
	if verdicts[answeredRightly]+verdicts[refusedAsBusy] < float64(sent) {
		check(errors.New("some requests were neither answered rightly nor refused"))
	}
}

func awkwardUploads(s served, scene upload, picture []byte) []upload {
	blank := func(img image.Image) []byte {
		var file bytes.Buffer
		check((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img))
		return requestFor(file.Bytes())
	}
	padded := func(size int) []byte { return requestFor(append(slices.Clone(picture), make([]byte, size)...)) }
	half := scene.request[:len(scene.request)/2]
	return []upload{
		{scene.request, sendSlowly, http.StatusOK, scene.body},
		{half, sendAtOnce, http.StatusRequestTimeout, nil},
		{half, sendAndHangUp, http.StatusBadRequest, nil},
		{requestFor(picture[:len(picture)/2]), sendAtOnce, http.StatusUnprocessableEntity, nil},
		{padded(30 << 20), sendAtOnce, http.StatusOK, scene.body},
		{padded(100 << 20), sendAtOnce, http.StatusRequestEntityTooLarge, nil},
		{blank(image.NewGray(image.Rect(0, 0, 10000, 10000))), sendAtOnce, http.StatusRequestEntityTooLarge, nil},
		s.learn(blank(image.NewNRGBA64(image.Rect(0, 0, 5000, 5000)))), // the most memory that the limits allow
	}
}

func sendAtOnce(conn net.Conn, request []byte) { _, _ = conn.Write(request) }

func sendAndHangUp(conn net.Conn, request []byte) {
	sendAtOnce(conn, request)
	_ = conn.(*net.TCPConn).CloseWrite()
}

func sendSlowly(conn net.Conn, request []byte) {
	for part := range slices.Chunk(request, len(request)/20+100) {
		sendAtOnce(conn, part)
		time.Sleep(time.Second / 2)
	}
}

// learn asks the idle server for the right answer.
func (s served) learn(request []byte) upload {
	client := must(s.connect())
	defer client.Close()
	sendAtOnce(client, request)
	answer, body, err := client.receive()
	check(err)
	return upload{request, sendAtOnce, answer.StatusCode, body}
}

const answeredRightly, refusedAsBusy = "requests answered rightly", "requests refused with 503 and Retry-After"

func (s served) try(u upload) (verdict string) {
	client, err := s.connect()
	if err != nil {
		return "requests that found no server"
	}
	defer client.Close()
	_ = client.SetDeadline(time.Now().Add(90 * time.Second))
	go u.send(client.Conn, u.request)
	switch answer, body, err := client.receive(); {
	case err != nil:
		return "requests not answered"
	case answer.StatusCode == http.StatusServiceUnavailable && answer.Header.Get("Retry-After") != "":
		return refusedAsBusy
	case answer.StatusCode != u.status || u.status == http.StatusOK && !bytes.Equal(body, u.body):
		return fmt.Sprintf("requests answered wrongly, with %d for %d", answer.StatusCode, u.status)
	}
	return answeredRightly
}
