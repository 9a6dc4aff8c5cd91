package recipe

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/numlens/numlens/bp"
)

// Choices are what the user asked for: values as typed, by the names in Options.
type Choices map[string]string

// A ChoiceError is a fault in the choices, not in the data.
type ChoiceError struct{ error }

func choiceErrorf(format string, args ...any) error {
	return ChoiceError{fmt.Errorf(format, args...)}
}

// An Option is a part of a plan that the user can choose, and a sweep can vary.
type Option struct {
	Name, Usage string
	set         func(p *Plan, value string) error
}

// Options lists the parts of a plan. Each may override what those before it imply.
func Options() []Option {
	return []Option{
		{"recipe", "start from the set-up called `NAME`: " + join(recipeNames()) + " (default best)",
			func(p *Plan, value string) error { return oneOf(&p.Recipe, value, recipeNames()...) }},
		{"net", "the layers, as a `SPEC` such as 64-30-10 or 28x28x1-conv16-pool2-10",
			func(p *Plan, value string) (err error) { p.Net, err = bp.ParseSpec(value); return errors.Unwrap(err) }},
		{"method", "train by `METHOD`: " + join(bp.Methods()), (*Plan).setMethod},
		{"loss", "minimise `LOSS`: sse or cross-entropy",
			func(p *Plan, value string) error { return oneOf(&p.Loss, value, bp.SquaredError, bp.CrossEntropy) }},
		{"init", "draw the first weights by `RULE`: uniform, nguyen-widrow or he",
			func(p *Plan, value string) error { return oneOf(&p.Init, value, bp.Uniform, bp.NguyenWidrow, bp.He) }},
		{"batch", "take `N` samples a step, or \"full\" for all", (*Plan).setBatch},
		{"rate", "the learning `RATE`",
			func(p *Plan, value string) error { return above0(&p.Rate, value) }},
		{"schedule", "vary the rate by `SHAPE`: constant, cosine, linear or plateau",
			func(p *Plan, value string) error {
				return oneOf(&p.Schedule, value, bp.Constant, bp.Cosine, bp.Linear, bp.Plateau)
			}},
		{"momentum", "keep this `SHARE` of the last step",
			func(p *Plan, value string) error { return share(&p.Momentum, value) }},
		{"weight-decay", "shrink the weights by `FACTOR` times the rate each step",
			func(p *Plan, value string) error { return atLeast0(&p.WeightDecay, value) }},
		{"smoothing", "spread this `SHARE` of each target over the other classes",
			func(p *Plan, value string) error { return share(&p.Smoothing, value) }},
		{"augment", "vary the pictures by `KIND`: none, shift or warp",
			func(p *Plan, value string) error { return oneOf(&p.Augment, value, unchanged, shifted, warped) }},
		{"epochs", "stop after `N` passes over the data",
			func(p *Plan, value string) error { p.Steps = 0; return count(&p.Epochs, value) }},
		{"steps", "stop after `N` changes of the weights",
			func(p *Plan, value string) error { p.Epochs = 0; return count(&p.Steps, value) }},
		{"goal", "stop once the error is below `E`",
			func(p *Plan, value string) error { return atLeast0(&p.Goal, value) }},
		{"validation", "set this `SHARE` of the training data aside, and stop when its error stops falling",
			func(p *Plan, value string) error { return share(&p.ValidationShare, value) }},
		{"patience", "with --validation, stop after `N` epochs without a new best (default 6)",
			func(p *Plan, value string) error { return count(&p.Patience, value) }},
	}
}

// Check reports the faults that can be seen without the data.
func (c Choices) Check() error {
	switch {
	case c["epochs"] != "" && c["steps"] != "":
		return choiceErrorf("give --epochs or --steps, not both")
	case c["patience"] != "" && c["validation"] == "":
		return choiceErrorf("--patience needs --validation")
	}
	return c.apply(&Plan{})
}

func (c Choices) apply(p *Plan) error {
	for _, option := range Options() {
		if value, chosen := c[option.Name]; chosen {
			if err := option.set(p, strings.TrimSpace(value)); err != nil {
				return choiceErrorf("--%s %q: %w", option.Name, value, err)
			}
		}
	}
	return nil
}

// Flags returns the choices as a command line's arguments.
func (c Choices) Flags() (flags []string) {
	for _, option := range Options() {
		if value, chosen := c[option.Name]; chosen {
			flags = append(flags, "--"+option.Name, value)
		}
	}
	return flags
}

func oneOf[T ~string](field *T, value string, known ...T) error {
	if *field = T(strings.ToLower(value)); !slices.Contains(known, *field) {
		return fmt.Errorf("it must be one of %s", join(known))
	}
	return nil
}

func join[T ~string](names []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(names), "[]"), " ", ", ")
}

func count(field *int, value string) (err error) {
	if *field, err = strconv.Atoi(value); err != nil || *field < 1 || *field > math.MaxInt32 {
		return errors.New("it must be a whole number from 1 to 2147483647")
	}
	return nil
}

func above0(field *float64, value string) error {
	if atLeast0(field, value) != nil || *field == 0 {
		return errors.New("it must be a number above 0")
	}
	return nil
}

func share(field *float64, value string) error {
	if atLeast0(field, value) != nil || *field >= 1 {
		return errors.New("it must be at least 0 and below 1")
	}
	return nil
}

func atLeast0(field *float64, value string) (err error) {
	if *field, err = strconv.ParseFloat(value, 64); err != nil || *field < 0 || math.IsNaN(*field) || math.IsInf(*field, 0) {
		return errors.New("it must be a number, 0 or more")
	}
	return nil
}
