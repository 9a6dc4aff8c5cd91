package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/numlens/numlens/internal/testpicture"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"numlens": main})
}

// TestScripts runs testdata/*.txtar. $EXAMPLES is the folder of example
// pictures, "exits N PROGRAM ARG..." is exec with a check of the status, and
// "picture FILE TEXT" draws a PNG.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "picture": drawPicture(t)},
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			return nil
		},
	})
}

func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = failure.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func drawPicture(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(script *testscript.TestScript, _ bool, args []string) {
		path := script.MkAbs(args[0])
		script.Check(os.MkdirAll(filepath.Dir(path), 0o777))
		script.Check(os.WriteFile(path, testpicture.PNG(t, args[1]), 0o666))
	}
}

func TestEveryCommandShowsAnExample(t *testing.T) {
	for _, command := range rootCommand().Commands() {
		if command.Short == "" || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s lacks a summary or an example", command.CommandPath())
		}
	}
}
