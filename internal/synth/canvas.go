package synth

import "github.com/numlens/numlens/internal/picture"

// canvas is a plane of ink: 0 is bare ground and 1 is the digits' ink. Frames
// and shadows may take other levels. Its unit of length is the digits' height.
type canvas struct {
	ink     *picture.Plane
	scale   float32 // pixels to the unit
	area    box     // what ink covers
	touched box     // grows to hold whatever is drawn
}

func newCanvas(area box, scale float32) canvas {
	ink := picture.NewPlane(int(area.width()*scale)+2, int(area.height()*scale)+2)
	return canvas{ink, scale, area, nowhere}
}

// pixel converts a point to the plane's coordinates.
func (c *canvas) pixel(p point) point {
	return point{(p.x - c.area.left) * c.scale, (p.y - c.area.top) * c.scale}
}

// touch notes that b is drawn on, and returns the pixels that this may change.
func (c *canvas) touch(b box) (left, top, right, bottom int) {
	c.touched = c.touched.union(b)
	from, to := c.pixel(point{b.left, b.top}), c.pixel(point{b.right, b.bottom})
	width, height := float32(c.ink.Width), float32(c.ink.Height)
	return int(clamp(from.x, 0, width)), int(clamp(from.y, 0, height)), int(clamp(to.x+1, 0, width)), int(clamp(to.y+1, 0, height))
}

// stroke draws a straight line with round ends. It never takes ink away.
func (c *canvas) stroke(a, b point, radius, level float32) {
	left, top, right, bottom := c.touch(boxOf(a, b).grown(radius, radius))
	a, b = c.pixel(a), c.pixel(b)
	dx, dy := b.x-a.x, b.y-a.y
	inverse, reach := 1/(dx*dx+dy*dy+1e-6), radius*c.scale+0.5
	for y := top; y < bottom; y++ {
		row, py := c.ink.Row(y), float32(y)+0.5-a.y
		for x := left; x < right; x++ {
			px := float32(x) + 0.5 - a.x
			along := clamp((px*dx+py*dy)*inverse, 0, 1)
			offX, offY := px-along*dx, py-along*dy
			if squared := offX*offX + offY*offY; squared < reach*reach {
				row[x] = max(row[x], level*min(reach-sqrt(squared), 1))
			}
		}
	}
}

func (c *canvas) polyline(points []point, radius, level float32) {
	for i := 1; i < len(points); i++ {
		c.stroke(points[i-1], points[i], radius, level)
	}
}

// ring draws the ellipse that fits b.
func (c *canvas) ring(b box, radius, level float32) {
	var points [21]point
	for i := range points {
		turns := float32(i) / float32(len(points)-1)
		points[i] = point{mix(b.left, b.right, 0.5+wave(turns)/2), mix(b.top, b.bottom, 0.5+wave(turns+0.25)/2)}
	}
	c.polyline(points[:], radius, level)
}

// fill paints over a box.
func (c *canvas) fill(b box, level float32) {
	left, top, right, bottom := c.touch(b)
	from, to := c.pixel(point{b.left, b.top}), c.pixel(point{b.right, b.bottom})
	for y := top; y < bottom; y++ {
		row, down := c.ink.Row(y), overlap(y, from.y, to.y)
		for x := left; x < right; x++ {
			row[x] = mix(row[x], level, down*overlap(x, from.x, to.x))
		}
	}
}

// overlap is the share of a pixel that lies between from and to.
func overlap(pixel int, from, to float32) float32 {
	return clamp(to-float32(pixel), 0, 1) - clamp(from-float32(pixel), 0, 1)
}

// surround paints a border of this thickness around a box.
func (c *canvas) surround(inner box, thickness, level float32) {
	outer := inner.grown(thickness, thickness)
	c.fill(box{outer.left, outer.top, outer.right, inner.top}, level)
	c.fill(box{outer.left, inner.bottom, outer.right, outer.bottom}, level)
	c.fill(box{outer.left, outer.top, inner.left, outer.bottom}, level)
	c.fill(box{inner.right, outer.top, outer.right, outer.bottom}, level)
}
