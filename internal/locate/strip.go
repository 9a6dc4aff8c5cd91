package locate

import (
	"math"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/picture"
)

// A strip is a line of text, straightened and shrunk. The sifter describes each of its columns with these outputs.
const (
	stripText    = iota // logit: text of about the strip's size runs along its middle
	stripNumber         // logit: that text belongs to a number
	stripUpright        // logit: it is not upside down
	stripOffset         // from the strip's middle down to the text's, in stripDigits
	stripSize           // log of the digit height over stripDigits
	stripAngle          // of the text against the strip
	stripOutputs
)

const (
	// StripHeight is the height of the sifter's input, and stripDigits that of the digits in it.
	StripHeight, stripDigits = 20, 11.0
	columnWidth              = 4
)

// SifterSpec is the sifter's network. It costs about a tenth of what reading the line would.
const SifterSpec = "20xNx1-conv16:k5:s2:bn-conv48:s2:bn-conv48:bn-add1-conv96:k5x1:p0:bn" +
	"-conv96:k1x3:bn-add1-conv96:k1x3:d1x2:bn-add1-conv96:k1x3:d1x4:bn-add1-conv16:k1:purelin"

// Strip returns the place of a strip so many pixels wide, for digits of a height around a point.
func Strip(centre, heading picture.Point, height float64, width int) picture.Quad {
	pixel := height / stripDigits
	across, down := heading.Mul(pixel*float64(width)/2), heading.Normal().Mul(pixel*StripHeight/2)
	left, right := centre.Sub(across), centre.Add(across)
	return picture.Quad{left.Sub(down), right.Sub(down), right.Add(down), left.Add(down)}
}

// AppendStripTargets appends what GradeStrips needs to know about a strip of a training picture.
func AppendStripTargets(targets []float32, strip picture.Quad, width int, scene *picture.Plane, truths []Truth) []float32 {
	columns, start := width/columnWidth, len(targets)
	targets = append(targets, make([]float32, columns*stripOutputs)...)
	for _, truth := range truths {
		truth.teachStrip(targets[start:], strip, scene.Quad()[2])
	}
	return targets
}

func (t Truth) teachStrip(targets []float32, strip picture.Quad, size picture.Point) {
	length, heading := t.To.Sub(t.From).Length(), t.To.Sub(t.From).Unit()
	unit, along, down := strip.Height()*stripDigits/StripHeight, strip.Heading(), strip.Heading().Normal()
	logSize, angle := math.Log(t.Height/unit), math.Atan(heading.Dot(down)/heading.Dot(along))
	fits := ramp(math.Abs(logSize), 0.7, 0.5) * ramp(math.Abs(angle), 0.75, 0.5) * ramp(t.Height, 4, 5.5)
	for i, columns := 0, len(targets)/stripOutputs; i < columns && fits > 0; i++ {
		middle := strip.At((float64(i)+0.5)/float64(columns), 0.5)
		way := middle.Sub(t.From).Dot(along) / heading.Dot(along)
		within := func(from, to float64) float64 { return ramp(max(from*length-way, way-to*length)/unit, 0.25, -0.05) }
		at := t.From.Add(heading.Mul(way))
		offset := at.Sub(middle).Dot(down) / unit
		text, target := fits*ramp(math.Abs(offset), 0.65, 0.45)*within(0, 1), targets[i*stripOutputs:]
		if float32(text) <= target[stripText] || min(at.X, at.Y) < 0 || at.X > size.X || at.Y > size.Y {
			continue
		}
		var number float64
		for _, n := range t.Numbers {
			number = max(number, within(n[0], n[1]))
		}
		target[stripText], target[stripNumber] = float32(text), float32(min(text, number))
		target[stripUpright] = float32(ramp(heading.Dot(along), -0.1, 0.1))
		target[stripOffset], target[stripSize], target[stripAngle] = float32(offset), float32(logSize), float32(angle)
	}
}

// GradeStrips is the sifter's loss, for bp.Settings. A strip's loss is the mean over its columns.
func GradeStrips(outputs bp.Tensor, batch *bp.Batch, gradient []float32) float64 {
	clear(gradient)
	perColumn := 1 / float32(outputs.Width)
	var loss float32
	for column := range outputs.Count * outputs.Width {
		output, slope := outputs.Data[column*outputs.Channels:], gradient[column*outputs.Channels:]
		target := batch.Targets[column*stripOutputs:]
		weight := perColumn * (0.4*target[stripText] + 0.6*target[stripNumber])
		loss += classify(output[stripText], target[stripText], 0.5*perColumn, &slope[stripText])
		loss += classify(output[stripNumber], target[stripNumber], 2*perColumn, &slope[stripNumber])
		loss += classify(output[stripUpright], target[stripUpright], 1.5*weight, &slope[stripUpright])
		for i := stripOffset; i <= stripAngle; i++ {
			loss += regress(output[i], target[i], 2*weight, &slope[i])
		}
	}
	return float64(loss)
}
