// Command bench times numlens beside other tools, in one run, and prints
// Markdown tables. docs/speed.md explains its flags and holds its results.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/numlens/numlens/internal/kernel"
)

// A suite is one table of measurements.
type suite struct {
	name    string
	measure func(*bench)
	slow    bool // run only when named
}

var suites = []suite{
	{name: "engine", measure: engineSuite},
	{name: "shapes", measure: shapesSuite},
	{name: "methods", measure: methodsSuite},
	{name: "lab", measure: labSuite},
	{name: "recipes", measure: recipesSuite, slow: true},
	{name: "reading", measure: readingSuite},
	{name: "accuracy", measure: accuracySuite, slow: true},
	{name: "scaling", measure: scalingSuite},
	{name: "large", measure: largeSuite},
	{name: "many", measure: manySuite, slow: true},
	{name: "http", measure: httpSuite},
	{name: "overload", measure: overloadSuite, slow: true},
	{name: "queue", measure: queueSuite},
	{name: "failures", measure: failuresSuite, slow: true},
	{name: "sorting", measure: sortingSuite, slow: true},
	{name: "digitless", measure: digitlessSuite, slow: true},
}

// bench is what the suites share.
type bench struct {
	peers, mnist, fashion, pictures, plot string
	threads                               int
	overload                              time.Duration
	scratch                               string // a folder that is removed at the end
	binary                                string // numlens, freshly built
}

func main() {
	b := &bench{}
	flag.StringVar(&b.peers, "peers", "", "`folder` with a program `run` that starts the other tools; without it numlens is timed alone")
	flag.StringVar(&b.mnist, "mnist", "mnist", "`folder` with MNIST's four IDX files; by default they are downloaded")
	flag.StringVar(&b.fashion, "fashion-mnist", "fashion-mnist", "`folder` with Fashion-MNIST's files, likewise")
	flag.StringVar(&b.pictures, "pictures", "", "`folder` of labelled real pictures, in line/SET and scene/SET")
	flag.StringVar(&b.plot, "plot", "", "SVG or PNG `file` for the accuracy suite's reliability curve")
	flag.IntVar(&b.threads, "threads", runtime.GOMAXPROCS(0), "cores for every tool")
	flag.DurationVar(&b.overload, "overload", time.Minute, "how long the overload suite sends requests")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: go run ./bench [flags] [SUITE...]\nsuites (* only when named):")
		for _, s := range suites {
			fmt.Fprint(os.Stderr, " ", s.name, map[bool]string{true: "*"}[s.slow])
		}
		fmt.Fprintln(os.Stderr)
		flag.PrintDefaults()
	}
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			flag.Usage()
			os.Exit(2)
		}
	}
	if err := b.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(names []string) (err error) {
	if b.scratch, err = os.MkdirTemp("", "numlens-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.binary = filepath.Join(b.scratch, "numlens")
	build := exec.Command("go", "build", "-o", b.binary, "github.com/numlens/numlens/cmd/numlens")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %s kernels, %d threads, %s\n", runtime.GOOS, runtime.GOARCH, kernel.Name(), b.threads, runtime.Version())
	for _, s := range suites {
		if slices.Contains(names, s.name) || len(names) == 0 && !s.slow {
			fmt.Printf("\n## %s\n\n| | numlens | compared with | ratio |\n| --- | --- | --- | --- |\n", s.name)
			err = errors.Join(err, b.attempt(s))
		}
	}
	return err
}

// A failure ends a suite, and only that one.
type failure struct{ error }

func (b *bench) attempt(s suite) (err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case failure:
			err = fmt.Errorf("%s: %w", s.name, caught)
		default:
			panic(caught)
		}
	}()
	s.measure(b)
	return nil
}

// check ends the suite on an error.
func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// must is check for a call that also returns a value.
func must[T any](value T, err error) T {
	check(err)
	return value
}
