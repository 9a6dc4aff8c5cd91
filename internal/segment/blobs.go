package segment

import (
	"image"

	"github.com/numlens/numlens/internal/picture"
)

// blob is a connected patch of ink.
type blob struct {
	image.Rectangle
	label int32
	area  int
	taken bool // by a number
}

func (b *blob) middle() int { return (b.Min.Y + b.Max.Y) / 2 }

// findBlobs labels the pixels of each blob from 1 up, and the ground 0.
func findBlobs(binary *picture.Plane) (blobs []*blob, labels []int32) {
	labels = make([]int32, len(binary.Pix))
	var stack []image.Point
	for start, value := range binary.Pix {
		if value == 0 || labels[start] != 0 {
			continue
		}
		b := &blob{label: int32(len(blobs) + 1)}
		blobs, labels[start] = append(blobs, b), b.label
		for stack = append(stack, image.Pt(start%binary.Width, start/binary.Width)); len(stack) > 0; b.area++ {
			p := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			b.Rectangle = b.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
			for y := max(p.Y-1, 0); y < min(p.Y+2, binary.Height); y++ {
				for x := max(p.X-1, 0); x < min(p.X+2, binary.Width); x++ {
					if i := y*binary.Width + x; binary.Pix[i] != 0 && labels[i] == 0 {
						labels[i], stack = b.label, append(stack, image.Pt(x, y))
					}
				}
			}
		}
	}
	return blobs, labels
}
