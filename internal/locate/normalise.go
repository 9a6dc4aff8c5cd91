package locate

import (
	"math"

	"github.com/numlens/numlens/internal/picture"
)

// leastDeviation keeps the noise of an even ground from being raised to the strength of ink.
const leastDeviation = 0.012

// Normaliser turns grey planes into the detector's input. The zero value is ready for use.
type Normaliser struct {
	mean, gain       picture.Plane // a value a cell
	meanRow, gainRow picture.Plane
}

// Apply fills the top left of dst with src, brought to a mean of 0 and a deviation
// of about 1 around each pixel, and the rest of dst with zeros.
func (n *Normaliser) Apply(dst, src *picture.Plane) {
	n.measure(src)
	clear(dst.Pix)
	for y := range src.Height {
		in, out := src.Row(y), dst.Row(y)
		means, gains := atCorners(&n.meanRow, &n.mean, y), atCorners(&n.gainRow, &n.gain, y)
		for column, left := 0, 0; left < len(in); column, left = column+1, left+cellSize {
			mean, gain := means[column], gains[column]
			nextMean, nextGain := means[column+1], gains[column+1]
			meanStep, gainStep := (nextMean-mean)/cellSize, (nextGain-gain)/cellSize
			values := in[left:min(left+cellSize, len(in))]
			results := out[left:][:len(values)]
			for x, value := range values {
				results[x] = (value - mean) * gain
				mean, gain = mean+meanStep, gain+gainStep
			}
		}
	}
}

// atCorners interpolates cells at each of their left and right edges along a row of pixels, in the memory of dst.
func atCorners(dst, cells *picture.Plane, y int) []float32 {
	at := max((float32(y)+0.5)/cellSize-0.5, 0)
	above, below, share := cells.Row(int(at)), cells.Row(min(int(at)+1, cells.Height-1)), at-float32(int(at))
	dst.Reset(cells.Width+1, 1)
	left := above[0] + share*(below[0]-above[0])
	for x, value := range above {
		right := value + share*(below[x]-value)
		dst.Pix[x], left = (left+right)/2, right
	}
	dst.Pix[cells.Width] = left
	return dst.Pix
}

// measure finds the mean and the gain around each cell of src.
func (n *Normaliser) measure(src *picture.Plane) {
	n.mean.Reset(roundUp(src.Width, cellSize)/cellSize, roundUp(src.Height, cellSize)/cellSize)
	n.gain.Reset(n.mean.Width, n.mean.Height)
	squares := &n.gain
	for i := range n.mean.Pix {
		left, top := i%n.mean.Width*cellSize, i/n.mean.Width*cellSize
		right, bottom := min(left+cellSize, src.Width), min(top+cellSize, src.Height)
		var sum, sumOfSquares float32
		for y := top; y < bottom; y++ {
			for _, value := range src.Row(y)[left:right] {
				sum, sumOfSquares = sum+value, sumOfSquares+value*value
			}
		}
		count := float32((right - left) * (bottom - top))
		n.mean.Pix[i], squares.Pix[i] = sum/count, sumOfSquares/count
	}
	for range 2 {
		n.mean.BoxBlur(1, 1)
		squares.BoxBlur(1, 1)
	}
	for i, mean := range n.mean.Pix {
		variance := max(squares.Pix[i]-mean*mean, 0)
		n.gain.Pix[i] = 1 / (float32(math.Sqrt(float64(variance))) + leastDeviation)
	}
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }
