package synth

import (
	"math/bits"
	"slices"

	"github.com/numlens/numlens/internal/picture"
)

// shape is a character as the paths of a pen.
type shape [][]point

func (s shape) bounds() box {
	b := nowhere
	for _, path := range s {
		b = b.union(boxOf(path...))
	}
	return b
}

// moved returns a copy with each point moved.
func (s shape) moved(move func(point) point) shape {
	moved := make(shape, len(s))
	for i, path := range s {
		moved[i] = make([]point, len(path))
		for j, p := range path {
			moved[i][j] = move(p)
		}
	}
	return moved
}

// trace returns the centre lines of all that is above a threshold, in pixels.
// Redrawn with any pen, one written digit stands for many.
func trace(p *picture.Plane, threshold float32) shape {
	stride := p.Width + 2
	m := mask{set: make([]bool, stride*(p.Height+2)), stride: stride}
	m.around = [8]int{-stride, 1 - stride, 1, stride + 1, stride, stride - 1, -1, -stride - 1}
	for i, v := range p.Pix {
		if v > threshold {
			at := (i/p.Width+1)*stride + i%p.Width + 1
			m.set[at], m.pixels = true, append(m.pixels, at)
		}
	}
	m.thin()
	return m.paths()
}

// mask is a set of pixels with a clear border.
type mask struct {
	set    []bool
	pixels []int // the indexes of those set
	stride int
	around [8]int // offsets to the neighbours, clockwise from the top
}

// neighbours has a bit for each neighbour that is set.
func (m *mask) neighbours(at int) (set uint8) {
	for i, offset := range m.around {
		if m.set[at+offset] {
			set |= 1 << i
		}
	}
	return set
}

// thin peels a layer from each side in turn, keeping ends and connections, until strokes are a pixel wide.
func (m *mask) thin() {
	var exposed []int
	for before := -1; before != len(m.pixels); {
		before = len(m.pixels)
		for _, side := range [...]int{0, 4, 2, 6} {
			exposed = exposed[:0]
			for _, at := range m.pixels {
				if m.set[at] && !m.set[at+m.around[side]] {
					exposed = append(exposed, at)
				}
			}
			for _, at := range exposed {
				m.set[at] = !spare(m.neighbours(at))
			}
		}
		m.pixels = slices.DeleteFunc(m.pixels, func(at int) bool { return !m.set[at] })
	}
}

// spare reports whether a pixel with these neighbours is no end and joins nothing (Yokoi's number is 1).
func spare(set uint8) bool {
	const sides = 0b01010101
	joins := ^set & (bits.RotateLeft8(set, -1) | bits.RotateLeft8(set, -2)) & sides
	return bits.OnesCount8(joins) == 1 && bits.OnesCount8(set) > 1
}

// paths walks every link between neighbours once, starting from the ends of strokes.
func (m *mask) paths() shape {
	const shortestStroke = 4 // pixels; shorter ones are spurs that thinning left
	links := make([]uint8, len(m.set))
	var ends []int
	for _, at := range m.pixels {
		if links[at] = m.neighbours(at); bits.OnesCount8(links[at]) == 1 {
			ends = append(ends, at)
		}
	}
	var paths shape
	for _, at := range append(ends, m.pixels...) {
		path := []point{m.centre(at)}
		for links[at] != 0 {
			way := bits.TrailingZeros8(links[at])
			links[at] &^= 1 << way
			at += m.around[way]
			links[at] &^= 1 << ((way + 4) % 8)
			path = append(path, m.centre(at))
		}
		if len(path) >= shortestStroke {
			paths = append(paths, smoothed(path))
		}
	}
	return paths
}

func (m *mask) centre(at int) point {
	return point{float32(at%m.stride) - 0.5, float32(at/m.stride) - 0.5}
}

// smoothed averages the points in threes, which takes out the pixels' steps.
func smoothed(path []point) []point {
	smooth := []point{path[0]}
	for i := 2; i < len(path)-2; i += 3 {
		smooth = append(smooth, path[i].towards(path[i-1].towards(path[i+1], 0.5), 2.0/3))
	}
	return append(smooth, path[len(path)-1])
}
