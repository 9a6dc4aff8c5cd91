// Package segment cuts a line into single characters and groups them into
// numbers, for the models that classify one digit at a time.
package segment

import (
	"cmp"
	"image"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// Page is a line cut into characters.
type Page struct {
	// Numbers go from left to right.
	Numbers [][]Glyph
	ink     picture.Plane
	labels  []int32
}

// Cut finds the numbers in a grey plane, leaving out those less than minHeight pixels high.
func Cut(grey *picture.Plane, minHeight int) *Page {
	page := new(Page)
	page.ink.CopyFrom(grey)
	picture.Ink(&page.ink)
	var binary picture.Plane
	binary.CopyFrom(&page.ink)
	binary.Binarise()
	var blobs []*blob
	blobs, page.labels = findBlobs(&binary)
	blobs = slices.DeleteFunc(blobs, func(b *blob) bool { return b.area < 4 })

	byHeight := slices.SortedStableFunc(slices.Values(blobs), func(a, b *blob) int { return cmp.Compare(b.Dy(), a.Dy()) })
	slices.SortStableFunc(blobs, func(a, b *blob) int { return cmp.Compare(a.middle(), b.middle()) })
	for _, seed := range byHeight {
		if seed.taken || seed.Dy() < minHeight {
			continue
		}
		near := around(blobs, seed)
		if seed.taken = true; isFrame(seed, near) {
			continue
		}
		if glyphs := page.glyphs(gather(seed, near)); slices.ContainsFunc(glyphs, Glyph.IsDigit) {
			page.Numbers = append(page.Numbers, glyphs)
		}
	}
	slices.SortStableFunc(page.Numbers, func(a, b []Glyph) int { return cmp.Compare(a[0].Bounds.Min.X, b[0].Bounds.Min.X) })
	return page
}

// around returns, from left to right, the free blobs that could be on a seed's line. The blobs are sorted by their middles.
func around(blobs []*blob, seed *blob) (near []*blob) {
	first, _ := slices.BinarySearchFunc(blobs, seed.Min.Y-2*seed.Dy(), func(b *blob, y int) int { return cmp.Compare(b.middle(), y) })
	for _, b := range blobs[first:] {
		if b.middle() > seed.Max.Y+2*seed.Dy() {
			break
		}
		if !b.taken {
			near = append(near, b)
		}
	}
	slices.SortStableFunc(near, func(a, b *blob) int { return cmp.Compare(a.Min.X, b.Min.X) })
	return near
}

// isFrame reports whether a blob is a rule, a border around characters or the edge of a sheet.
func isFrame(seed *blob, near []*blob) bool {
	if seed.Dx() > 2*seed.Dy() && seed.area*16 < seed.Dx()*seed.Dy() {
		return true
	}
	dwarfed := 0
	for _, b := range near {
		if b.In(seed.Inset(1)) && seed.Dx() > seed.Dy() && b.Dy()*3 > seed.Dy() || b.In(seed.Inset(b.Dy())) && b.Dy() > 8 {
			return true
		}
		beside := seed.Min.Y < b.middle() && b.middle() < seed.Max.Y && max(b.Min.X-seed.Max.X, seed.Min.X-b.Max.X) < seed.Dy()
		if beside && b.Dy() > max(b.Dx(), 12) && 4*b.Dy() < seed.Dy() {
			dwarfed++
		}
	}
	return dwarfed > 4
}

// gather takes the blobs of a seed's number, following the line both ways until a gap of two heights.
func gather(seed *blob, near []*blob) []*blob {
	members, at := []*blob{seed}, slices.Index(near, seed)
	for _, step := range []int{-1, 1} {
		last := seed // the latest tall member, which the line may drift with
		for i := at + step; i >= 0 && i < len(near); i += step {
			b, slack := near[i], last.Dy()/5
			if b.middle() < last.Min.Y-slack || b.middle() > last.Max.Y+slack {
				continue
			}
			if max(b.Min.X-last.Max.X, last.Min.X-b.Max.X) > 2*seed.Dy() {
				break
			}
			b.taken, members = true, append(members, b)
			if 2*b.Dy() > seed.Dy() {
				last = b
			}
		}
	}
	slices.SortStableFunc(members, func(a, b *blob) int { return cmp.Compare(a.Min.X, b.Min.X) })
	return members
}

// Bounds returns the rectangle around some glyphs.
func Bounds(glyphs []Glyph) (r image.Rectangle) {
	for _, g := range glyphs {
		r = r.Union(g.Bounds)
	}
	return r
}
