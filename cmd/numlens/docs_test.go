package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

var (
	// A block is shell code, with any comments on the lines above it:
	//
	//	<!-- setup: CODE -->  runs first, to make what the reader is taken to have
	//	<!-- fails -->        the block must exit with an error
	//	<!-- not run: WHY --> only its numlens flags are checked
	shellBlock = regexp.MustCompile("(?m)^((?: *<!--.*-->\n+)*) *```sh\n((?s:.*?))^ *```$")
	setupNote  = regexp.MustCompile(`<!-- setup: (.*?) *-->`)

	natsAddress  = regexp.MustCompile(`(nats|tls)://[\w.:@$-]+`)
	serveAddress = regexp.MustCompile(`[\w.-]*:8\d{3}\b`)
	numlensCall  = regexp.MustCompile(`(?m)(?:^|[\s/])numlens ([a-z]+)([^|#;\n]*)`)
	longFlag     = regexp.MustCompile(`\s--([a-z-]+)`)
)

// TestTheDocsCommandsWork runs each page's blocks in order, in a folder with a copy of examples/.
func TestTheDocsCommandsWork(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	readme, _ := filepath.Glob("../../README.md")
	for _, page := range append(readme, pages...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			if script := scriptOf(t, readFile(t, page)); script != "" {
				runScript(t, script)
			}
		})
	}
}

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func scriptOf(t *testing.T, page string) string {
	var script strings.Builder
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		notes, code := block[1], block[2]
		for _, setup := range setupNote.FindAllStringSubmatch(notes, -1) {
			fmt.Fprintln(&script, setup[1])
		}
		checkFlags(t, code)
		switch {
		case strings.Contains(notes, "<!-- not run: "):
		case strings.Contains(notes, "<!-- fails -->"):
			fmt.Fprintf(&script, "if (\n%s); then exit 1; fi\n", code)
		default:
			script.WriteString(strings.ReplaceAll(code, " &\n", "\n")) // docs.bash sees to the background
		}
	}
	return script.String()
}

func checkFlags(t *testing.T, code string) {
	for _, line := range numlensCall.FindAllStringSubmatch(strings.ReplaceAll(code, "\\\n", " "), -1) {
		command, _, err := rootCommand().Find([]string{line[1]})
		if err != nil {
			continue // the word is also a user's name and a folder's
		}
		for _, flag := range longFlag.FindAllStringSubmatch(line[2], -1) {
			if command.Flag(flag[1]) == nil && flag[1] != "help" {
				t.Errorf("numlens %s has no --%s", line[1], flag[1])
			}
		}
	}
}

// runScript points every address in the script at a server of the test's own.
func runScript(t *testing.T, script string) {
	if strings.Contains(script, "ffmpeg") {
		if _, err := exec.LookPath("ffmpeg"); err != nil {
			t.Skip(err)
		}
	}
	if natsAddress.MatchString(script) {
		script = natsAddress.ReplaceAllString(script, startNATS(t))
	}
	address, dir := freeAddress(t), t.TempDir()
	script = serveAddress.ReplaceAllString(script, address)
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-c", readFile(t, "testdata/docs.bash")+script)
	shell.Dir, shell.WaitDelay = dir, time.Second
	shell.Env = append(os.Environ(), "HOME="+dir, "LOGS="+t.TempDir(), "SERVE_ADDRESS="+address)
	output, err := shell.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Error(err)
	}
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// startNATS returns the URL of a server that runs until the test ends.
func startNATS(t *testing.T) string {
	nats, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true})
	if err != nil {
		t.Fatal(err)
	}
	nats.Start()
	t.Cleanup(func() {
		nats.Shutdown()
		nats.WaitForShutdown()
	})
	if !nats.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	return nats.ClientURL()
}
