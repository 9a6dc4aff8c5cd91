package main

import (
	"os"
	"strings"
)

// commandLine returns the command as it was typed, for a report.
func commandLine() string { return shellCommand(os.Args[1:]...) }

// shellCommand quotes arguments so that a POSIX shell passes them to numlens as they are.
func shellCommand(arguments ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=,+@"
	command := "numlens"
	for _, argument := range arguments {
		if argument == "" || strings.Trim(argument, plain) != "" {
			argument = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		}
		command += " " + argument
	}
	return command
}
