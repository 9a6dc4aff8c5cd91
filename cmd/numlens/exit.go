package main

import (
	"errors"
	"fmt"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130 // what a shell reports after Ctrl-C
)

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("some input failed")

// usageError is a fault in the command line, not in the files that it names.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}
