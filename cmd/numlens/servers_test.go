package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/testpicture"
)

// startServer runs serve or label on a free port, and returns the URL that it announces.
func startServer(t *testing.T, args ...string) (*exec.Cmd, string) {
	t.Helper()
	server := exec.CommandContext(t.Context(), "numlens", append(args, "--json", "--addr", "127.0.0.1:0")...)
	output, err := server.StdoutPipe()
	if server.Stderr = server.Stdout; err == nil {
		err = server.Start()
	}
	var announced struct{ URL string }
	if err == nil {
		err = json.NewDecoder(output).Decode(&announced)
	}
	if err != nil {
		t.Fatal(err)
	}
	return server, announced.URL
}

func request(method, url string, body []byte) (string, error) {
	question, err := http.NewRequest(method, url, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	answer, err := http.DefaultClient.Do(question)
	if err != nil {
		return "", err
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if answer.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", answer.Status, text)
	}
	return string(text), err
}

func writeFile(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestServeAnswersWhatReadPrints(t *testing.T) {
	picture := testpicture.PNG(t, "4711")
	routes := writeFile(t, filepath.Join(t.TempDir(), "routes.csv"), []byte("4711,left\n"))
	server, url := startServer(t, "serve", "--routes", routes)
	for query, flags := range map[string][]string{"": nil, "line&pattern=%5Cd%7B5%7D": {"--line", "--pattern", `\d{5}`}} {
		read := exec.Command("numlens", append([]string{"read", "--json", "--routes", routes, "-"}, flags...)...)
		read.Stdin = bytes.NewReader(picture)
		printed, _ := read.Output()
		got, err := request("POST", url+"v1/read?"+query, picture)
		if want := strings.Replace(string(printed), `"file":"-"`, `"file":""`, 1); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", query, got, err, want)
		}
	}
	if runtime.GOOS == "windows" {
		return // it has no way to send Ctrl-C
	}
	if err := server.Process.Signal(os.Interrupt); err != nil || server.Wait() != nil {
		t.Errorf("after Ctrl-C: %v, %v", err, server.ProcessState)
	}
}

func TestKillingLabelLosesNoAnswer(t *testing.T) {
	const kills = 100
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	picture := testpicture.PNG(t, "7")
	writeFile(t, filepath.Join(dir, "old.png"), picture)
	writeFile(t, filepath.Join(dir, labels.FileName), []byte("file\ttext\nold.png\t007\n"))
	for round := range kills {
		writeFile(t, filepath.Join(dir, fmt.Sprint(round, ".png")), picture)
		server, url := startServer(t, "label", "--line", dir)
		var session struct{ Questions []struct{ ID string } }
		listing, err := request("GET", url+"v1/pictures", nil)
		if err != nil || json.Unmarshal([]byte(listing), &session) != nil || len(session.Questions) != 1 {
			t.Fatalf("got %s, %v; want only the new picture", listing, err)
		}
		confirmed := 0
		for ; err == nil; confirmed++ {
			if confirmed == 1 {
				time.AfterFunc(time.Duration(random.Int64N(int64(3*time.Millisecond))), func() { _ = server.Process.Kill() })
			}
			_, err = request("PUT", url+"v1/pictures/"+session.Questions[0].ID+"/label", []byte(strconv.Itoa(confirmed)))
		}
		if confirmed < 2 {
			t.Fatal(err)
		}
		_ = server.Wait()

		// The last answer sent may have been stored or not, but the one before it was.
		all, err := labels.Read(dir)
		if err != nil || len(all) != round+2 || all[0].Text != "007" {
			t.Fatalf("after kill %d: %v, %v", round, all, err)
		}
		if stored, _ := strconv.Atoi(all[round+1].Text); stored < confirmed-2 {
			t.Fatalf("answer %d was confirmed, but %d is on disk", confirmed-2, stored)
		}
	}
}
