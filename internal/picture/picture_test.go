package picture

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func noise(width, height int) *Plane {
	p, random := NewPlane(width, height), rand.New(rand.NewPCG(1, 2))
	for i := range p.Pix {
		p.Pix[i] = random.Float32()
	}
	return p
}

func paint(p *Plane, r image.Rectangle, value float32) {
	patch := NewPlane(r.Dx(), r.Dy())
	patch.Fill(value)
	p.Paste(patch, r.Min.X, r.Min.Y)
}

func wantClose(t *testing.T, name string, got, want []float32, within float32) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return abs(a-b) <= within }) {
		t.Errorf("%s: got %.2f, want %.2f", name, got, want)
	}
}

func TestResizeAveragesAndInterpolates(t *testing.T) {
	small, large := NewPlane(2, 1), NewPlane(4, 1)
	Resize(small, &Plane{3, 2, []float32{0, 0.3, 0.6, 0.2, 0.5, 0.8}})
	wantClose(t, "smaller", small.Pix, []float32{0.2, 0.6}, 1e-6)
	Resize(large, small)
	wantClose(t, "larger", large.Pix, []float32{0.2, 0.3, 0.5, 0.6}, 1e-6)
}

func TestUprightAndSlantedWarpsAgree(t *testing.T) {
	src := noise(21, 17)
	for turn := range 4 {
		q := Box(-2, 3.5, 12, 19).Turned(turn) // partly outside
		upright, slanted := NewPlane(20, 20), NewPlane(20, 20)
		Warp(upright, src, q)
		q[0] = q[0].Add(Point{1e-6, 1e-6})
		Warp(slanted, src, q)
		wantClose(t, "turned", upright.Pix, slanted.Pix, 1e-4)
	}
}

func TestSampleKeepsColoursOfEqualBrightnessApart(t *testing.T) {
	img := image.NewYCbCr(image.Rect(0, 0, 48, 16), image.YCbCrSubsampleRatio420)
	for y := range 16 {
		for x := range 48 {
			c := color.YCbCr{Y: 110, Cb: 100, Cr: uint8(70 + 130*(x/8%2))}
			img.Y[img.YOffset(x, y)], img.Cb[img.COffset(x, y)], img.Cr[img.COffset(x, y)] = c.Y, c.Cb, c.Cr
		}
	}
	part := img.SubImage(image.Rect(8, 4, 40, 12))
	p := planeOf(part)
	if abs(p.At(4, 4)-p.At(12, 4)) < 0.3 || slices.Min(p.Pix) < 0 || slices.Max(p.Pix) > 1 {
		t.Errorf("got %.2f", p.Row(4))
	}
	if like := likeness(p, planeOf(struct{ image.Image }{part})); like < 0.97 {
		t.Errorf("the planes and At disagree: likeness %.2f", like)
	}
}

func TestSampleAllocatesNothing(t *testing.T) {
	img, p := image.NewRGBA(image.Rect(0, 0, 200, 50)), NewPlane(128, 32)
	fewest := math.Inf(1)
	for range 30 { // the race detector empties pools at random
		fewest = min(fewest, testing.AllocsPerRun(1, func() { Sample(p, img, Rect(img.Rect)) }))
	}
	if fewest > 0 {
		t.Errorf("%g allocations", fewest)
	}
}

func TestBlursMatchTheirDefinitions(t *testing.T) {
	src := noise(9, 6)
	for name, c := range map[string]struct {
		blur   func(*Plane)
		weight func(dx, dy float64) float64
	}{
		"Gaussian": {func(p *Plane) { p.Blur(1.5) }, func(dx, dy float64) float64 { return math.Exp(-(dx*dx + dy*dy) / 4.5) }},
		"box":      {func(p *Plane) { p.BoxBlur(4, 4) }, func(float64, float64) float64 { return 1 }},
	} {
		var got Plane
		got.CopyFrom(src)
		c.blur(&got)
		want := make([]float32, len(src.Pix))
		for i := range want {
			var sum, total float64
			for k := range 81 {
				dx, dy := k%9-4, k/9-4
				weight := c.weight(float64(dx), float64(dy))
				sum, total = sum+weight*float64(src.At(float32(i%9+dx)+0.5, float32(i/9+dy)+0.5)), total+weight
			}
			want[i] = float32(sum / total)
		}
		wantClose(t, name, got.Pix, want, 1e-5)
	}
}

func TestInkUnderUnevenLightAndEitherPolarity(t *testing.T) {
	want := NewPlane(120, 40)
	for x := 10; x < 115; x += 20 {
		paint(want, image.Rect(x, 8, x+5, 32), 1)
	}
	for _, light := range []bool{false, true} {
		p := NewPlane(120, 40)
		for i, ink := range want.Pix {
			if light {
				ink = 1 - ink
			}
			p.Pix[i] = (1 - 0.6*ink) * (0.25 + 0.006*float32(i%120)) // white on the left is darker than black on the right
		}
		Ink(p)
		p.Binarise()
		if !slices.Equal(p.Pix, want.Pix) {
			t.Errorf("light ink %v: got %v", light, p.Row(20))
		}
	}
}

func TestBandsAreThePapers(t *testing.T) {
	var heights []int
	for i := range ZoneRows {
		top, bottom := band(i, ZoneRows, 34)
		heights = append(heights, bottom-top)
	}
	if !slices.Equal(heights, []int{5, 5, 5, 5, 5, 5, 4}) {
		t.Errorf("got %v", heights)
	}
}

func TestZoningKeepsAOneThin(t *testing.T) {
	one, zones := NewPlane(40, 40), NewPlane(ZoneColumns, ZoneRows)
	paint(one, image.Rect(3, 5, 7, 33), 0.8)
	Zoning.Apply(zones, one)
	wantClose(t, "zones", zones.Pix, slices.Repeat([]float32{0, 0, 1, 0, 0}, ZoneRows), 0)
}

func TestDigitsComeOutAlikeAtAnyPlaceAndSize(t *testing.T) {
	seven := func(side, left, top, unit int) *Plane {
		p := NewPlane(side, side)
		paint(p, image.Rect(0, 0, 20*unit, 4*unit).Add(image.Pt(left, top)), 1)
		paint(p, image.Rect(16*unit, 0, 20*unit, 28*unit).Add(image.Pt(left, top)), 1)
		return p
	}
	for how, size := range map[Preprocessing]image.Point{Zoning: {ZoneColumns, ZoneRows}, MNIST: {28, 28}, UCI: {8, 8}} {
		a, b := NewPlane(size.X, size.Y), NewPlane(size.X, size.Y)
		how.Apply(a, seven(30, 0, 0, 1))
		how.Apply(b, seven(200, 70, 40, 3))
		if like := likeness(a, b); like < 0.97 {
			t.Errorf("%s: likeness %.2f", how, like)
		}
		if how.Apply(a, NewPlane(5, 5)); slices.Max(a.Pix) != 0 {
			t.Errorf("%s: a blank gave ink", how)
		}
	}
}
