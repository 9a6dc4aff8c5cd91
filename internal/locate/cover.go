package locate

import "image"

const (
	// A level is scanned in parts, each with a halo that the network sees but does not describe.
	halo = 2 * inputStep
	// mostScanned is the size in pixels of the largest part with its halo. The network needs 90 bytes for each.
	mostScanned = 400 * 400
)

// window returns a part with its halo.
func window(part, bounds image.Rectangle) image.Rectangle { return part.Inset(-halo).Intersect(bounds) }

func pixels(r image.Rectangle) int { return r.Dx() * r.Dy() }

// cover returns parts of a level that do not overlap, hold all the wanted
// places and are cheap to scan. Those start at multiples of inputStep, and so do the parts.
func cover(wanted []image.Rectangle, bounds image.Rectangle) (parts []image.Rectangle, cost int) {
	var whole image.Rectangle
	for _, place := range wanted {
		whole = whole.Union(place)
	}
	if whole = whole.Intersect(bounds); whole.Empty() {
		return nil, 0
	}
	wholeCost := pixels(window(whole, bounds))
	if max(whole.Dx(), whole.Dy()) <= 4*halo {
		return []image.Rectangle{whole}, wholeCost
	}
	for _, half := range halves(whole) {
		var inside []image.Rectangle
		for _, place := range wanted {
			if place.Overlaps(half) {
				inside = append(inside, place.Intersect(half))
			}
		}
		more, theirCost := cover(inside, bounds)
		parts, cost = append(parts, more...), cost+theirCost
	}
	if wholeCost <= min(cost, mostScanned) {
		return []image.Rectangle{whole}, wholeCost
	}
	return parts, cost
}

// halves cuts across the longer side.
func halves(r image.Rectangle) [2]image.Rectangle {
	first, second := r, r
	if r.Dx() > r.Dy() {
		first.Max.X = r.Min.X + roundUp(r.Dx()/2, inputStep)
		second.Min.X = first.Max.X
	} else {
		first.Max.Y = r.Min.Y + roundUp(r.Dy()/2, inputStep)
		second.Min.Y = first.Max.Y
	}
	return [2]image.Rectangle{first, second}
}
