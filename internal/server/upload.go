package server

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/numlens/numlens/internal/job"
)

const (
	// freeBytes of each upload are outside the budget, so large ones cannot shut out crops.
	freeBytes = 64 << 10
	// largestAtOnce is the budget, in uploads of the greatest size.
	largestAtOnce = 3
	mostParts     = 64
)

// uploads bounds the memory that request bodies hold.
type uploads struct {
	mostBytes int64
	budget    *semaphore.Weighted
}

func newUploads(mostBytes int64) uploads {
	return uploads{mostBytes, semaphore.NewWeighted(largestAtOnce * mostBytes)}
}

// receive returns a request's body, to be given back with release even after an
// error. Memory is taken as the bytes come, so a client cannot hold it with a mere promise.
func (u uploads) receive(r *http.Request) (body []byte, err error) {
	tooLarge := func() error {
		return refusef(http.StatusRequestEntityTooLarge, "the upload is larger than this server's limit of %d MiB", u.mostBytes>>20)
	}
	if r.ContentLength > u.mostBytes {
		return nil, tooLarge()
	}
	enough := u.mostBytes + 1 // one more, to see the end
	if r.ContentLength >= 0 {
		enough = r.ContentLength + 1
	}
	for err == nil && int64(len(body)) < enough {
		if len(body) == cap(body) {
			size := int(min(max(2*int64(cap(body)), freeBytes), enough))
			if !u.budget.TryAcquire(charge(size) - charge(cap(body))) {
				return body, refusef(http.StatusServiceUnavailable, "the server is busy: its memory for uploads is full")
			}
			body = append(make([]byte, 0, size), body...)
		}
		var count int
		count, err = r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+count]
	}
	switch {
	case int64(len(body)) > u.mostBytes:
		return body, tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return body, refusef(http.StatusRequestTimeout, "the upload took longer than %v", uploadTime)
	case !errors.Is(err, io.EOF):
		return body, refusef(http.StatusBadRequest, "the upload broke off: %v", err)
	}
	return body, nil
}

func (u uploads) release(body []byte) { u.budget.Release(charge(cap(body))) }

func charge(size int) int64 { return int64(max(size-freeBytes, 0)) }

// unpack returns the pictures in a body: the files of a form, whose other
// fields it adds to options, or else the body itself, whatever its type.
func unpack(body []byte, contentType string, options url.Values) ([]job.Input, error) {
	if len(body) == 0 {
		return nil, refusef(http.StatusBadRequest, "the request is empty; send the picture as its body")
	}
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	boundary := parameters["boundary"]
	if !strings.HasPrefix(mediaType, "multipart/") || boundary == "" || !bytes.Contains(body, []byte("--"+boundary)) {
		return []job.Input{{Data: body}}, nil
	}
	form := multipart.NewReader(bytes.NewReader(body), boundary)
	// Each part is moved down over bytes already parsed, so a form takes no more memory.
	parsed := bytes.NewBuffer(body[:0])
	var inputs []job.Input
	for range mostParts + 1 {
		part, err := form.NextPart()
		if errors.Is(err, io.EOF) && len(inputs) > 0 {
			return inputs, nil
		} else if errors.Is(err, io.EOF) {
			return nil, refusef(http.StatusBadRequest, "the form holds no file; with curl, write -F picture=@FILE")
		}
		start := parsed.Len()
		if err == nil {
			_, err = io.Copy(struct{ io.Writer }{parsed}, part) // hides ReadFrom, which would outgrow the body
		}
		if err != nil {
			return nil, refusef(http.StatusBadRequest, "the form is broken: %v", err)
		}
		if data := parsed.Bytes()[start:]; part.FileName() != "" || len(data) > mostHeaderBytes || bytes.IndexByte(data, 0) >= 0 {
			inputs = append(inputs, job.Input{Name: part.FileName(), Data: data})
		} else {
			options.Add(part.FormName(), string(data))
		}
	}
	return nil, refusef(http.StatusRequestEntityTooLarge, "the form has more than %d parts", mostParts)
}
