package numlens

import (
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/decode"
)

// Option changes how a Reader reads.
type Option func(*Reader) error

// ErrOption matches, with errors.Is, the error of an option given a wrong value,
// as opposed to a model file that cannot be opened.
var ErrOption = errors.New("wrong option")

type optionError struct{ error }

func (optionError) Is(target error) bool { return target == ErrOption }

// WithModelFile reads with the model in a file: a tuned line model, or any model that classifies digits.
func WithModelFile(path string) Option {
	return func(r *Reader) error {
		file, err := bp.Load(path)
		if err != nil {
			return err
		}
		if r.model, err = newModel(file); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	}
}

// WithLine says that each picture, or its region, is an upright crop of one line.
// That saves the search for numbers.
func WithLine() Option {
	return func(r *Reader) error {
		r.line = true
		return nil
	}
}

// WithPattern accepts only numbers that a regular expression matches as a whole,
// spaces aside. It chooses among the readings that the picture supports and never forces one.
func WithPattern(pattern string) Option {
	return func(r *Reader) error {
		compiled, err := decode.CompilePattern(pattern)
		if err != nil {
			return optionError{err}
		}
		r.pattern = compiled
		return nil
	}
}

// Check names a check-digit scheme.
type Check string

// The check-digit schemes.
const (
	GTIN Check = "gtin" // EAN-8, UPC, EAN-13 and GTIN-14
	Luhn Check = "luhn" // payment cards and IMEIs
)

// WithCheck accepts only numbers whose check digit is right. Like WithPattern, it never forces a reading.
func WithCheck(check Check) Option {
	return func(r *Reader) error {
		switch Check(strings.ToLower(string(check))) {
		case GTIN:
			r.check = decode.ValidGTIN
		case Luhn:
			r.check = decode.ValidLuhn
		default:
			return optionError{fmt.Errorf("the check must be %s or %s, not %q", GTIN, Luhn, check)}
		}
		return nil
	}
}

// WithMinConfidence accepts numbers from this confidence up, in place of the model's own threshold.
func WithMinConfidence(confidence float64) Option {
	return func(r *Reader) error {
		if !(confidence >= 0 && confidence <= 1) {
			return optionError{fmt.Errorf("the least confidence must be from 0 to 1, not %g", confidence)}
		}
		r.minConfidence = &confidence
		return nil
	}
}

// WithRegion reads only this part of each picture. Boxes stay in the whole picture's coordinates.
func WithRegion(region image.Rectangle) Option {
	return func(r *Reader) error {
		if region.Empty() {
			return optionError{errors.New("the region must have a width and a height")}
		}
		r.region = region
		return nil
	}
}
