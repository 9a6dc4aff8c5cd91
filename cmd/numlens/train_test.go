//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestCtrlCLeavesACheckpointAndSaysHowToGoOn(t *testing.T) {
	dir := t.TempDir()
	shell := func(line string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), "sh", "-c", "exec "+line)
		command.Dir = dir
		return command
	}
	// Its reports overfill the pipe, so it cannot end before the signal.
	const train = "numlens train --recipe online --net 64-10 --steps 1000000 --json"
	var stderr strings.Builder
	broken := shell(train + " --out 'my model' --history run.csv")
	broken.Stderr = &stderr
	stdout, err := broken.StdoutPipe()
	if err == nil {
		err = broken.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	if !bufio.NewScanner(stdout).Scan() || broken.Process.Signal(os.Interrupt) != nil {
		t.Fatal("it ended early")
	}
	rest, _ := io.ReadAll(stdout)
	err = broken.Wait()
	_, again, told := strings.Cut(stderr.String(), "go on with: ")
	if !told || broken.ProcessState.ExitCode() != exitInterrupted || !strings.Contains(string(rest), `"stop":"cancelled"`) {
		t.Fatalf("%v: %s", err, &stderr)
	}

	for _, line := range []string{again, train + " --out unbroken", "cmp unbroken 'my model'", "grep -q ^1000, run.csv"} {
		if output, err := shell(line).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %.500s", line, err, output)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*.checkpoint")); left != nil {
		t.Errorf("%s is left behind", left)
	}
}
