package report

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/plot"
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

func TestALinearAxisEndsOnTicks(t *testing.T) {
	axis := plot.Axis{Min: 11.5, Max: 97.3}
	Chart{}.fit(&axis)
	if ticks := axis.Tick.Marker.Ticks(axis.Min, axis.Max); ticks[0].Label != "0" || ticks[len(ticks)-1].Label != "100" {
		t.Errorf("got %v", ticks)
	}
}

func TestAFewHugeWeightsDoNotPaleTheRest(t *testing.T) {
	if got := fullColour(append(slices.Repeat([]float32{0.5, -1}, 31), 40, -60)); got != 1 {
		t.Errorf("got %v, want 1", got)
	}
}
