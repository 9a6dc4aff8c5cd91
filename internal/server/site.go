package server

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"time"
)

//go:embed pages openapi.json
var embedded embed.FS

const (
	contentPolicy = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	lingerTime    = 2 * time.Second
)

// An endpoint answers a request, or returns why it will not.
type endpoint func(http.ResponseWriter, *http.Request) error

// A refusal is an error with the status to answer it with.
type refusal struct {
	error
	status int
}

func refusef(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

func statusOf(err error) int {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.status
	}
	return http.StatusInternalServerError
}

// A site is what both servers have: a page, its files, the guards, and errors in JSON.
type site struct {
	*http.ServeMux
	access Access
}

func newSite(page string, access Access) site {
	s := site{http.NewServeMux(), access}
	s.route("GET", "/{$}", file("pages/"+page))
	static, _ := fs.Glob(embedded, "pages/static/*")
	for _, name := range static {
		s.route("GET", "/static/"+path.Base(name), file(name))
	}
	s.handle("/", func(_ http.ResponseWriter, r *http.Request) error {
		return refusef(http.StatusNotFound, "there is nothing at %s", r.URL.Path)
	})
	return s
}

func (s site) route(method, pattern string, answer endpoint) {
	s.handle(method+" "+pattern, answer)
	s.handle(pattern, func(w http.ResponseWriter, r *http.Request) error {
		w.Header().Set("Allow", method)
		return refusef(http.StatusMethodNotAllowed, "%s takes %s, not %s", r.URL.Path, method, r.Method)
	})
}

func (s site) handle(pattern string, answer endpoint) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		err := s.access.checkSite(r)
		if err == nil {
			err = answer(w, r)
		}
		if err != nil {
			refuse(w, r, err)
		}
	})
}

func file(name string) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		http.ServeFileFS(w, r, embedded, name)
		return nil
	}
}

// refuse answers at once, even if the body is still on its way. It then lets the
// body run on for a moment, as many clients look for no answer until they have sent it all.
func refuse(w http.ResponseWriter, r *http.Request, err error) {
	status := statusOf(err)
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	if r.ContentLength != 0 {
		w.Header().Set("Connection", "close") // or net/http would wait for the body first
	}
	writeJSON(w, status, map[string]string{"error": err.Error()})
	control := http.NewResponseController(w)
	if control.Flush() == nil && r.ContentLength != 0 && control.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.Copy(io.Discard, r.Body)
	}
}

// writeJSON answers with each value on a line.
func writeJSON[T any](w http.ResponseWriter, status int, values ...T) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			writeJSON(w, http.StatusInternalServerError, map[string]string{"error": err.Error()})
			return
		}
	}
	w.Header().Set("Content-Type", "application/json")
	if len(values) > 1 {
		w.Header().Set("Content-Type", "application/x-ndjson")
	}
	w.Header().Set("Content-Length", strconv.Itoa(body.Len()))
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // a client that has gone needs no answer
}
