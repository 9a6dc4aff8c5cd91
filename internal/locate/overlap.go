package locate

import (
	"cmp"
	"math"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// Distinct keeps, of the items that lie on each other, the one that is worth most. It returns the worthiest first.
func Distinct[T any](items []T, area func(T) picture.Quad, worth func(T) float64) (kept []T) {
	ranks, worths := make([]int, len(items)), make([]float64, len(items))
	for i, item := range items {
		ranks[i], worths[i] = i, worth(item)
	}
	slices.SortStableFunc(ranks, func(i, j int) int { return cmp.Compare(worths[j], worths[i]) })
	rivals := make([][]int, len(items))
	overlaps(ranks, func(i int) picture.Quad { return area(items[i]) }, func(i, j int) {
		if a, b := area(items[i]), area(items[j]); LiesOn(a, b) || LiesOn(b, a) {
			rivals[i], rivals[j] = append(rivals[i], j), append(rivals[j], i)
		}
	})
	stays := make([]bool, len(items))
	for _, i := range ranks {
		if stays[i] = !slices.ContainsFunc(rivals[i], func(j int) bool { return stays[j] }); stays[i] {
			kept = append(kept, items[i])
		}
	}
	return kept
}

// LiesOn reports whether much of a's centre line runs through b, margins aside.
func LiesOn(a, b picture.Quad) bool {
	const points, enough = 8, 3
	centre, heading := b.At(0.5, 0.5), b.Heading()
	inside := 0
	for i := range points {
		p := a.At((float64(i)+0.5)/points, 0.5).Sub(centre)
		if math.Abs(p.Dot(heading)) < b.Width()/2 && math.Abs(p.Dot(heading.Normal())) < 0.4*b.Height() {
			inside++
		}
	}
	return inside >= enough
}

// overlaps visits each pair of items whose areas' upright bounds overlap, without trying all pairs.
func overlaps[T any](items []T, area func(T) picture.Quad, visit func(a, b T)) {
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
