package locate

import (
	"cmp"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// Overlaps visits each pair of items whose areas' upright bounds overlap, without trying all pairs.
func Overlaps[T any](items []T, area func(T) picture.Quad, visit func(a, b T)) {
	type bounded struct {
		item                     T
		left, top, right, bottom float64
	}
	all := make([]bounded, len(items))
	for i, item := range items {
		q := area(item)
		all[i] = bounded{item,
			min(q[0].X, q[1].X, q[2].X, q[3].X), min(q[0].Y, q[1].Y, q[2].Y, q[3].Y),
			max(q[0].X, q[1].X, q[2].X, q[3].X), max(q[0].Y, q[1].Y, q[2].Y, q[3].Y)}
	}
	slices.SortStableFunc(all, func(a, b bounded) int { return cmp.Compare(a.top, b.top) })
	for i, a := range all {
		for _, b := range all[i+1:] {
			if b.top > a.bottom {
				break
			}
			if b.left <= a.right && a.left <= b.right {
				visit(a.item, b.item)
			}
		}
	}
}
