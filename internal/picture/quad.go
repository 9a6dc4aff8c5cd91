package picture

import (
	"image"
	"math"
)

// Point is a place in a picture, or a step between two.
type Point struct{ X, Y float64 }

// Add returns p+q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p-q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Mul returns p scaled by k.
func (p Point) Mul(k float64) Point { return Point{p.X * k, p.Y * k} }

// Length returns the distance from the origin.
func (p Point) Length() float64 { return math.Sqrt(p.X*p.X + p.Y*p.Y) }

// Dot returns the scalar product.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Unit returns p at a length of 1. A zero step stays zero.
func (p Point) Unit() Point { return p.Mul(1 / max(p.Length(), math.SmallestNonzeroFloat32)) }

// Normal returns p turned a quarter clockwise: for text that reads along p, the way down.
func (p Point) Normal() Point { return Point{-p.Y, p.X} }

func (p Point) towards(q Point, share float64) Point { return p.Add(q.Sub(p).Mul(share)) }

// Quad is four corners, clockwise from the top left of what it holds.
type Quad [4]Point

// Box returns the upright quad with these edges.
func Box(left, top, right, bottom float64) Quad {
	return Quad{{left, top}, {right, top}, {right, bottom}, {left, bottom}}
}

// Rect returns the outline of r.
func Rect(r image.Rectangle) Quad {
	return Box(float64(r.Min.X), float64(r.Min.Y), float64(r.Max.X), float64(r.Max.Y))
}

// Corners returns the quad with these x and y, in whole pixels.
func Corners(corners [4][2]int) (q Quad) {
	for i, corner := range corners {
		q[i] = Point{float64(corner[0]), float64(corner[1])}
	}
	return q
}

// Width returns the mean length of the top and bottom edges.
func (q Quad) Width() float64 { return (q[1].Sub(q[0]).Length() + q[2].Sub(q[3]).Length()) / 2 }

// Height returns the mean length of the left and right edges.
func (q Quad) Height() float64 { return (q[3].Sub(q[0]).Length() + q[2].Sub(q[1]).Length()) / 2 }

// Heading returns the direction from the left edge to the right one.
func (q Quad) Heading() Point { return q.At(1, 0.5).Sub(q.At(0, 0.5)).Unit() }

// At returns the point a share u of the way across and v of the way down.
// Shares outside 0 to 1 lie outside the quad.
func (q Quad) At(u, v float64) Point {
	return q[0].towards(q[1], u).towards(q[3].towards(q[2], u), v)
}

// Part returns the quad between these shares of the width and height.
func (q Quad) Part(left, top, right, bottom float64) Quad {
	return Quad{q.At(left, top), q.At(right, top), q.At(right, bottom), q.At(left, bottom)}
}

// Turned returns the same area, starting so many corners further clockwise.
// Turned(1) reads downwards and Turned(2) upside down.
func (q Quad) Turned(quarters int) Quad {
	return Quad{q[quarters&3], q[(quarters+1)&3], q[(quarters+2)&3], q[(quarters+3)&3]}
}
