package main

import (
	"os"
	"path/filepath"

	"github.com/numlens/numlens/internal/atomicfile"
)

// checkOutputs finds, before the work, an output that cannot be written or would replace another file in use.
func checkOutputs(outputs []string, inputs ...string) error {
	for _, output := range outputs {
		if output == "" {
			continue
		}
		for _, input := range inputs {
			if filepath.Clean(output) == filepath.Clean(input) || sameFile(output, input) {
				return usagef("writing %s would replace a file that this command uses", output)
			}
		}
		if err := atomicfile.Check(output); err != nil {
			return err
		}
		inputs = append(inputs, output)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
