package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/numlens/numlens/internal/testpicture"
)

// launch starts numlens, and checks at the test's end that an interrupt stops it cleanly.
func launch(t *testing.T, dir string, args ...string) *bufio.Scanner {
	command := exec.Command("numlens", args...)
	command.Dir, command.Stderr = dir, t.Output()
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt)
		if err := command.Wait(); err != nil {
			t.Errorf("%s: %v", args[0], err)
		}
	})
	return bufio.NewScanner(output)
}

func TestWatchAnswersEachArrivalHereAndThroughAWorker(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it cannot send an interrupt")
	}
	dir, url := t.TempDir(), startNATS(t)
	launch(t, dir, "worker", "--nats", url)
	watchers := []*bufio.Scanner{launch(t, dir, "watch", "--line", "."), launch(t, dir, "watch", "--line", "--nats", url, ".")}
	for _, number := range []string{"4711", "0250"} {
		if err := os.WriteFile(filepath.Join(dir, number+".png"), testpicture.PNG(t, number), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, lines := range watchers {
			if want := number + ".png\t" + number; !lines.Scan() || lines.Text() != want {
				t.Fatalf("got %q, want %q", lines.Text(), want)
			}
		}
	}
}
