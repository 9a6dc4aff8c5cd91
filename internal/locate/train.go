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
	nearnessTarget = axisYOutput + 1 + iota // how much the cell's shape outputs count
	distanceTarget                          // to the nearest text so far
	numberTarget                            // 1 if that part of the text belongs to a number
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
		target[numberTarget] = t.numberAt(along / length)
		target[offsetXOutput], target[offsetYOutput] = float32(offset.X/cellSize), float32(offset.Y/cellSize)
		target[heightOutput] = float32(math.Log(t.Height / usualHeight))
		target[axisXOutput], target[axisYOutput] = float32(axis.X), float32(axis.Y)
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

// classify returns the loss of a logit, and sets its slope.
func classify(logit, target, weight float32, slope *float32) float32 {
	p := sigmoid(logit)
	*slope = weight * (float32(p) - target)
	return weight * (float32(-math.Log(max(p, 1e-30))) + (1-target)*logit)
}

// regress is classify for a measure. Errors count squared up to the knee and linearly beyond.
func regress(value, target, weight float32, slope *float32) float32 {
	const knee = 0.1
	miss := value - target
	pull := min(max(miss/knee, -1), 1)
	*slope = weight * pull
	return weight * pull * (miss - pull*knee/2)
}

var shapeWeights = [...]float32{offsetXOutput: 1.2, offsetYOutput: 1.2, heightOutput: 2.5, axisXOutput: 0.7, axisYOutput: 0.7}

// Grade is the detector's loss, for bp.Settings. A picture's loss is the mean over its cells.
func Grade(outputs bp.Tensor, batch *bp.Batch, gradient []float32) float64 {
	clear(gradient)
	perCell := 1 / float32(outputs.Height*outputs.Width)
	var loss float32
	for cell := range outputs.Count * outputs.Height * outputs.Width {
		output, slope := outputs.Data[cell*outputs.Channels:], gradient[cell*outputs.Channels:]
		target := batch.Targets[cell*targetsPerCell:]
		// Numbers count most, and other text mainly as their context.
		loss += classify(output[textOutput], target[textOutput], perCell*(2+target[numberTarget]), &slope[textOutput])
		loss += classify(output[finePrintOutput], target[finePrintOutput], 0.5*perCell, &slope[finePrintOutput])
		weight := perCell * target[nearnessTarget] * (0.4 + 0.6*target[numberTarget])
		for i := offsetXOutput; i <= axisYOutput; i++ {
			loss += regress(output[i], target[i], weight*shapeWeights[i], &slope[i])
		}
	}
	return float64(loss)
}
