package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An outcome is what running a program showed. It is zero for a peer that is not there.
type outcome struct {
	seconds float64
	peakMiB float64
	stdout  []byte
	cpu     float64 // seconds on all cores together
}

// figure is a number in the JSON object on the last line of the output.
func (o outcome) figure(name string) float64 {
	if len(o.stdout) == 0 {
		return 0
	}
	lines := bytes.Split(bytes.TrimSpace(o.stdout), []byte("\n"))
	var object map[string]any
	check(json.Unmarshal(lines[len(lines)-1], &object))
	value, ok := object[name].(float64)
	if !ok {
		check(fmt.Errorf("no number %q in %s", name, lines[len(lines)-1]))
	}
	return value
}

// execute runs a command to its end.
func execute(command *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	check(command.Start())
	peak := watchMemory(command.Process.Pid)
	err := command.Wait()
	seconds := time.Since(start).Seconds()
	if err != nil {
		check(fmt.Errorf("%.200s: %w: %.500s", command, err, &stderr))
	}
	return outcome{seconds, peak(), stdout.Bytes(), cpuSeconds(command)}
}

func cpuSeconds(ended *exec.Cmd) float64 {
	return (ended.ProcessState.UserTime() + ended.ProcessState.SystemTime()).Seconds()
}

// watchMemory follows a process's peak resident memory, in MiB, where /proc tells it.
// The figure that wait returns will not do: it starts from this program's own.
func watchMemory(pid int) (peak func() float64) {
	done, result := make(chan struct{}), make(chan float64)
	go func() {
		kib := 0.0
		for pause := 200 * time.Microsecond; ; pause = min(pause*21/20, 20*time.Millisecond) {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
			if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
				kib, _ = strconv.ParseFloat(strings.Fields(rest)[0], 64)
			}
			select {
			case <-done:
				result <- kib / 1024
				return
			case <-time.After(pause):
			}
		}
	}()
	return func() float64 {
		close(done)
		return <-result
	}
}

// numlens runs the command. It uses b.threads unless args say otherwise.
func (b *bench) numlens(args ...string) outcome {
	return execute(exec.Command(b.binary, append([]string{"--threads", strconv.Itoa(b.threads)}, args...)...))
}

// peer runs another tool by its name.
func (b *bench) peer(name string, args ...string) outcome {
	if b.peers == "" {
		return outcome{}
	}
	command := exec.Command(filepath.Join(b.peers, "run"), append([]string{name}, args...)...)
	command.Env = append(os.Environ(), fmt.Sprint("THREADS=", b.threads))
	return execute(command)
}

// on is the same bench with another number of threads.
func (b *bench) on(threads int) *bench {
	other := *b
	other.threads = threads
	return &other
}

// median is that of several measurements.
func median(count int, measure func() float64) float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = measure()
	}
	slices.Sort(values)
	return values[count/2]
}

// timed is the seconds that work takes.
func timed(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

// A rival is what a figure is compared with. One whose value is 0 was not measured, and is left out.
type rival struct {
	name  string
	value float64
}

// row prints a figure of which less is better, and its ratio to the best of the rivals.
// The unit "s" is shown as ms or µs where that reads better.
func row(what string, value float64, unit string, rivals ...rival) {
	rivals = slices.DeleteFunc(rivals, func(r rival) bool { return r.value == 0 })
	var others []string
	ratio, best := "", 0.0
	for _, r := range rivals {
		others = append(others, r.name+" "+amount(r.value, unit))
		if best == 0 || r.value < best {
			best, ratio = r.value, fmt.Sprintf("%.2f×", r.value/value)
		}
	}
	if unit == "%" {
		ratio = ""
	}
	fmt.Printf("| %s | %s | %s | %s |\n", what, amount(value, unit), strings.Join(others, ", "), ratio)
}

func amount(value float64, unit string) string {
	switch {
	case unit == "%":
		return fmt.Sprintf("%.2f%%", value)
	case unit == "s" && value < 1e-3:
		value, unit = value*1e6, "µs"
	case unit == "s" && value < 1:
		value, unit = value*1e3, "ms"
	}
	if value >= 100 {
		return strings.TrimSpace(fmt.Sprintf("%.0f %s", value, unit))
	}
	return strings.TrimSpace(fmt.Sprintf("%.3g %s", value, unit))
}
