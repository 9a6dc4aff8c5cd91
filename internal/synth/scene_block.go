package synth

import (
	"math"

	"github.com/numlens/numlens/internal/locate"
	"github.com/numlens/numlens/internal/picture"
)

// placed is a sticker in a block, whose unit is the height of its first line.
type placed struct {
	*sticker
	at   point
	size float32
}

func (p placed) bounds() box {
	return box{p.at.x + p.size*p.area.left, p.at.y + p.size*p.area.top, p.at.x + p.size*p.area.right, p.at.y + p.size*p.area.bottom}
}

// addBlock adds lines that stand under each other, on a label or not, unless other text is in the way.
func (s *scene) addBlock(height float32) {
	kind := pickWeighted(s.dice, textKinds)
	if height < 11 && s.chance(0.35) { // fine print is mostly words
		kind = pickWeighted(s.dice, textKinds[:2])
	}
	items, bounds := s.arrange(kind, height)
	angle := s.angle + s.normal(0.02)
	if s.chance(0.12) {
		angle = sceneAngle(s.dice)
	}
	stretch, slant := s.logBetween(0.75, kind.stretch), s.sometimes(0.35, -0.3, 0.3)
	for range 6 {
		at := s.somewhere().towards(point{float32(s.plane.Width) / 2, float32(s.plane.Height) / 2}, s.between(0, 0.3))
		anchor := pick(s.dice, items)
		p := newPose(at, angle, height, stretch, slant).moved(-s.between(anchor.at.x, anchor.bounds().right), -anchor.at.y-0.5, 1)
		if s.free(p, bounds.grown(1, 0.1)) {
			s.drawBlock(items, p, bounds, s.plane.At(at.x, at.y))
			s.take(p, bounds.grown(0.3, 0.1))
			return
		}
	}
}

// arrange stacks lines, mostly of one kind, with something beside a few.
func (s *scene) arrange(kind *textKind, height float32) (items []placed, bounds box) {
	bounds = nowhere
	rows := 1
	if s.chance(0.6) || kind.tabular {
		rows = s.count(2, int(clamp(90/height, 2, 9)))
	}
	leading, ragged, y := s.logBetween(0.25, 1.6)-0.35, s.sometimes(0.6, 0, 3), float32(0)
	if kind.tabular {
		leading, ragged = s.between(0.2, 1.4), 0
	}
	own := s.IntN(rows)
	for row := range rows {
		item := placed{sticker: pick(s.dice, s.lines[kind]), size: 1}
		if row != own && !kind.tabular && (kind.alone || s.chance(0.35)) {
			item = placed{sticker: pick(s.dice, s.lines[pickWeighted(s.dice, textKinds[:4])]), size: 1 + s.sometimes(0.6, -0.45, 0.3)}
		}
		item.at = point{s.between(-ragged, ragged), y - item.size*item.area.top}
		y = item.bounds().bottom + leading
		items, bounds = append(items, item), bounds.union(item.bounds())
		for _, onLeft := range []bool{true, false} {
			if s.chance(0.15) || kind.alone && s.chance(0.3) {
				neighbour := s.beside(item, onLeft)
				items, bounds = append(items, neighbour), bounds.union(neighbour.bounds())
			}
		}
	}
	return items, bounds
}

// beside places an emblem or a few letters at one end of a line.
func (s *scene) beside(line placed, onLeft bool) placed {
	p := placed{sticker: pick(s.dice, s.things), size: line.size * s.between(0.35, 0.7)}
	if s.chance(0.45) {
		p = placed{sticker: pick(s.dice, s.lines[unitKind]), size: line.size * s.between(0.6, 1.2)}
	}
	gap := s.logBetween(0.05, 1)
	p.at = point{line.bounds().right + gap - p.size*p.area.left, line.at.y + line.size/2 - p.size*(p.area.top+p.area.bottom)/2}
	if onLeft {
		p.at.x = line.bounds().left - gap - p.size*p.area.right
	}
	return p
}

func (s *scene) drawBlock(items []placed, p pose, bounds box, ground float32) {
	contrast := s.between(0.15, 0.85)
	if s.chance(0.08) {
		contrast = s.logBetween(0.04, 0.15)
	}
	if s.busy > contrast/2 || s.chance(0.45) {
		label := box{bounds.left - s.logBetween(0.2, 3), bounds.top - s.logBetween(0.05, 2), bounds.right + s.logBetween(0.2, 3), bounds.bottom + s.logBetween(0.05, 2)}
		if !s.free(p, label) {
			label = bounds.grown(1, 0.1)
		}
		if s.chance(0.7) {
			ground = s.between(0.05, 0.95)
		}
		if rim := s.logBetween(0.05, 0.3); s.chance(0.2) {
			p.paint(s.plane, label.grown(rim, rim), s.inkOn(ground, contrast), 1)
			p.paint(s.plane, label, ground, 1)
		} else {
			p.paint(s.plane, label, ground, 1-contrast*s.between(0, 0.3))
		}
	}
	grey, ruled := s.inkOn(ground, contrast), s.chance(0.08)
	s.weak = min(s.weak, abs(grey-ground))
	for _, item := range items {
		own := p.moved(item.at.x, item.at.y, item.size)
		item.paste(s.plane, own, grey)
		if y := item.bounds().bottom; ruled {
			p.paint(s.plane, box{bounds.left - 1, y - 0.06, bounds.right + 1, y + 0.06}, grey, 0.8)
		}
		for _, phrase := range item.phrases {
			from, to := own.at(phrase.left, 0.5), own.at(phrase.right, 0.5)
			if math.Hypot(float64(to.x-from.x), float64(to.y-from.y)) > 0.1 {
				s.truths = append(s.truths, locate.Truth{From: from.inPicture(), To: to.inPicture(), Height: float64(own.height()), Numbers: phrase.numbers})
			}
		}
	}
}

func (p point) inPicture() picture.Point { return picture.Point{X: float64(p.x), Y: float64(p.y)} }
