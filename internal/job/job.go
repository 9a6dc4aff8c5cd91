// Package job turns picture files into results, one at a time or many in order.
// The commands, the HTTP API and the queue all read through it.
package job

import (
	"context"
	"fmt"
	"image"

	"github.com/numlens/numlens"
)

// Input is the contents of a picture file, or why they could not be had.
type Input struct {
	Name string // as the user knows it; may be empty
	Data []byte
	Err  error // the cause alone, without the name
}

// Result is what was read from a picture, or from one page of it.
type Result struct {
	File      string           `json:"file"`
	Page      int              `json:"page,omitempty"` // from 1, in a file of several pages
	Numbers   []numlens.Number `json:"numbers"`        // never nil
	Bin       string           `json:"bin,omitempty"`
	Reason    string           `json:"reason,omitempty"`    // why Bin is "reject"
	Annotated string           `json:"annotated,omitempty"` // the path of the annotated copy
	Error     string           `json:"error,omitempty"`
}

// Failure is the result for a file, or a page of it, that could not be read.
func Failure(name string, page int, cause error) Result {
	message := cause.Error()
	if page > 0 {
		message = fmt.Sprintf("page %d: %s", page, message)
	}
	if name != "" {
		message = name + ": " + message
	}
	return Result{File: name, Page: page, Numbers: []numlens.Number{}, Error: message}
}

// Read returns a result for each page of a file, and at least one. Once ctx is
// done, the pages that remain are left out and the last result is a failure.
func Read(ctx context.Context, reader *numlens.Reader, input Input) []Result {
	var results []Result
	err := Open(ctx, input, func(page int, img image.Image, err error) {
		var numbers []numlens.Number
		if err == nil {
			numbers, err = reader.Read(ctx, img)
		}
		if err != nil {
			results = append(results, Failure(input.Name, page, err))
			return
		}
		results = append(results, Result{File: input.Name, Page: page, Numbers: append([]numlens.Number{}, numbers...)})
	})
	if err != nil {
		results = append(results, Failure(input.Name, 0, err))
	}
	return results
}
