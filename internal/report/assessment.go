package report

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"slices"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
	"github.com/numlens/numlens/internal/recipe"
)

const (
	mostMatrixClasses = 40
	mostWorstSamples  = 36
	mostWeightTiles   = 128
)

// assessmentBody shows how a classifier did.
type assessmentBody struct {
	Classes []string
	Matrix  []matrixRow // nil if there are too many classes to show
	Wrong   int
	Worst   []wrongSample
	Weights []image.Image
	Columns bool // each picture of weights is a strip, an input a cell
}

type matrixRow struct {
	Class  string
	Counts []int // by the class given
	Total  int
	Right  float64
}

type wrongSample struct {
	Where, Class, Given string
	Confidence          float64
	Picture             image.Image
}

// SaveAssessment writes the page about a model's answers on labelled data.
func SaveAssessment(path, command string, a *recipe.Assessment) error {
	return page{
		Title:   "Evaluation on " + a.Set.Name,
		Command: command,
		Facts:   []fact{accuracyFact("Accuracy", a), {"Net", a.Net.Spec().String()}},
		Body:    trainingBody{Assessment: describeAssessment(a)},
	}.save(path, "training.html")
}

func accuracyFact(name string, a *recipe.Assessment) fact {
	return fact{name, fmt.Sprintf("%s (%d of %d)", percent(a.Accuracy()), a.Right(), a.Set.Len())}
}

func describeAssessment(a *recipe.Assessment) *assessmentBody {
	body := &assessmentBody{Classes: a.Set.Classes, Wrong: len(a.Wrong), Worst: worstSamples(a)}
	if len(a.Set.Classes) <= mostMatrixClasses {
		body.Matrix = confusionMatrix(a)
	}
	body.Weights, body.Columns = firstWeights(a.Net, a.Set.Shape)
	return body
}

func confusionMatrix(a *recipe.Assessment) []matrixRow {
	rows := make([]matrixRow, len(a.Set.Classes))
	for class, name := range a.Set.Classes {
		rows[class] = matrixRow{Class: name, Counts: make([]int, len(rows))}
	}
	for i, prediction := range a.Predictions {
		rows[a.Set.Class(i)].Counts[prediction.Class]++
		rows[a.Set.Class(i)].Total++
	}
	for class, row := range rows {
		rows[class].Right = float64(row.Counts[class]) / float64(max(row.Total, 1))
	}
	return rows
}

// worstSamples are the wrong answers of which the net was surest.
func worstSamples(a *recipe.Assessment) (worst []wrongSample) {
	wrong := slices.SortedStableFunc(slices.Values(a.Wrong), func(i, j int) int {
		return cmp.Compare(a.Predictions[j].Confidence, a.Predictions[i].Confidence)
	})
	for _, i := range wrong[:min(len(wrong), mostWorstSamples)] {
		given := a.Predictions[i]
		sample := wrongSample{Class: a.Set.Classes[a.Set.Class(i)], Given: a.Set.Classes[given.Class], Confidence: given.Confidence}
		file, row := a.Set.Origin(i)
		if sample.Where = filepath.Base(file); row > 0 {
			sample.Where = fmt.Sprintf("row %d", row)
		}
		if a.Set.IsPicture() {
			sample.Picture = samplePicture(a.Set, i)
		}
		worst = append(worst, sample)
	}
	return worst
}

func samplePicture(set *dataset.Set, i int) image.Image {
	inputs := make([]float32, set.Shape.Size())
	set.Input(inputs, i)
	return paintPixels(set.Shape, func(pixel int) [3]float32 {
		if channels := inputs[pixel*set.Shape.Channels:]; set.Shape.Channels >= 3 {
			return [3]float32(channels)
		}
		shade := inputs[pixel*set.Shape.Channels]
		return [3]float32{shade, shade, shade}
	})
}

// firstWeights draws what each unit of the first layer with weights takes from
// its inputs: red for a weight above zero, blue for one below.
func firstWeights(net *bp.Net, input bp.Shape) (tiles []image.Image, columns bool) {
	for index, layer := range net.Spec().Layers {
		weights, biases := net.Weights(index)
		if len(weights) == 0 {
			continue
		}
		units, shape := len(biases), input
		if layer.Kind == bp.Conv {
			shape.Height, shape.Width = layer.Kernel.Y, layer.Kernel.X
		}
		if shape.Height*shape.Width == 1 || shape.Size()*units != len(weights) {
			shape, columns = bp.Shape{Height: 1, Width: len(weights) / units, Channels: 1}, true
		}
		for unit := range min(units, mostWeightTiles) {
			sums := make([]float32, shape.Height*shape.Width)
			for i := range shape.Size() {
				sums[i/shape.Channels] += weights[i*units+unit]
			}
			full := fullColour(sums)
			tiles = append(tiles, paintPixels(shape, func(pixel int) [3]float32 {
				above, below := min(max(sums[pixel]/full, 0), 1), min(max(-sums[pixel]/full, 0), 1)
				return [3]float32{1 - 0.3*above - 0.9*below, 1 - 0.9*above - 0.6*below, 1 - 0.85*above - 0.3*below}
			}))
		}
		break
	}
	return tiles, columns
}

// fullColour is the size of weight that is drawn strongest. It passes over the largest
// twelfth: Nguyen-Widrow gives nearly blank pixels weights that would pale the rest.
func fullColour(weights []float32) float32 {
	sizes := make([]float32, len(weights))
	for i, weight := range weights {
		sizes[i] = max(weight, -weight, 1e-30)
	}
	slices.Sort(sizes)
	return sizes[len(sizes)-1-len(sizes)/12]
}

// paintPixels makes a picture from each pixel's red, green and blue, from 0 to 1.
func paintPixels(shape bp.Shape, colour func(pixel int) [3]float32) image.Image {
	level := func(value float32) uint8 { return uint8(255 * min(max(value, 0), 1)) }
	picture := image.NewRGBA(image.Rect(0, 0, shape.Width, shape.Height))
	for pixel := range shape.Height * shape.Width {
		rgb := colour(pixel)
		picture.SetRGBA(pixel%shape.Width, pixel/shape.Width, color.RGBA{level(rgb[0]), level(rgb[1]), level(rgb[2]), 255})
	}
	return picture
}
