package synth

import "math"

type point struct{ x, y float32 }

func (p point) towards(q point, share float32) point {
	return point{mix(p.x, q.x, share), mix(p.y, q.y, share)}
}

type box struct{ left, top, right, bottom float32 }

const far = 1e6

var (
	nowhere    = box{far, far, -far, -far}
	everywhere = box{-far, -far, far, far}
)

func (b box) width() float32  { return b.right - b.left }
func (b box) height() float32 { return b.bottom - b.top }
func (b box) empty() bool     { return b.right < b.left }

func (b box) grown(across, down float32) box {
	return box{b.left - across, b.top - down, b.right + across, b.bottom + down}
}

func (b box) union(o box) box {
	return box{min(b.left, o.left), min(b.top, o.top), max(b.right, o.right), max(b.bottom, o.bottom)}
}

func boxOf(points ...point) box {
	b := nowhere
	for _, p := range points {
		b = b.union(box{p.x, p.y, p.x, p.y})
	}
	return b
}

func mix(a, b, share float32) float32 { return a + (b-a)*share }

func clamp(v, low, high float32) float32 {
	if v < low {
		return low
	}
	if v > high {
		return high
	}
	return v
}

func abs(v float32) float32  { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }
func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// wave is nearly a sine of period 1, and much cheaper.
func wave(turns float32) float32 {
	t := 2*(turns-float32(math.Floor(float64(turns)))) - 1
	return 4 * t * (abs(t) - 1)
}
