package locate

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/picture"
)

const side = 320

var whole = [][2]float64{{0, 1}}

func logit(p float32) float32 { return float32(math.Log((float64(p) + 0.01) / (1.01 - float64(p)))) }

// idealLines are what a detector that had learnt its targets perfectly would find.
func idealLines(truths ...Truth) []picture.Quad {
	const cells = side / cellSize
	targets := AppendTargets(nil, side, picture.NewPlane(side, side), truths)
	var marks []mark
	for i := range cells * cells {
		output := targets[i*targetsPerCell:][:targetsPerCell]
		if output[textOutput] = logit(output[textOutput]); output[textOutput] > leastText {
			marks = append(marks, markOf(output, image.Pt(i%cells, i/cells), &level{scale: 1}))
		}
	}
	return outlines(link(marks))
}

// idealColumns are what a perfect sifter would say of a strip.
func idealColumns(strip picture.Quad, width int, truths ...Truth) []column {
	outputs := bp.Tensor{Count: 1, Height: 1, Width: width / columnWidth, Channels: stripOutputs}
	outputs.Data = AppendStripTargets(nil, strip, width, picture.NewPlane(side, side), truths)
	for i, target := range outputs.Data {
		if i%stripOutputs <= stripUpright {
			outputs.Data[i] = logit(target)
		}
	}
	return columnsOf(outputs, strip)
}

func endsMiss(q picture.Quad, from, to picture.Point) float64 {
	return max(q.At(0, 0.5).Sub(from).Length(), q.At(1, 0.5).Sub(to).Length())
}

// textAt lays text out in digit heights from the picture's middle, and turns it by an angle.
func textAt(left, right, row, height, angle float64) Truth {
	sin, cos := math.Sincos(angle)
	step := picture.Point{X: cos, Y: sin}.Mul(height)
	start := picture.Point{X: side / 2, Y: side / 2}.Add(step.Normal().Mul(row))
	return Truth{start.Add(step.Mul(left)), start.Add(step.Mul(right)), height, whole}
}

func TestLinesComeBackAsTaught(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		height, half := 8+14*rng.Float64(), 0.3+4*rng.Float64()
		truth := textAt(-half, half, rng.Float64(), height, 2*math.Pi*rng.Float64())
		lines := idealLines(truth)
		if len(lines) != 1 {
			t.Fatalf("%+v gave %d lines", truth, len(lines))
		}
		line := lines[0]
		miss := min(endsMiss(line, truth.From, truth.To), endsMiss(line, truth.To, truth.From))
		if miss > 0.45*height || math.Abs(line.Height()-height) > 0.5 {
			t.Fatalf("%+v came back as %+v", truth, line)
		}
	}
}

func TestWhatJoinsAndWhatParts(t *testing.T) {
	for _, angle := range []float64{0, 0.5, math.Pi / 2, 4} {
		at := func(left, right, row float64) Truth { return textAt(left, right, row, 12, angle) }
		for name, c := range map[string]struct {
			truths []Truth
			lines  int
		}{
			"groups":        {[]Truth{at(-6, -1, 0), at(0.8, 6, 0)}, 1},
			"spaced digits": {[]Truth{at(-3, -2.4, 0), at(-0.5, 0.1, 0.1), at(2, 2.6, 0)}, 1},
			"columns":       {[]Truth{at(-6, -1.5, 0), at(1.5, 6, 0)}, 2},
			"close rows":    {[]Truth{at(-5, 5, -1.3), at(-5, 5, 0), at(-5, 5, 1.3)}, 3},
			"two sizes":     {[]Truth{at(-6, -0.5, 0), textAt(0.5, 4, 0, 22, angle)}, 2},
		} {
			if got := len(idealLines(c.truths...)); got != c.lines {
				t.Errorf("%s at an angle of %.1f: %d lines, want %d", name, angle, got, c.lines)
			}
		}
	}
}

func TestNumbersComeBackFromAskewStrips(t *testing.T) {
	const width = 400
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 100 {
		angle, flip := 2*math.Pi*rng.Float64(), trial%2
		truth := textAt(-10, 10, 0, 12, angle)
		truth.Numbers = [][2]float64{{0.2, 0.3}, {0.35, 0.45}, {0.8, 1}}
		sin, cos := math.Sincos(angle + 0.01*rng.NormFloat64() + math.Pi*float64(flip))
		strip := Strip(picture.Point{X: side/2 + 1, Y: side / 2}, picture.Point{X: cos, Y: sin}, 10+4*rng.Float64(), width)
		columns := idealColumns(strip, width, truth)
		spans := numberSpans(columns)
		if upright := uprightness(columns); len(spans) != 2 || math.Abs(upright-float64(1-2*flip)) > 0.05 {
			t.Fatalf("trial %d: spans %v, uprightness %.2f", trial, spans, upright)
		}
		line := lineOf(columns, spans[flip], strip.Heading())
		if flip == 1 {
			line = line.Turned()
		}
		want := textAt(-6, -1, 0, 12, angle)
		if endsMiss(line.Digits, want.From, want.To) > 7 || math.Abs(line.Digits.Height()-12) > 0.3 || line.Promise() < 0.9 {
			t.Fatalf("trial %d: %+v came back as %v, with a promise of %.2f", trial, want, line.Digits, line.Promise())
		}
		if words := (line.Quad.Width() - line.Digits.Width()) / 12; words < 2 || words > 4 || line.PromiseOf(line.Quad.Part(0, 0, 0.1, 1)) > 0.1 {
			t.Fatalf("trial %d: %.1f heights of words are kept with the number, or taken for digits", trial, words)
		}
	}
}

func TestTextAcrossAStripOrOfAnotherSizeIsNone(t *testing.T) {
	strip := Strip(picture.Point{X: side / 2, Y: side / 2}, picture.Point{X: 1}, 12, 96)
	for _, truth := range []Truth{textAt(-3, 3, 0, 12, math.Pi/2), textAt(-9, 9, 0, 5, 0), textAt(-3, 3, 0, 30, 0), textAt(-3, 3, 1, 12, 0)} {
		if spans := numberSpans(idealColumns(strip, 96, truth)); spans != nil {
			t.Errorf("%+v gave %v", truth, spans)
		}
	}
}

func TestGradesGiveTheirOwnSlopes(t *testing.T) {
	const cells = side / cellSize
	scene, truths := picture.NewPlane(side, side), []Truth{textAt(-5, 5, 0, 8, 0)}
	strip := Strip(picture.Point{X: side / 2, Y: side / 2}, picture.Point{X: 1}, 9, columnWidth)
	rng := rand.New(rand.NewPCG(2, 2))
	// One place on the line is graded alone, so that rounding does not swamp it.
	for name, c := range map[string]struct {
		grade   func(bp.Tensor, *bp.Batch, []float32) float64
		targets []float32
		used    int
	}{
		"detector": {Grade, AppendTargets(nil, side, scene, truths)[(cells/2*cells+cells/2)*targetsPerCell:], axisYOutput + 1},
		"sifter":   {GradeStrips, AppendStripTargets(nil, strip, columnWidth, scene, truths), stripOutputs},
	} {
		outputs := bp.Tensor{Count: 1, Height: 1, Width: 1, Channels: 16, Data: make([]float32, 16)}
		for i := range outputs.Data {
			outputs.Data[i] = float32(rng.NormFloat64())
		}
		batch, gradient, unused := &bp.Batch{Targets: c.targets}, make([]float32, 16), make([]float32, 16)
		c.grade(outputs, batch, gradient)
		for i, slope := range gradient {
			const step = 0.01
			outputs.Data[i] += step
			above := c.grade(outputs, batch, unused)
			outputs.Data[i] -= 2 * step
			below := c.grade(outputs, batch, unused)
			outputs.Data[i] += step
			if want := (above - below) / (2 * step); math.Abs(want-float64(slope)) > 0.02 || (slope == 0) != (i >= c.used) {
				t.Errorf("%s, output %d: slope %g, want %g", name, i, slope, want)
			}
		}
	}
}

func TestNormaliserIgnoresTheLight(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	bright, dim := picture.NewPlane(37, 21), picture.NewPlane(37, 21)
	for i := range bright.Pix {
		bright.Pix[i] = rng.Float32()
		dim.Pix[i] = 0.1 + bright.Pix[i]/2
	}
	var n Normaliser
	a, b := picture.NewPlane(48, 32), picture.NewPlane(48, 32)
	b.Fill(9)
	n.Apply(a, bright)
	n.Apply(b, dim)
	for i := range a.Pix {
		if math.Abs(float64(a.Pix[i]-b.Pix[i])) > 0.1 {
			t.Fatalf("pixel %d is %g in bright light and %g in dim", i, a.Pix[i], b.Pix[i])
		}
	}
}

func TestCoverHoldsEachWantedPlaceOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for trial := range 50 {
		bounds := image.Rect(0, 0, 1+rng.IntN(3000), 1+rng.IntN(1000))
		wanted := []image.Rectangle{bounds}[:trial%2]
		for range rng.IntN(40) {
			corner := image.Pt(rng.IntN(bounds.Dx()), rng.IntN(bounds.Dy())).Div(inputStep).Mul(inputStep)
			wanted = append(wanted, image.Rectangle{corner, corner.Add(image.Pt(inputStep, inputStep))}.Inset(-inputStep))
		}
		parts, cost := cover(wanted, bounds)
		for _, place := range wanted {
			held := 0
			for _, part := range parts {
				held += pixels(part.Intersect(place))
			}
			if held != pixels(place.Intersect(bounds)) {
				t.Fatalf("%d pixels of %v are scanned in %v", held, place, parts)
			}
		}
		for _, part := range parts {
			if part.Min.X%inputStep != 0 || part.Min.Y%inputStep != 0 || pixels(window(part, bounds)) > mostScanned {
				t.Fatalf("the part %v is off the grid or too large", part)
			}
		}
		if most := 2 * pixels(bounds); cost > most {
			t.Errorf("%v costs %d pixels", bounds, cost)
		}
	}
}
