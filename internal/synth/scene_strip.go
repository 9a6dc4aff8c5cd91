package synth

import (
	"math"
	"math/rand/v2"

	"github.com/numlens/numlens/internal/locate"
	"github.com/numlens/numlens/internal/picture"
)

// Strips returns a scene, and places in it for strips of a width, as a detector might propose
// them: mostly on text but not exactly, and otherwise across it, of a wrong size, on a thing or on nothing.
func (bank *Scenes) Strips(rng *rand.Rand, width int) (scene *picture.Plane, truths []locate.Truth, strips []picture.Quad) {
	const most, mostDecoys = 6, 2
	d := dice{rng}
	s := bank.compose(d)
	scene, truths = s.plane, s.truths
	add := func(centre picture.Point, angle, height float64) {
		if min(centre.X, centre.Y) > 0 && centre.X < float64(scene.Width) && centre.Y < float64(scene.Height) {
			sin, cos := math.Sincos(angle + math.Pi*float64(d.IntN(2)))
			strips = append(strips, locate.Strip(centre, picture.Point{X: cos, Y: sin}, height, width))
		}
	}
	for _, i := range d.Perm(len(truths)) {
		t := truths[i]
		if t.Height < 6 || len(t.Numbers) == 0 && d.chance(0.3) || len(strips) == most {
			continue
		}
		step, miss := t.To.Sub(t.From), d.logBetween(0.4, 2)
		angle := math.Atan2(step.Y, step.X) + float64(d.normal(miss*float32(0.02+0.1*t.Height/max(step.Length(), t.Height))))
		centre := t.From.Add(step.Mul(d.Float64())).Add(step.Unit().Normal().Mul(t.Height * float64(d.normal(0.1*miss))))
		height := t.Height * math.Exp(float64(d.normal(0.13*miss)))
		switch kind := d.Float32(); {
		case kind < 0.08:
			angle += math.Pi/2 + float64(d.normal(0.25))
			height *= float64(d.logBetween(0.7, 2.5))
		case kind < 0.11:
			height *= float64(d.logBetween(2, 5))
		case kind < 0.13 && t.Height > 14:
			height *= float64(d.logBetween(0.25, 0.5))
		}
		add(centre, angle, height)
	}
	for _, thing := range s.decoys[max(len(s.decoys)-mostDecoys, 0):] {
		angle := math.Atan2(float64(thing.across.y), float64(thing.across.x)) + math.Pi/2*float64(d.IntN(2))
		add(thing.origin.inPicture(), angle+float64(d.sometimes(0.4, -0.8, 0.8)), max(float64(thing.height()*d.logBetween(0.35, 1.8)), 7))
	}
	// Of a few places, the one with the steepest edge is the likeliest to be mistaken for text.
	var edge point
	var steepest float32
	for range 12 {
		at := point{d.between(0, float32(scene.Width)), d.between(0, float32(scene.Height))}
		if slope := abs(scene.At(at.x+1, at.y+1) - scene.At(at.x-1, at.y-1)); slope > steepest {
			edge, steepest = at, slope
		}
	}
	add(edge.inPicture(), float64(sceneAngle(d)), float64(d.logBetween(8, 40)))
	return scene, truths, strips
}
