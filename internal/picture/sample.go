package picture

import (
	"image"
	"math"
)

// Sample fills dst with the part of src under q, averaging where it shrinks.
// Beyond src's edges, the edges repeat. Colours are projected on the axis along
// which their edges differ most, so red on an equally bright green stays legible.
//
// Call Flatten first on a picture that may be transparent or of a rare type:
// Sample ignores alpha, and would convert a rare type at every call.
func Sample(dst *Plane, src image.Image, q Quad) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	if turned, ok := src.(*oriented); ok {
		src, q = turned.stored, turned.storedQuad(q)
	}
	size, origin := src.Bounds().Size(), src.Bounds().Min
	local := q.shrunk(1, 1, origin)
	switch src := src.(type) {
	case *image.Gray:
		byteChannel(src.Pix, size, 1, src.Stride).resample(dst, local, s)
	case *image.YCbCr:
		s.sampleYCbCr(dst, src, q)
	case *image.RGBA:
		s.sampleRGB(dst, src.Pix, size, src.Stride, local)
	case *image.NRGBA:
		s.sampleRGB(dst, src.Pix, size, src.Stride, local)
	default:
		Sample(dst, Flatten(src), q)
	}
}

func byteChannel(pix []uint8, size image.Point, step, stride int) *channel[uint8] {
	return &channel[uint8]{pix, size.X, size.Y, step, stride, 1.0 / 255}
}

// shrunk returns q in the coordinates of a plane that is so many times smaller and starts at origin.
func (q Quad) shrunk(across, down int, origin image.Point) Quad {
	for i, p := range q {
		q[i] = Point{p.X/float64(across) - float64(origin.X), p.Y/float64(down) - float64(origin.Y)}
	}
	return q
}

func (s *scratch) sampleRGB(dst *Plane, pix []uint8, size image.Point, stride int, q Quad) {
	for i := range s.planes {
		s.planes[i].Reset(dst.Width, dst.Height)
		byteChannel(pix[min(i, len(pix)):], size, 4, stride).resample(&s.planes[i], q, s)
	}
	project(dst, &s.planes)
}

// chromaShrink says how many times smaller the colour planes are, across and down.
var chromaShrink = [...]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1},
	image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2},
	image.YCbCrSubsampleRatio440: {1, 2},
	image.YCbCrSubsampleRatio411: {4, 1},
	image.YCbCrSubsampleRatio410: {4, 2},
}

func (s *scratch) sampleYCbCr(dst *Plane, src *image.YCbCr, q Quad) {
	for i := range s.planes {
		s.planes[i].Reset(dst.Width, dst.Height)
	}
	r, k := src.Rect, chromaShrink[src.SubsampleRatio]
	chroma := image.Rect(r.Min.X/k.X, r.Min.Y/k.Y, (r.Max.X+k.X-1)/k.X, (r.Max.Y+k.Y-1)/k.Y)
	byteChannel(src.Y, r.Size(), 1, src.YStride).resample(&s.planes[0], q.shrunk(1, 1, r.Min), s)
	q = q.shrunk(k.X, k.Y, chroma.Min)
	byteChannel(src.Cb, chroma.Size(), 1, src.CStride).resample(&s.planes[1], q, s)
	byteChannel(src.Cr, chroma.Size(), 1, src.CStride).resample(&s.planes[2], q, s)

	red, green, blue := s.planes[0].Pix, s.planes[1].Pix, s.planes[2].Pix
	for i, y := range red {
		cb, cr := green[i]-128.0/255, blue[i]-128.0/255
		red[i], green[i], blue[i] = y+1.402*cr, y-0.344136*cb-0.714136*cr, y+1.772*cb
	}
	project(dst, &s.planes)
}

// project turns red, green and blue into grey along their main axis. Grey pictures keep their values.
func project(dst *Plane, rgb *[3]Plane) {
	axis := mainAxis(rgb)
	red, green, blue := rgb[0].Pix, rgb[1].Pix, rgb[2].Pix
	darkest := min(axis[0], 0) + min(axis[1], 0) + min(axis[2], 0)
	for i := range dst.Pix {
		dst.Pix[i] = axis[0]*red[i] + axis[1]*green[i] + axis[2]*blue[i] - darkest
	}
}

// mainAxis returns the direction in which neighbouring colours differ most,
// scaled so that all colours project into a range of 1. Differences rather than
// colours are used because strokes have many edges and patches of ground few.
func mainAxis(rgb *[3]Plane) [3]float32 {
	red, green, blue := rgb[0].Pix, rgb[1].Pix, rgb[2].Pix
	var rr, gg, bb, rg, rb, gb float32
	const reach = 2 // spans a blurred edge
	for y := 0; y < rgb[0].Height; y += 2 {
		for i := y*rgb[0].Width + reach; i < (y+1)*rgb[0].Width; i++ {
			r, g, b := red[i]-red[i-reach], green[i]-green[i-reach], blue[i]-blue[i-reach]
			rr, gg, bb, rg, rb, gb = rr+r*r, gg+g*g, bb+b*b, rg+r*g, rb+r*b, gb+g*b
		}
	}
	// Power iteration, from a start to which no pair of plain colours is perpendicular.
	r, g, b := float32(0.31), float32(0.53), float32(0.16)
	for range 12 {
		x, y, z := rr*r+rg*g+rb*b, rg*r+gg*g+gb*b, rb*r+gb*g+bb*b
		norm := abs(x) + abs(y) + abs(z)
		if norm < 1e-12 {
			break
		}
		r, g, b = x/norm, y/norm, z/norm
	}
	return [3]float32{r, g, b}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
