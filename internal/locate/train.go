package locate

import (
	"math"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/picture"
)

// Truth is a stretch of text in a training picture, without a wide gap in it.
type Truth struct {
	From, To picture.Point // the ends of its centre line, in reading order
	Height   float64       // of its digits
	Numbers  [][2]float64  // where its numbers start and end, as shares of its length
}

// A cell's targets are its outputs' ideal values, then these.
const (
	nearnessTarget = headingYOutput + 1 + iota // how much the cell's digit and shape outputs count
	distanceTarget                             // to the nearest text so far
	targetsPerCell
)

const (
	// endInset is how far short of the text's ends the taught centre line stops, in digit heights.
	// A lone digit is thus about a point.
	endInset = 0.3
	// fade is the width in pixels of the soft edge around a centre line.
	fade = 2.5
)

// AppendTargets appends what Grade needs to know about a training picture,
// which lies in the top left of a square input with this side.
func AppendTargets(targets []float32, side int, scene *picture.Plane, truths []Truth) []float32 {
	cells, start := side/cellSize, len(targets)
	targets = append(targets, make([]float32, cells*cells*targetsPerCell)...)
	for _, truth := range truths {
		truth.teach(targets[start:], cells, scene.Quad()[2])
	}
	return targets
}

func (t Truth) teach(targets []float32, cells int, size picture.Point) {
	legible := ramp(t.Height, 5, 6.5) * ramp(t.Height, 34, 26)
	fine := ramp(t.Height, 2.8, 3.6) * ramp(t.Height, 9, 7.5)
	length := t.To.Sub(t.From).Length()
	heading := t.To.Sub(t.From).Mul(1 / length)
	inset := min(endInset*t.Height, length/2)
	reach := max(4.5, 0.3*t.Height) + fade
	for i := range cells * cells {
		centre := cellCentre(i%cells, i/cells)
		along := min(max(centre.Sub(t.From).Dot(heading), inset), length-inset)
		offset := t.From.Add(heading.Mul(along)).Sub(centre)
		if at := centre.Add(offset); offset.Dot(offset) >= reach*reach || at.X > size.X || at.Y > size.Y {
			continue
		}
		target, distance := targets[i*targetsPerCell:], offset.Length()
		nearness := ramp(distance, reach, reach-fade)
		target[finePrintOutput] = max(target[finePrintOutput], float32(nearness*fine))
		if legible == 0 || target[nearnessTarget] > 0 && target[distanceTarget] < float32(distance) {
			continue
		}
		axis := doubled(heading)
		target[distanceTarget] = float32(distance)
		target[nearnessTarget] = float32(nearness * math.Sqrt(legible))
		target[textOutput] = float32(nearness * legible)
		target[digitOutput] = t.numberAt(along / length)
		target[offsetXOutput], target[offsetYOutput] = float32(offset.X/cellSize), float32(offset.Y/cellSize)
		target[heightOutput] = float32(math.Log(t.Height / usualHeight))
		target[axisXOutput], target[axisYOutput] = float32(axis.X), float32(axis.Y)
		target[headingXOutput], target[headingYOutput] = float32(heading.X), float32(heading.Y)
	}
}

func (t Truth) numberAt(share float64) float32 {
	for _, number := range t.Numbers {
		if share >= number[0] && share <= number[1] {
			return 1
		}
	}
	return 0
}

// shapeLosses weigh the outputs that are regressed. Errors count squared up to the knee and
// linearly beyond; the heading's knee is never reached, so that it comes out as a mean.
var shapeLosses = [...]struct {
	output       int
	weight, knee float32
}{
	{offsetXOutput, 1.5, 0.1}, {offsetYOutput, 1.5, 0.1},
	{heightOutput, 3, 0.1},
	{axisXOutput, 0.8, 0.2}, {axisYOutput, 0.8, 0.2},
	{headingXOutput, 1.5, 2}, {headingYOutput, 1.5, 2},
}

// Grade is the detector's loss, for bp.Settings. A picture's loss is the mean over its cells.
func Grade(outputs bp.Tensor, batch *bp.Batch, gradient []float32) float64 {
	clear(gradient)
	perCell := 1 / float32(outputs.Height*outputs.Width)
	var loss float32
	for cell := range outputs.Count * outputs.Height * outputs.Width {
		output, slope := outputs.Data[cell*outputs.Channels:], gradient[cell*outputs.Channels:]
		target := batch.Targets[cell*targetsPerCell:]
		classify := func(i int, weight float32) {
			p, t := sigmoid(output[i]), float64(target[i])
			loss += weight * float32(-math.Log(max(p, 1e-30))+(1-t)*float64(output[i]))
			slope[i] = weight * float32(p-t)
		}
		classify(textOutput, 2*perCell)
		classify(finePrintOutput, 0.5*perCell)
		if target[nearnessTarget] == 0 {
			continue
		}
		classify(digitOutput, 1.5*perCell*target[nearnessTarget])
		// Other text is only context for numbers.
		weight := perCell * target[nearnessTarget] * (0.4 + 0.6*target[digitOutput])
		for _, shape := range shapeLosses {
			miss := output[shape.output] - target[shape.output]
			pull := min(max(miss/shape.knee, -1), 1)
			loss += weight * shape.weight * pull * (miss - pull*shape.knee/2)
			slope[shape.output] = weight * shape.weight * pull
		}
	}
	return float64(loss)
}
