package report

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"
)

func TestAwkwardCurvesStillDraw(t *testing.T) {
	for _, y := range [][]float64{{}, {1}, {0, 0}, {0.5, 0.5}, {math.NaN(), 2, math.Inf(1)}, {1e-30, 0, 1e30}, {1, 1 + 1e-15}} {
		for _, log := range []bool{false, true} {
			series := Series{Name: "<b>&", X: []float64{0, 1, 2}[:len(y)], Y: y}
			drawing := svg(Chart{LogY: log, Series: []Series{series}})
			if err := xml.Unmarshal(drawing, new(any)); err != nil || bytes.Contains(drawing, []byte("NaN")) {
				t.Errorf("%v, log %v: not a sound SVG file: %v", y, log, err)
			}
		}
	}
}

func TestTheNameChoosesTheFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "curve.PNG")
	if err := SaveCharts(path, Chart{}, Chart{}); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err != nil || size.Width != 1600 {
		t.Errorf("got %+v, %v", size, err)
	}
	if SaveCharts(path+".pdf", Chart{}) == nil {
		t.Error("a PDF's name was accepted")
	}
}
