package locate

import (
	"image"
	"math"

	"github.com/numlens/numlens/internal/picture"
)

// leastText is the logit from which a cell is taken to show text.
const leastText = -1

// mark is one cell's account of the text near it, in the picture's coordinates.
type mark struct {
	cell   image.Point
	at     picture.Point // on the centre line
	height float64
	axis   picture.Point // at twice the line's angle
	text   float64       // a probability
}

// markOf decodes the outputs of a cell of a level.
func markOf(output []float32, cell image.Point, l *level) mark {
	pair := func(i int) picture.Point { return picture.Point{X: float64(output[i]), Y: float64(output[i+1])} }
	return mark{
		cell:   cell,
		at:     l.inPicture(cellCentre(cell.X, cell.Y).Add(pair(offsetXOutput).Mul(cellSize))),
		height: usualHeight * math.Exp(float64(output[heightOutput])) * l.scale,
		axis:   pair(axisXOutput),
		text:   sigmoid(output[textOutput]),
	}
}

// continues says whether two marks of neighbouring cells lie on one line.
func (m *mark) continues(other *mark) bool {
	height := min(m.height, other.height)
	across := halved(m.axis.Add(other.axis)).Normal()
	return max(m.height, other.height) < 1.35*height &&
		m.axis.Dot(other.axis) > 0.6*m.axis.Length()*other.axis.Length() &&
		math.Abs(m.at.Sub(other.at).Dot(across)) < 0.25*height
}

// link groups one level's marks into runs of neighbours that continue each other.
func link(marks []mark) []*run {
	unlinked := make(map[image.Point]*mark, len(marks))
	for i := range marks {
		unlinked[marks[i].cell] = &marks[i]
	}
	var runs []*run
	for i := range marks {
		if unlinked[marks[i].cell] == nil {
			continue
		}
		delete(unlinked, marks[i].cell)
		group := []*mark{&marks[i]}
		for next := 0; next < len(group); next++ {
			for around := range 9 {
				cell := group[next].cell.Add(image.Pt(around%3-1, around/3-1))
				if other := unlinked[cell]; other != nil && group[next].continues(other) {
					delete(unlinked, cell)
					group = append(group, other)
				}
			}
		}
		runs = append(runs, fit(group))
	}
	return runs
}

func cellCentre(column, row int) picture.Point {
	return picture.Point{X: (float64(column) + 0.5) * cellSize, Y: (float64(row) + 0.5) * cellSize}
}

// doubled returns the vector of twice the angle and the squared length.
func doubled(p picture.Point) picture.Point {
	return picture.Point{X: p.X*p.X - p.Y*p.Y, Y: 2 * p.X * p.Y}
}

// halved returns the unit vector of half the angle that points to the right.
func halved(p picture.Point) picture.Point {
	sin, cos := math.Sincos(math.Atan2(p.Y, p.X) / 2)
	return picture.Point{X: cos, Y: sin}
}
