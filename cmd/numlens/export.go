package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/atomicfile"
	"github.com/numlens/numlens/internal/onnx"
)

func exportCommand() *cobra.Command {
	var model, out string
	command := &cobra.Command{
		Use:   "export --model FILE --onnx FILE",
		Short: "Write a model in ONNX format, for other runtimes",
		Long: `Write a model in ONNX format. A model from train takes its inputs as they stood
in the training data, since their scaling is part of the graph. The built-in
nets are the reader's: detector finds text, sifter finds the numbers in it, and
line reads them.`,
		Example: `  numlens export --model digits.safetensors --onnx digits.onnx
  numlens export --model line --onnx line.onnx`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return export(model, out) },
	}
	command.Flags().StringVar(&model, "model", "", "export the model in `FILE`, or the built-in line, detector or sifter")
	command.Flags().StringVar(&out, "onnx", "", "write to `FILE`")
	return command
}

func export(name, out string) error {
	if name == "" || out == "" {
		return usagef("give --model, the model to export, and --onnx, the file to write")
	}
	if err := checkOutputs([]string{out}, name); err != nil {
		return err
	}
	load := bp.Load
	if name == "line" || name == "detector" || name == "sifter" {
		load = numlens.EmbeddedModel
	}
	model, err := load(name)
	if err != nil {
		return err
	}
	encoded, err := onnx.Encode(model)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return atomicfile.Write(out, encoded)
}
