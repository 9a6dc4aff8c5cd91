package numlens

import (
	"math"
	"slices"
	"strings"

	"github.com/numlens/numlens/internal/locate"
	"github.com/numlens/numlens/internal/picture"
)

// side is a line as read one way up.
type side struct {
	line     locate.Line
	readings []reading
}

// turnable is a line whose way up is still open. The likelier way comes first.
type turnable [2]side

// explained is the number of digits that readings can be expected to have right.
func explained(readings []reading) (digits float64) {
	for _, n := range readings {
		digits += float64(n.digits()) * n.probability()
	}
	return digits
}

// margins surround a line's characters when it is read, in their heights.
type margins struct{ above, below, beside float64 }

var usualMargins = margins{0.2, 0.2, 0.3}

func (m margins) around(q picture.Quad) picture.Quad {
	beside := m.beside * q.Height() / q.Width()
	return q.Part(-beside, -m.above, 1+beside, 1+m.below)
}

// glance reads the line that fills a quad, once.
func (s scene) glance(q picture.Quad) []reading {
	if s.byDigits() {
		return s.readDigits(s.img, q)
	}
	return s.readQuad(s.img, q, glance)
}

func (s scene) glanceAt(line locate.Line) side {
	return side{line, s.glance(usualMargins.around(line.Quad))}
}

// bothWays reads a line the likelier way up, and the other way too unless that leaves no doubt.
func (s scene) bothWays(line locate.Line, stands picture.Point, read func(locate.Line) side) turnable {
	if line.Upright+0.5*leaning(line, stands) < 0 {
		line = line.Turned()
	}
	first, looks := read(line), line.Upright+0.5*leaning(line, stands)
	if looks > 1.1 || line.Upright > 0.85 || s.byDigits() || showWayUp(first.readings) && (looks > 0.5 || s.sure(first.readings)) {
		return turnable{first, {line: line.Turned()}}
	}
	return turnable{first, read(line.Turned())}
}

// leaning is from 1, if a line stands as the picture does, to -1 if it is upside down in it.
// Text across the line has little say, and a picture whose text says little stands upright.
func leaning(line locate.Line, stands picture.Point) float64 {
	const uprightVotes = 2
	stands.X += uprightVotes
	along := line.Quad.Heading().Dot(stands)
	return along / max(math.Abs(along), stands.Length()/2, uprightVotes)
}

// showWayUp reports whether there is a digit that is none upside down, in any face.
func showWayUp(readings []reading) bool {
	return slices.ContainsFunc(readings, func(n reading) bool { return n.probability() > 0.5 && strings.ContainsAny(n.text(), "347") })
}

// advantage is how much better the first way up reads, from -1 to 1.
func (t turnable) advantage() float64 {
	a, b := explained(t[0].readings), explained(t[1].readings)
	return (a - b) / max(a, b, 1)
}

// choose returns the side that is the right way up, and how likely that is.
func (t turnable) choose(stands picture.Point) (side, float64) {
	odds := t.advantage() + 0.25*leaning(t[0].line, stands) + 0.2*t[0].line.Upright
	if odds < 0 && t[1].readings != nil {
		t[0], t[1], odds = t[1], t[0], -odds
	}
	sameText := func(a, b reading) bool { return a.text() == b.text() }
	if odds < 0.1 && len(t[1].readings) > 0 && !slices.EqualFunc(t[0].readings, t[1].readings, sameText) {
		return t[0], 0.5 // it reads as well the other way up, and nothing says which is meant
	}
	return t[0], 1
}

// settle chooses a line's way up, and looks closer if it is unsure.
func (s scene) settle(t turnable, stands picture.Point) []reading {
	chosen, certainty := t.choose(stands)
	readings := s.lookCloser(chosen)
	for i := range readings {
		readings[i].doubt(certainty * plausibility(chosen.line, readings[i]))
	}
	return readings
}
