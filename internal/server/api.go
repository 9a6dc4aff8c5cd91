package server

import (
	"bytes"
	"context"
	"errors"
	"image"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/picture"
	"github.com/numlens/numlens/internal/routes"
)

const (
	mostRequests     = 512 // at any stage, slow uploads too
	queuedPerThread  = 32
	mostPatternBytes = 1000
)

// Settings describe the HTTP API.
type Settings struct {
	Reader *numlens.Reader // a request's options are laid over this one's
	Routes *routes.Table   // may be nil
	// Threads is how many pictures are read at once.
	Threads int
	// MostBytes and MostPixels bound a request's body and each page in it.
	MostBytes, MostPixels int64
	Access                Access
	Log                   *slog.Logger
}

// MemoryNeeded returns about how many bytes the API can have in use at worst.
func (s Settings) MemoryNeeded() int64 {
	const base, bytesPerPixel = 64 << 20, 10
	return base + largestAtOnce*s.MostBytes + bytesPerPixel*max(s.MostPixels, job.PixelsAtOnce())
}

type api struct {
	Settings
	readFile func(context.Context, *numlens.Reader, job.Input) []job.Result
	uploads  uploads
	counters counters
	// A request holds a place in requests from its start, in queue once it is
	// uploaded, and in threads while it is read.
	requests, queue chan struct{}
	threads         *semaphore.Weighted
}

// NewAPI returns the handler of "numlens serve".
func NewAPI(settings Settings) http.Handler { return newAPI(settings).handler() }

func newAPI(settings Settings) *api {
	a := &api{
		Settings: settings,
		readFile: job.Read,
		uploads:  newUploads(settings.MostBytes),
		requests: make(chan struct{}, mostRequests),
		queue:    make(chan struct{}, queuedPerThread*settings.Threads),
		threads:  semaphore.NewWeighted(int64(settings.Threads)),
	}
	a.counters = newCounters(func() int { return len(a.queue) })
	return a
}

func (a *api) handler() http.Handler {
	s := newSite("read.html", a.Access)
	s.route("POST", "/v1/read", a.record(a.Access.private(a.read)))
	s.route("GET", "/metrics", a.Access.private(a.counters.serve))
	s.route("GET", "/openapi.json", file("openapi.json"))
	s.route("GET", "/healthz", func(w http.ResponseWriter, _ *http.Request) error {
		writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
		return nil
	})
	return s
}

// record logs and counts each request. What was read stays out of the log, as it may be a card's number.
func (a *api) record(next endpoint) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		start, answer := time.Now(), &statusRecorder{ResponseWriter: w}
		err := next(answer, r)
		took := time.Since(start)
		level, details := slog.LevelInfo, []slog.Attr{slog.String("client", r.RemoteAddr), slog.Int64("bytes", r.ContentLength)}
		if err != nil {
			answer.status, level, details = statusOf(err), slog.LevelWarn, append(details, slog.String("error", err.Error()))
		}
		a.counters.countRequest(answer.status, took)
		a.Log.LogAttrs(r.Context(), level, "read", append(details, slog.Int("status", answer.status), slog.Float64("ms", float64(took.Microseconds())/1000))...)
		return err
	}
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (s *statusRecorder) WriteHeader(status int) {
	s.status = status
	s.ResponseWriter.WriteHeader(status)
}

var errBusy = refusal{errors.New("the server is busy: too many pictures are waiting"), http.StatusServiceUnavailable}

func (a *api) read(w http.ResponseWriter, r *http.Request) error {
	results, err := a.results(r)
	if err != nil {
		return err
	}
	for i := range results {
		a.Routes.Assign(&results[i])
		a.counters.countResult(results[i])
	}
	status := http.StatusUnprocessableEntity
	if slices.ContainsFunc(results, func(result job.Result) bool { return result.Error == "" }) {
		status = http.StatusOK
	}
	writeJSON(w, status, results...)
	return nil
}

// results gives back all that it held before the answer is sent, which a client can drag out.
func (a *api) results(r *http.Request) ([]job.Result, error) {
	options, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, refusef(http.StatusBadRequest, "the query is not URL-encoded: %v", err)
	}
	if len(a.queue) == cap(a.queue) || !enter(a.requests) {
		return nil, errBusy
	}
	defer leave(a.requests)
	body, err := a.uploads.receive(r)
	defer a.uploads.release(body)
	if err != nil {
		return nil, err
	}
	if !enter(a.queue) {
		return nil, errBusy
	}
	defer leave(a.queue)
	inputs, err := unpack(body, r.Header.Get("Content-Type"), options)
	if err == nil {
		err = a.checkSizes(inputs)
	}
	if err != nil {
		return nil, err
	}
	return a.readInTurn(r.Context(), inputs, options)
}

func enter(places chan<- struct{}) bool {
	select {
	case places <- struct{}{}:
		return true
	default:
		return false
	}
}

func leave(places <-chan struct{}) { <-places }

func (a *api) checkSizes(inputs []job.Input) error {
	for _, input := range inputs {
		pixels := int64(picture.Pixels(input.Data))
		if pixels == 0 { // it will not be decoded, perhaps for its very size
			size, _, _ := image.DecodeConfig(bytes.NewReader(input.Data))
			pixels = int64(size.Width) * int64(size.Height)
		}
		if pixels > a.MostPixels {
			return refusef(http.StatusRequestEntityTooLarge, "the picture has %.1f megapixels, and this server's limit is %g",
				float64(pixels)/1e6, float64(a.MostPixels)/1e6)
		}
	}
	return nil
}

func (a *api) readInTurn(ctx context.Context, inputs []job.Input, options url.Values) (results []job.Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, readingTime)
	defer cancel()
	if a.threads.Acquire(ctx, 1) == nil {
		defer a.threads.Release(1)
		reader, err := a.readerFor(options) // compiling a pattern is work too
		if err != nil {
			return nil, err
		}
		for _, input := range inputs {
			results = append(results, a.readFile(ctx, reader, input)...)
		}
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		const clientGone = 499 // nginx's code for it, seen only in the log and the metrics
		return nil, refusef(clientGone, "the client went away")
	case ctx.Err() != nil:
		return nil, refusef(http.StatusServiceUnavailable, "the upload was not read within %v", readingTime)
	}
	return results, nil
}

func (a *api) readerFor(values url.Values) (*numlens.Reader, error) {
	if len(values.Get("pattern")) > mostPatternBytes {
		return nil, refusef(http.StatusRequestEntityTooLarge, "the pattern is longer than %d characters", mostPatternBytes)
	}
	options, err := job.ParseOptions(values)
	if err != nil {
		return nil, refusal{err, http.StatusBadRequest}
	}
	reader, err := options.Apply(a.Reader)
	if err != nil {
		return nil, refusal{err, http.StatusBadRequest}
	}
	return reader, nil
}
