package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// cameraRate is the frames a second of the camera in which capacity is counted.
const cameraRate = 5

// queueSuite runs the server, a worker and the sender on the cores that a local run has to itself.
func queueSuite(b *bench) {
	nats := b.startNATS(server.RANDOM_PORT)
	defer nats.Shutdown()
	_, stop := b.background("worker", "--nats", nats.ClientURL())
	defer stop()
	send := func(args ...string) outcome { return b.read(append([]string{"--nats", nats.ClientURL()}, args...)...) }

	compare := func(what string, flags, files []string) {
		ours := median(3, func() float64 { return first(perPicture(send, flags, files)) })
		local := median(3, func() float64 { return first(perPicture(b.read, flags, files)) })
		row(what+" through the queue", ours, "s", rival{"a local run", local})
		row(what+": the queue's cost", 100*(ours/local-1), "%")
		if args := slices.Concat(flags, files); !bytes.Equal(send(args...).stdout, b.read(args...).stdout) {
			check(errors.New("the queue's output differs from a local run's"))
		}
	}
	compare("a scene", []string{"--json"}, b.sample("scene", 20))
	compare("a crop", []string{"--json", "--line"}, b.sample("line", 80))

	frame := first(perPicture(send, []string{"--json"}, slices.Repeat([]string{exampleFrame}, 200)))
	row(fmt.Sprintf("640×480 cameras at %d frames a second: a core reads", cameraRate), 1/(frame*float64(b.threads)*cameraRate), "")

	// One pixel padded to a frame's size takes no reading, which leaves the carrying.
	var padded bytes.Buffer
	check(png.Encode(&padded, image.NewGray(image.Rect(0, 0, 1, 1))))
	padded.Write(make([]byte, 100_000))
	path := filepath.Join(b.scratch, "padded.png")
	check(os.WriteFile(path, padded.Bytes(), 0o666))
	carrying := first(perPicture(send, []string{"--json", "--line"}, slices.Repeat([]string{path}, 3000)))
	row("carrying a 100 kB frame: sender, server and worker together", carrying, "s")
	row("such cameras that a server carries, at least", 1/(carrying*cameraRate), "")
}

// failuresSuite sends 5,000 crops through two workers, killing one and restarting the server on the way.
func failuresSuite(b *bench) {
	const count = 5000
	nats := b.startNATS(server.RANDOM_PORT)
	defer func() { nats.Shutdown() }()
	url, port, folder := nats.ClientURL(), nats.Addr().(*net.TCPAddr).Port, b.folderOfCrops(count)
	want := strings.Split(string(b.read("--json", "--line", folder).stdout), "\n")
	_, killWorker := b.background("worker", "--nats", url)
	defer killWorker()
	_, stopWorker := b.background("worker", "--nats", url)
	defer stopWorker()
	lines, stopSender := b.background("read", "--nats", url, "--json", "--line", folder)
	defer stopSender()

	answered, same := 0, 0
	for ; lines.Scan(); answered++ {
		if answered < count && lines.Text() == want[answered] {
			same++
		}
		switch answered {
		case count / 5:
			killWorker()
		case count / 2:
			nats.Shutdown()
			nats.WaitForShutdown()
			nats = b.startNATS(port)
		}
	}
	row("answers", float64(answered), "")
	row("answers that are a local run's, in its order", float64(same), "")
	row("messages left on the server", float64(must(nats.Jsz(nil)).Messages), "")
	if answered != count || same != count {
		check(errors.New("the queue's output differs from a local run's"))
	}
}

func (b *bench) startNATS(port int) *server.Server {
	nats := must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: port, JetStream: true, StoreDir: filepath.Join(b.scratch, "nats"), NoSigs: true,
	}))
	nats.Start()
	if !nats.ReadyForConnections(time.Minute) {
		check(errors.New("NATS did not start"))
	}
	return nats
}

func first(value, _ float64) float64 { return value }

// background starts a numlens command that runs until it is stopped.
func (b *bench) background(args ...string) (lines *bufio.Scanner, stop func()) {
	command := exec.Command(b.binary, append([]string{"--threads", fmt.Sprint(b.threads)}, args...)...)
	lines = bufio.NewScanner(must(command.StdoutPipe()))
	check(command.Start())
	return lines, func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
}
