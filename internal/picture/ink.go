package picture

import (
	"image"
	"slices"
)

// Ink turns a picture of strokes, dark or light and under any light, into the
// amount of ink: 0 on the ground and 1 on the strokes. Strokes may be up to
// about a third as wide as the plane is high.
func Ink(p *Plane) {
	if len(p.Pix) == 0 {
		return
	}
	radius := max(min(p.Height, 3*p.Width)/5, 2)
	var ground Plane
	ground.CopyFrom(p)
	ground.BoxBlur(2*radius, 2*radius)
	dark := strokesAreDark(p, &ground)
	if !dark {
		p.Invert()
	}
	ground.CopyFrom(p)
	ground.Blur(0.8)
	ground.closeStrokes(radius)
	for i, light := range ground.Pix {
		contrast := max(light-p.Pix[i], 0)
		if !dark {
			light = 1 - light
		}
		p.Pix[i] = contrast / (max(light, 0) + 0.15) // a shadow dims the contrast as it dims the ground
	}
	stretchInk(p)
}

// strokesAreDark relies on strokes covering less than the ground does,
// which skews the differences from the local mean their way.
func strokesAreDark(p, mean *Plane) bool {
	var skew float64
	for i, value := range p.Pix {
		d := float64(value - mean.Pix[i])
		skew += d * d * d
	}
	return skew <= 0
}

// stretchInk maps the usual ground to 0 and the usual stroke to 1, or all to 0 if there are no strokes.
func stretchInk(p *Plane) {
	const faintest = 0.04
	_, ground, stroke := otsu(p.Pix)
	if stroke-ground < faintest {
		clear(p.Pix)
		return
	}
	ground += (stroke - ground) / 10
	for i, value := range p.Pix {
		p.Pix[i] = min(max((value-ground)/(stroke-ground), 0), 1)
	}
}

// Binarise sets each pixel to 0 or 1 by Otsu's threshold.
func (p *Plane) Binarise() {
	threshold, _, _ := otsu(p.Pix)
	p.cut(threshold)
}

func (p *Plane) cut(threshold float32) {
	for i, value := range p.Pix {
		p.Pix[i] = 0
		if value > threshold {
			p.Pix[i] = 1
		}
	}
}

// otsu returns the threshold that best splits values in two, and the means below and above it.
func otsu(values []float32) (threshold, low, high float32) {
	const levels = 64
	if len(values) == 0 {
		return 0, 0, 0
	}
	top := max(slices.Max(values), 1e-6)
	var counts [levels]float64
	var total float64
	for _, value := range values {
		level := min(max(int(value/top*levels), 0), levels-1)
		counts[level]++
		total += float64(level) + 0.5
	}
	threshold, unit := top/2, float64(top)/levels
	var below, sum, best float64
	for level, count := range counts {
		below, sum = below+count, sum+count*(float64(level)+0.5)
		above := float64(len(values)) - below
		if below == 0 || above == 0 {
			continue
		}
		a, b := sum/below, (total-sum)/above
		if spread := below * above * (b - a) * (b - a); spread > best {
			best, low, high = spread, float32(a*unit), float32(b*unit)
			threshold = (low + high) / 2
		}
	}
	return threshold, low, high
}

// closeStrokes fills dark features narrower than twice the radius with the light around them.
func (p *Plane) closeStrokes(radius int) {
	p.dilate(radius)
	p.Invert()
	p.dilate(radius)
	p.Invert()
}

// dilate gives each pixel the largest value within radius of it, across and down.
func (p *Plane) dilate(radius int) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	turned := &s.upright
	turned.Reset(p.Height, p.Width)
	s.dilateRows(p, radius)
	transpose(turned, p)
	s.dilateRows(turned, radius)
	transpose(p, turned)
}

// dilateRows doubles the window at each pass, so its cost grows with the radius's logarithm.
func (s *scratch) dilateRows(p *Plane, radius int) {
	s.line = sized(s.line, p.Width+2*radius)
	line := s.line
	for y := range p.Height {
		copy(line[radius:], p.Row(y))
		repeatEdges(line, radius)
		for window := 1; window <= 2*radius; {
			shift := min(window, 2*radius+1-window)
			for x, value := range line[shift:] {
				line[x] = max(line[x], value)
			}
			window += shift
		}
		copy(p.Row(y), line)
	}
}

// above returns the smallest rectangle that holds all pixels above the threshold.
func (p *Plane) above(threshold float32) image.Rectangle {
	r := image.Rectangle{Min: image.Pt(p.Width, p.Height)}
	for y := range p.Height {
		for x, value := range p.Row(y) {
			if value > threshold {
				r.Min.X, r.Max.X = min(r.Min.X, x), max(r.Max.X, x+1)
				r.Min.Y, r.Max.Y = min(r.Min.Y, y), y+1
			}
		}
	}
	if r.Empty() {
		return image.Rectangle{}
	}
	return r
}
