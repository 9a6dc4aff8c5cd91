package picture

import (
	"image"
	"math"
	"slices"
	"sync"
)

// The keys in a model's metadata that say how it sees pictures.
const (
	PreprocessingKey = "preprocessing"
	SizeKey          = "picture_size" // "HxW": the picture that the input holds, even if it is flat
)

// Preprocessing names the way in which a picture becomes a network's input.
type Preprocessing string

// Line is the way of the models that read whole lines: see NormaliseLine.
const Line Preprocessing = "line"

// The ways of the models that classify one digit. All but Plain take ink
// (0 on the ground, as in MNIST); Ink makes that from any picture.
const (
	// Zoning is He and Liu's: binarise, crop, and give the share of ink in each of 7×5 zones.
	Zoning Preprocessing = "zoning"
	// MNIST fits the ink into the middle five sevenths and centres its mass.
	MNIST Preprocessing = "mnist"
	// UCI makes bold strokes that fill the height, as in the UCI 8×8 digits.
	UCI Preprocessing = "uci"
	// Plain stretches the picture as it is.
	Plain Preprocessing = "resize"
)

// The size of the paper's grid of zones.
const (
	ZoneRows    = 7
	ZoneColumns = 5
)

// ForDigits reports whether Apply knows the preprocessing.
func (how Preprocessing) ForDigits() bool {
	return how == Zoning || how == MNIST || how == UCI || how == Plain
}

// Apply fills dst, which has the size of the network's input, from src, which holds one digit.
func (how Preprocessing) Apply(dst, src *Plane) {
	if how == Plain {
		Resize(dst, src)
		return
	}
	work := digitPlanes.Get().(*[2]Plane)
	defer digitPlanes.Put(work)
	binary, canvas := &work[0], &work[1]
	binary.CopyFrom(src)
	binary.Binarise()
	ink := binary.above(0)
	switch {
	case ink.Empty():
		clear(dst.Pix)
	case how == Zoning:
		// Padding to the grid's shape keeps a 1 thin.
		width := max(ink.Dx(), dst.Width, (ink.Dy()*dst.Width+dst.Height/2)/dst.Height)
		canvas.centre(binary, ink, width, max(ink.Dy(), dst.Height))
		zone(dst, canvas)
	case how == MNIST:
		side := max(ink.Dx(), ink.Dy())
		canvas.centre(src, ink.Inset(-1), 3*side, 3*side)
		mass, half := canvas.centreOfMass(), 0.7*float64(side)
		Warp(dst, canvas, Box(mass.X-half, mass.Y-half, mass.X+half, mass.Y+half))
	default:
		canvas.centre(binary, ink, uciWidth(ink.Size()), ink.Dy())
		embolden(binary, canvas)
		Resize(dst, binary)
	}
}

var digitPlanes = sync.Pool{New: func() any { return new([2]Plane) }}

// centre makes p a black plane of this size with a part of src in its middle.
func (p *Plane) centre(src *Plane, part image.Rectangle, width, height int) {
	p.Reset(width, height)
	clear(p.Pix)
	p.Paste(src, (width-part.Dx())/2-part.Min.X, (height-part.Dy())/2-part.Min.Y)
}

func (p *Plane) centreOfMass() Point {
	var moment Point
	var mass float64
	for y := range p.Height {
		for x, value := range p.Row(y) {
			moment = moment.Add(Point{float64(x) + 0.5, float64(y) + 0.5}.Mul(float64(value)))
			mass += float64(value)
		}
	}
	return moment.Mul(1 / mass)
}

// zone gives each pixel of dst the mean of a cell of src.
func zone(dst, src *Plane) {
	for row := range dst.Height {
		top, bottom := band(row, dst.Height, src.Height)
		for column := range dst.Width {
			left, right := band(column, dst.Width, src.Width)
			var sum float32
			for y := top; y < bottom; y++ {
				for _, value := range src.Row(y)[left:right] {
					sum += value
				}
			}
			dst.Row(row)[column] = sum / float32((bottom-top)*(right-left))
		}
	}
}

// band cuts length into bands as the paper does: the first ones take the remainder.
func band(i, bands, length int) (from, to int) {
	size, longer := length/bands, length%bands
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}

// uciWidth is the width of ground around a digit that makes it as wide as the UCI digits are:
// about three fifths of their square, unless it is as thin as a 1.
func uciWidth(ink image.Point) int {
	return int(math.Max(float64(ink.X)/0.62, 0.6*float64(ink.Y)))
}

// embolden makes dst a 32×32 bitmap of src with strokes as heavy as those of the UCI digits.
func embolden(dst, src *Plane) {
	const side, usualInk = 32, 0.27
	dst.Reset(side, side)
	Resize(dst, src)
	dst.cut(0.25)
	for range 3 {
		var ink float32
		for _, value := range dst.Pix {
			ink += value
		}
		if ink > 0.85*usualInk*side*side {
			return
		}
		dst.dilate(1)
	}
}

// Restroke redraws the ink of one digit with a pen like that of MNIST's writers, whether it was bold or a hairline.
func Restroke(ink *Plane) {
	const height, pen = 40, 5.0 // pixels
	work := digitPlanes.Get().(*[2]Plane)
	defer digitPlanes.Put(work)
	small, ridge := &work[0], &work[1]
	small.Reset(max(ink.Width*height/ink.Height, 1), height)
	Resize(small, ink)
	ink.centre(small, image.Rect(0, 0, small.Width, height), small.Width+2*pen, height+2*pen)

	var area, outline float64
	for i, value := range ink.Pix[:len(ink.Pix)-ink.Width] {
		area += float64(value)
		outline += math.Hypot(float64(ink.Pix[i+1]-value), float64(ink.Pix[i+ink.Width]-value))
	}
	// Blurred, a stroke is a ridge with a Gaussian profile. It is cut where it is as wide as the pen.
	stroke := 2 * area / max(outline, 1)
	sigma := min(max(stroke, pen), 2*pen) / 2.5
	level := float32(math.Exp(-pen * pen / 8 / (sigma*sigma + stroke*stroke/12)))
	ink.Blur(sigma)
	ridge.CopyFrom(ink)
	ridge.dilate(int(sigma) + 1)
	floor := 0.3 * slices.Max(ink.Pix)
	for i, top := range ridge.Pix {
		ink.Pix[i] -= level * max(top, floor)
	}
	ink.cut(0)
}
