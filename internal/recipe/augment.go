package recipe

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
	"github.com/numlens/numlens/internal/picture"
)

// An Augmentation varies each training picture anew whenever it is drawn.
type Augmentation string

const (
	unchanged Augmentation = "none"
	shifted   Augmentation = "shift" // by whole pixels, which keeps textures sharp
	warped    Augmentation = "warp"  // turned, slanted, stretched and bent, as handwriting is
)

// augmented is a set whose pictures vary. The variation fades out towards the
// last step, so that the net ends on pictures like those it will meet.
type augmented struct {
	*dataset.Set
	how     Augmentation
	steps   int
	scratch sync.Pool // of *picture.Plane
}

func augment(set *dataset.Set, how Augmentation, steps int) bp.Samples {
	if how == unchanged {
		return set
	}
	return &augmented{set, how, steps, sync.Pool{New: func() any { return new(picture.Plane) }}}
}

func (a *augmented) Fill(batch *bp.Batch) {
	a.Set.Fill(batch)
	if batch.Rand == nil {
		return
	}
	chance := min(1, 0.2+(1-float64(batch.Step)/float64(a.steps))/0.3)
	scratch := a.scratch.Get().(*picture.Plane)
	defer a.scratch.Put(scratch)
	for i := range batch.Indexes {
		sample := picture.Plane{Width: a.Shape.Width * a.Shape.Channels, Height: a.Shape.Height, Pix: batch.Inputs.Sample(i)}
		switch {
		case batch.Rand.Float64() > chance:
		case a.how == shifted:
			shift(&sample, scratch, a.Shape.Channels, batch.Rand)
		default:
			warp(&sample, scratch, batch.Rand)
		}
	}
}

func shift(p, scratch *picture.Plane, channels int, random *rand.Rand) {
	reach := max(p.Height/16, 1)
	scratch.CopyFrom(p)
	clear(p.Pix)
	p.Paste(scratch, channels*(random.IntN(2*reach+1)-reach), random.IntN(2*reach+1)-reach)
}

// knots is the side of the grid of points that a warp moves. Pixels follow the points around them.
const knots = 4

func warp(p, scratch *picture.Plane, random *rand.Rand) {
	scratch.Reset(p.Width+2, p.Height+2) // a black rim, which At repeats outwards
	clear(scratch.Pix)
	scratch.Paste(p, 1, 1)
	grid := randomGrid(float64(p.Width), float64(p.Height), random)
	knotsPerPixel := (knots - 1) / float32(p.Width)
	for y := range p.Height {
		down := (float32(y) + 0.5) * (knots - 1) / float32(p.Height)
		var line [knots]spot
		for k := range line {
			line[k] = grid[int(down)][k].towards(grid[int(down)+1][k], down-float32(int(down)))
		}
		row := p.Row(y)
		for x := range row {
			across := (float32(x) + 0.5) * knotsPerPixel
			at := line[int(across)].towards(line[int(across)+1], across-float32(int(across)))
			row[x] = scratch.At(at.x+1, at.y+1)
		}
	}
}

type spot struct{ x, y float32 }

func (s spot) towards(other spot, share float32) spot {
	return spot{s.x + share*(other.x-s.x), s.y + share*(other.y-s.y)}
}

// randomGrid says where in the original each knot of the warped picture comes from.
func randomGrid(width, height float64, random *rand.Rand) (grid [knots][knots]spot) {
	// The most of each: in radians, then as shares of the picture's size.
	turn, slant, stretch, move, bend := 0.18, 0.15, 0.12, 0.06, 0.05
	upTo := func(most float64) float64 { return most * (2*random.Float64() - 1) }
	sin, cos := math.Sincos(upTo(turn))
	lean, wide, high, right, down := upTo(slant), 1+upTo(stretch), 1+upTo(stretch), upTo(move), upTo(move)
	for row := range grid {
		for column := range grid[row] {
			y := high * (float64(row)/(knots-1) - 0.5)
			x := wide*(float64(column)/(knots-1)-0.5) + lean*y
			x, y = cos*x-sin*y+right+upTo(bend), sin*x+cos*y+down+upTo(bend)
			grid[row][column] = spot{float32((x + 0.5) * width), float32((y + 0.5) * height)}
		}
	}
	return grid
}
