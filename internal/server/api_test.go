package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"log/slog"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
)

func blankPNG(width, height int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height)))
	return file.Bytes()
}

func box(left, top, right, bottom int) numlens.Box {
	return numlens.Box{{left, top}, {right, top}, {right, bottom}, {left, bottom}}
}

// readSize stands in for the models: it accepts a picture's width and refuses its height.
func readSize(ctx context.Context, _ *numlens.Reader, input job.Input) []job.Result {
	img, err := numlens.Decode(input.Data)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return []job.Result{job.Failure(input.Name, 0, err)}
	}
	w, h := img.Bounds().Dx(), img.Bounds().Dy()
	return []job.Result{{File: input.Name, Numbers: []numlens.Number{
		{Text: fmt.Sprint(w), Confidence: 0.998, Accepted: true, Box: box(0, 0, w/2, h/2)},
		{Text: fmt.Sprint(h), Confidence: 0.41, Reason: numlens.ReasonUnsure, Box: box(w/2, h/2, w, h)},
	}}}
}

func testAPI(t testing.TB, access Access) *api {
	reader, err := numlens.New()
	if err != nil {
		t.Fatal(err)
	}
	a := newAPI(Settings{Reader: reader, Threads: 1, MostBytes: 1 << 20, MostPixels: 2e6, Access: access, Log: slog.New(slog.DiscardHandler)})
	a.readFile = readSize
	return a
}

// ask makes a request with headers given as name, value, name, value.
func ask(handler http.Handler, method, target string, body []byte, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://localhost:8080"+target, bytes.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	if request.Header.Get("Transfer-Encoding") != "" {
		request.ContentLength = -1
	}
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, request)
	return answer
}

func expect(t *testing.T, answer *httptest.ResponseRecorder, status int, part string) {
	t.Helper()
	if answer.Code != status || !strings.Contains(answer.Body.String(), part) {
		t.Errorf("got %d %.200s; want %d with %s", answer.Code, answer.Body, status, part)
	}
	var failure struct{ Error string }
	if status >= 400 && (json.Unmarshal(answer.Body.Bytes(), &failure) != nil || failure.Error == "") {
		t.Errorf("the error is not JSON with a cause: %s", answer.Body)
	}
}

// formOf makes a form from name, content, name, content; a name with a dot is a file's.
func formOf(fields ...string) (body []byte, contentType string) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	for i := 0; i < len(fields); i += 2 {
		if !strings.Contains(fields[i], ".") {
			_ = form.WriteField(fields[i], fields[i+1])
			continue
		}
		part, _ := form.CreateFormFile("picture", fields[i])
		_, _ = io.WriteString(part, fields[i+1])
	}
	_ = form.Close()
	return buffer.Bytes(), form.FormDataContentType()
}

func TestABodyIsAPictureWhateverItsType(t *testing.T) {
	handler := testAPI(t, Access{}).handler()
	for _, contentType := range []string{"", "image/jpeg", "application/x-www-form-urlencoded", "multipart/form-data; boundary=x", "?"} {
		answer := ask(handler, "POST", "/v1/read?line&pattern=%5Cd%2B", blankPNG(60, 20), "Content-Type", contentType)
		expect(t, answer, 200, `{"file":"","numbers":[{"text":"60","confidence":0.998,"accepted":true,"box":[[0,0],[30,0],[30,10],[0,10]]},`)
	}
	padded := append(blankPNG(60, 20), make([]byte, 5*freeBytes)...)
	expect(t, ask(handler, "POST", "/v1/read", padded, "Transfer-Encoding", "chunked"), 200, `"60"`)
}

func TestAFormGivesALineForEachFile(t *testing.T) {
	body, contentType := formOf("a.png", string(blankPNG(60, 20)), "line", "true", "b.png", "words", "c.png", string(blankPNG(7, 7)))
	answer := ask(testAPI(t, Access{}).handler(), "POST", "/v1/read", body, "Content-Type", contentType)
	lines := strings.Split(answer.Body.String(), "\n")
	for i, start := range []string{`{"file":"a.png","numbers":[{"text":"60"`, `{"file":"b.png","numbers":[],"error":"b.png: `, `{"file":"c.png","numbers":[{"text":"7"`} {
		if len(lines) != 4 || !strings.HasPrefix(lines[i], start) {
			t.Fatalf("got %d %s", answer.Code, answer.Body)
		}
	}
}

func TestBadRequestsNameTheCause(t *testing.T) {
	a := testAPI(t, Access{})
	handler, good := a.handler(), blankPNG(9, 9)
	expect(t, ask(handler, "POST", "/v1/read", nil), 400, "empty")
	expect(t, ask(handler, "POST", "/v1/read", []byte("photo.jpg")), 422, "not a picture")
	expect(t, ask(handler, "POST", "/v1/read?path=photo.jpg", good), 400, "no such option")
	expect(t, ask(handler, "POST", "/v1/read?min-confidence=7", good), 400, "from 0 to 1")
	expect(t, ask(handler, "POST", "/v1/read?pattern=%", good), 400, "URL-encoded")
	expect(t, ask(handler, "POST", "/v1/read?pattern="+strings.Repeat("1", 1001), good), 413, "pattern")
	expect(t, ask(handler, "POST", "/v1/read", blankPNG(2000, 1500)), 413, "3.0 megapixels")
	expect(t, ask(handler, "POST", "/v1/read", blankPNG(2000, 1500)[:40]), 413, "3.0 megapixels")
	expect(t, ask(handler, "POST", "/v1/read", make([]byte, 1<<20+1)), 413, "1 MiB")
	expect(t, ask(handler, "POST", "/v1/read", make([]byte, 1<<21), "Transfer-Encoding", "chunked"), 413, "1 MiB")
	expect(t, ask(handler, "GET", "/v1/read", nil), 405, "takes POST")
	expect(t, ask(handler, "GET", "/v2", nil), 404, "/v2")

	body, contentType := formOf("picture", "photo")
	expect(t, ask(handler, "POST", "/v1/read", body, "Content-Type", contentType), 400, "no file")
	body, contentType = formOf("a.png", string(good), "check", "crc")
	expect(t, ask(handler, "POST", "/v1/read", bytes.Clone(body[:len(body)-9]), "Content-Type", contentType), 400, "form is broken")
	expect(t, ask(handler, "POST", "/v1/read?check=gtin", body, "Content-Type", contentType), 400, "given twice")

	if len(a.requests)+len(a.queue) > 0 || !a.uploads.budget.TryAcquire(largestAtOnce*a.MostBytes) {
		t.Error("a refused request still holds a place or memory")
	}
	expect(t, ask(handler, "POST", "/v1/read", make([]byte, 2*freeBytes)), 503, "memory for uploads")
	expect(t, ask(handler, "POST", "/v1/read", good), 200, `"9"`)
}

func TestMetricsAndLogsCountButHoldNoReading(t *testing.T) {
	var log bytes.Buffer
	a := testAPI(t, Access{})
	a.Log = slog.New(slog.NewJSONHandler(&log, nil))
	handler := a.handler()
	ask(handler, "POST", "/v1/read", blankPNG(987, 9))
	ask(handler, "POST", "/v1/read", []byte("words"))
	for _, line := range []string{
		`numlens_reads_total{outcome="numbers"} 1`, `numlens_reads_total{outcome="error"} 1`, `numlens_accepted_total 1`,
		`numlens_refusals_total{reason="unsure"} 1`, `numlens_refusals_total{reason="check"} 0`,
		`numlens_requests_total{code="422"} 1`, `numlens_request_duration_seconds_count 1`,
	} {
		expect(t, ask(handler, "GET", "/metrics", nil), 200, line+"\n")
	}
	if text := log.String(); strings.Count(text, `"msg":"read"`) != 2 || !strings.Contains(text, `"status":422`) || strings.Contains(text, `"987"`) {
		t.Errorf("the log is %s", text)
	}
}

func TestOpenAPIDescribesTheRealOptionsAndFields(t *testing.T) {
	var description struct {
		Paths map[string]map[string]struct {
			Parameters []struct{ Name string }
		}
		Components struct {
			Schemas map[string]struct{ Properties map[string]any }
		}
	}
	handler := testAPI(t, Access{}).handler()
	if err := json.Unmarshal(ask(handler, "GET", "/openapi.json", nil).Body.Bytes(), &description); err != nil {
		t.Fatal(err)
	}
	options := job.Options{Line: true, Pattern: "1", Check: "gtin", MinConfidence: new(0.5), Region: image.Rect(0, 0, 1, 1)}.Values()
	for _, parameter := range description.Paths["/v1/read"]["post"].Parameters {
		options.Del(parameter.Name)
	}
	if len(options) > 0 {
		t.Errorf("the options %v are not described", options)
	}
	for _, schema := range []reflect.Type{reflect.TypeFor[job.Result](), reflect.TypeFor[numlens.Number]()} {
		for field := range schema.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if description.Components.Schemas[schema.Name()].Properties[name] == nil && name != "annotated" {
				t.Errorf("%s.%s is not described", schema.Name(), name)
			}
		}
	}
}

func TestOverloadIsRefusedAtOnceAndShutdownFinishesTheRest(t *testing.T) {
	a, proceed := testAPI(t, Access{}), make(chan struct{})
	a.readFile = func(ctx context.Context, reader *numlens.Reader, input job.Input) []job.Result {
		<-proceed
		return readSize(ctx, reader, input)
	}
	listener, err := Listen("127.0.0.1:0", Access{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- Serve(ctx, listener, a.handler(), a.Log) }()

	var clients sync.WaitGroup
	for range cap(a.queue) {
		clients.Go(func() {
			answer, err := http.Post("http://"+listener.Addr().String()+"/v1/read", "", bytes.NewReader(blankPNG(9, 9)))
			if err != nil || answer.StatusCode != 200 || answer.Body.Close() != nil {
				t.Errorf("an accepted request got %v, %v", answer, err)
			}
		})
	}
	for len(a.queue) < cap(a.queue) && !t.Failed() {
		runtime.Gosched()
	}
	late, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(late, "POST /v1/read HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n") // the body never comes
	answer, err := http.ReadResponse(bufio.NewReader(late), nil)
	if err != nil || answer.StatusCode != 503 || answer.Header.Get("Retry-After") == "" {
		t.Errorf("one too many got %v, %v", answer, err)
	}
	late.Close()

	stop()
	close(proceed)
	clients.Wait()
	if err := <-served; err != nil {
		t.Error(err)
	}
}

func FuzzAFormGivesBackItsFiles(f *testing.F) {
	f.Add("one", strings.Repeat("\r\n--two", 700))
	f.Add("", "--x\r\n\r\n--x--")
	f.Fuzz(func(t *testing.T, first, second string) {
		_, _ = unpack([]byte(second), "multipart/form-data; boundary=x", url.Values{}) // any bytes at all: no panic
		body, contentType := formOf("a.png", first, "b.png", second, "c.png", first)
		inputs, err := unpack(body, contentType, url.Values{})
		if err != nil || len(inputs) != 3 || string(inputs[0].Data) != first || string(inputs[1].Data) != second || string(inputs[2].Data) != first {
			t.Errorf("got %d files, %v", len(inputs), err)
		}
	})
}
