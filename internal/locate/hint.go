package locate

import (
	"cmp"
	"image"
	"slices"
)

// hint is a cell that may hold print too fine for its level.
type hint struct {
	cell  image.Point
	logit float32
}

const (
	// A hint is followed if it is clear, or if it is faint and among the best few, which costs little.
	faintHint, clearHint = -2.5, -0.5
	bestHints            = 16
)

// worthScanning returns the parts of the next finer level that some hints point to.
func worthScanning(hints []hint) (parts []image.Rectangle) {
	const side = 2 * cellSize
	slices.SortStableFunc(hints, func(a, b hint) int { return cmp.Compare(b.logit, a.logit) })
	for i, h := range hints {
		if i < bestHints || h.logit > clearHint {
			parts = append(parts, image.Rect(0, 0, side, side).Add(h.cell.Mul(side)).Inset(-inputStep))
		}
	}
	return parts
}
