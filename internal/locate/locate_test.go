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

// idealLayout is what a network that had learnt its targets perfectly would find.
func idealLayout(truths ...Truth) Layout {
	const cells = side / cellSize
	targets := AppendTargets(nil, side, picture.NewPlane(side, side), truths)
	var marks []mark
	for i := range cells * cells {
		output := targets[i*targetsPerCell:][:targetsPerCell]
		for _, k := range []int{textOutput, digitOutput} {
			output[k] = float32(math.Log((float64(output[k]) + 0.01) / (1.01 - float64(output[k]))))
		}
		if output[textOutput] > leastText {
			marks = append(marks, markOf(output, image.Pt(i%cells, i/cells), &level{scale: 1}))
		}
	}
	return layoutOf(link(marks))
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
		lines := idealLayout(truth).Lines
		if len(lines) != 1 {
			t.Fatalf("%+v gave %d lines", truth, len(lines))
		}
		line := lines[0]
		if line.Upright < 0 {
			line = line.Turned(2)
		}
		miss := max(line.Quad.At(0, 0.5).Sub(truth.From).Length(), line.Quad.At(1, 0.5).Sub(truth.To).Length())
		if miss > 0.45*height || math.Abs(line.Quad.Height()-height) > 0.5 || line.Upright < 0.99 {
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
			if got := len(idealLayout(c.truths...).Lines); got != c.lines {
				t.Errorf("%s at an angle of %.1f: %d lines, want %d", name, angle, got, c.lines)
			}
		}
	}
}

func TestWordsFarFromDigitsAreLeftOut(t *testing.T) {
	truth := textAt(-12, 12, 0, 12, math.Pi)
	truth.Numbers = [][2]float64{{0.4, 0.6}}
	layout := idealLayout(truth)
	if line := layout.Lines[0]; len(layout.Lines) != 1 || line.Quad.Width() < 6*12 || line.Quad.Width() > 13*12 {
		t.Errorf("want one line around the number, got %+v", layout.Lines)
	}
	if layout.Heading.X > -15 {
		t.Errorf("24 heights of text upside down gave the heading %v", layout.Heading)
	}
}

func TestGradeGivesItsOwnSlope(t *testing.T) {
	const cells = side / cellSize
	rng := rand.New(rand.NewPCG(2, 2))
	batch := &bp.Batch{Targets: AppendTargets(nil, side, picture.NewPlane(side, side), []Truth{textAt(-5, 5, 0, 8, 0)})}
	// One cell on the line is graded alone, so that rounding does not swamp it.
	batch.Targets = batch.Targets[(cells/2*cells+cells/2)*targetsPerCell:]
	outputs := bp.Tensor{Count: 1, Shape: bp.Shape{Height: 1, Width: 1, Channels: 16}, Data: make([]float32, 16)}
	for i := range outputs.Data {
		outputs.Data[i] = float32(rng.NormFloat64())
	}
	gradient, unused := make([]float32, 16), make([]float32, 16)
	Grade(outputs, batch, gradient)
	for i, slope := range gradient {
		const step = 0.01
		outputs.Data[i] += step
		above := Grade(outputs, batch, unused)
		outputs.Data[i] -= 2 * step
		below := Grade(outputs, batch, unused)
		outputs.Data[i] += step
		if want := (above - below) / (2 * step); math.Abs(want-float64(slope)) > 0.01 || (slope == 0) != (i > headingYOutput) {
			t.Errorf("output %d: slope %g, want %g", i, slope, want)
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
