package report

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/numlens/numlens/internal/atomicfile"
)

// A Chart is some curves on one pair of axes.
type Chart struct {
	Title, XLabel, YLabel string
	LogY                  bool
	Series                []Series
}

// A Series is one curve. Points that the axes cannot show are left out.
type Series struct {
	Name   string // for the legend; "" keeps the curve out of it
	X, Y   []float64
	Dots   bool // mark each point
	Dashed bool // drawn on top, so that a curve under it still shows
	Guide  bool // a goal or an ideal, dashed and grey
}

// Add appends a point.
func (s *Series) Add(x, y float64) {
	s.X, s.Y = append(s.X, x), append(s.Y, y)
}

const panelWidth, panelHeight vg.Length = 400, 260

// palette is Okabe and Ito's, which colour-blind readers can tell apart.
var palette = [...]color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}, {140, 110, 60, 255},
}

// CheckChartPath reports a name that SaveCharts would refuse.
func CheckChartPath(path string) error {
	if ending := strings.ToLower(filepath.Ext(path)); ending != ".svg" && ending != ".png" {
		return fmt.Errorf("%s: a plot's name must end in .svg or .png", path)
	}
	return nil
}

// SaveCharts draws charts side by side, as SVG or PNG according to path.
func SaveCharts(path string, charts ...Chart) error {
	if err := CheckChartPath(path); err != nil {
		return err
	}
	if strings.EqualFold(filepath.Ext(path), ".svg") {
		return atomicfile.Write(path, svg(charts...))
	}
	canvas := vgimg.NewWith(vgimg.UseWH(panelWidth*vg.Length(len(charts)), panelHeight), vgimg.UseDPI(144))
	return atomicfile.Write(path, paint(vgimg.PngCanvas{Canvas: canvas}, charts))
}

func svg(charts ...Chart) []byte {
	drawing := paint(vgsvg.New(panelWidth*vg.Length(len(charts)), panelHeight), charts)
	// Arial has the same widths, and is found where Liberation Sans is not.
	return bytes.ReplaceAll(drawing, []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,sans-serif"))
}

func paint(canvas vg.CanvasWriterTo, charts []Chart) []byte {
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	tiles := draw.Tiles{Rows: 1, Cols: len(charts), PadX: 16, PadTop: 6, PadBottom: 4, PadLeft: 4, PadRight: 10}
	for i, chart := range charts {
		chart.draw(tiles.At(whole, i, 0))
	}
	var file bytes.Buffer
	_, _ = canvas.WriteTo(&file) // a buffer takes everything
	return file.Bytes()
}

// draw puts the legend beside the axes, where it hides no curve.
func (c Chart) draw(canvas draw.Canvas) {
	p, legend := c.axes(), plot.NewLegend()
	legend.TextStyle.Font, legend.ThumbnailWidth, legend.Padding = sans(8), 14, 3
	legend.Top, legend.Left, legend.YOffs = true, true, -18
	curves := 0
	var dashed []plot.Plotter
	for _, series := range c.Series {
		points := c.visible(series)
		style := draw.LineStyle{Color: color.Gray{110}, Width: 0.8, Dashes: []vg.Length{4, 3}}
		if !series.Guide {
			style = draw.LineStyle{Color: palette[curves%len(palette)], Width: 1.2}
			curves++
		}
		if series.Dashed {
			style.Dashes = []vg.Length{5, 2.5}
		}
		line := &plotter.Line{XYs: points, LineStyle: style}
		if series.Name != "" {
			legend.Add(series.Name, line)
		}
		if len(points) == 0 {
			continue
		}
		if series.Dashed {
			dashed = append(dashed, line)
		} else {
			p.Add(line)
		}
		if series.Dots || len(points) == 1 {
			p.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: style.Color, Radius: 2.2, Shape: draw.CircleGlyph{}}})
		}
	}
	p.Add(dashed...)
	c.fit(&p.Y)
	room := min(legend.Rectangle(canvas).Size().X, panelWidth/2)
	p.Draw(draw.Crop(canvas, 0, -room-6, 0, 0))
	legend.Draw(draw.Crop(canvas, canvas.Size().X-room, 0, 0, 0))
}

// fit scales the y axis. A linear one ends on ticks, so that the top of a curve can be read off.
func (c Chart) fit(y *plot.Axis) {
	level := y.Min == y.Max
	if level && y.Min > 0 {
		y.Min = 0
	}
	switch {
	case y.Min < y.Max && c.LogY && !level:
		y.Scale, y.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
	case y.Min < y.Max:
		step := roundStep(y.Min, y.Max)
		y.Min, y.Max = math.Floor(y.Min/step)*step, math.Ceil(y.Max/step)*step
		y.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick { return multiples(step, low, high) })
	}
}

func (c Chart) axes() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text, p.Title.TextStyle.Font, p.Title.Padding = c.Title, sans(11), 6
	p.X.Label.Text, p.Y.Label.Text = c.XLabel, c.YLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans(9), sans(8)
		axis.Label.Padding, axis.Tick.Length, axis.Tick.Marker = 3, 3, plot.TickerFunc(roundTicks)
	}
	faint := draw.LineStyle{Color: color.Gray{228}, Width: 0.5}
	p.Add(&plotter.Grid{Horizontal: faint, Vertical: faint})
	return p
}

func (c Chart) visible(series Series) plotter.XYs {
	var points plotter.XYs
	for i, y := range series.Y {
		if plotter.CheckFloats(series.X[i], y) == nil && (y > 0 || !c.LogY) {
			points = append(points, plotter.XY{X: series.X[i], Y: y})
		}
	}
	return points
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func roundTicks(low, high float64) []plot.Tick { return multiples(roundStep(low, high), low, high) }

// roundStep is 1, 2 or 5 times a power of ten, and about a fifth of the range.
func roundStep(low, high float64) float64 {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/6)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 6 {
			step *= factor
		}
	}
	return step
}

func multiples(step, low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for i := range 9 {
		if value := (math.Floor(low/step) + float64(i)) * step; low <= value && value <= high {
			ticks = append(ticks, tick(value))
		}
	}
	return ticks
}

// logTicks marks powers of ten, and what lies between when there are few.
func logTicks(low, high float64) []plot.Tick {
	decades := math.Log10(high / low)
	if decades < 1 {
		return roundTicks(low, high)
	}
	factors := []float64{1}
	if decades < 3 {
		factors = []float64{1, 2, 5}
	}
	var ticks []plot.Tick
	for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power += math.Ceil(decades / 8) {
		for _, factor := range factors {
			if value := factor * math.Pow(10, power); low <= value && value <= high {
				ticks = append(ticks, tick(value))
			}
		}
	}
	return ticks
}

func tick(value float64) plot.Tick {
	return plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 6, 64)}
}
