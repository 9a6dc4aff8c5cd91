// Package report draws charts, and writes self-contained HTML pages about
// training runs, sweeps and evaluations.
package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/png"

	"github.com/numlens/numlens/internal/atomicfile"
)

//go:embed *.html
var templates embed.FS

// A page is what every report has. Its body is drawn by the report's own
// template, which may use the "chart", "picture" and "percent" functions.
type page struct {
	Title   string
	Command string // repeats the run
	Facts   []fact // the headline figures
	Body    any
}

type fact struct{ Name, Value string }

// save writes the page to path. bodyFiles are templates, one of which defines "body".
func (p page) save(path string, bodyFiles ...string) error {
	frame, err := template.New("page.html").
		Funcs(template.FuncMap{"chart": chartURL, "picture": pictureURL, "percent": percent}).
		ParseFS(templates, append([]string{"page.html"}, bodyFiles...)...)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := frame.Execute(&html, p); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, html.Bytes())
}

func chartURL(chart Chart) template.URL {
	return dataURL("image/svg+xml", svg(chart))
}

func pictureURL(picture image.Image) (template.URL, error) {
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return dataURL("image/png", file.Bytes()), err
}

func dataURL(mediaType string, data []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}

func percent(fraction float64) string {
	return fmt.Sprintf("%.2f%%", 100*fraction)
}
