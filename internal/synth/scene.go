package synth

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/numlens/numlens/internal/locate"
	"github.com/numlens/numlens/internal/picture"
)

// SceneSide is the width and height of a scene in pixels.
const SceneSide = 160

// Scenes composes pictures for the detector from a bank of lines, things and backdrops,
// since pasting is far cheaper than drawing. It is safe for concurrent use.
type Scenes struct {
	lines     map[*textKind][]*sticker
	things    []*sticker
	backdrops []*picture.Plane
}

// Scenes fills a bank with about so many lines, and things and backdrops in proportion.
func (s *Synthesiser) Scenes(rng *rand.Rand, lines int) *Scenes {
	d, bank := dice{rng}, &Scenes{lines: map[*textKind][]*sticker{}}
	for _, kind := range textKinds {
		for range int(kind.share*float32(lines)/100) + 1 {
			bank.lines[kind.value] = append(bank.lines[kind.value], s.textSticker(d, kind.value))
		}
	}
	for range lines/10 + 1 {
		bank.things = append(bank.things, s.thingSticker(d))
	}
	for range lines/50 + 1 {
		bank.backdrops = append(bank.backdrops, backdrop(d, SceneSide+64))
	}
	return bank
}

// scene is a picture in the making.
type scene struct {
	*Scenes
	dice
	plane  *picture.Plane
	taken  *picture.Plane // where text is, at a quarter of the size
	truths []locate.Truth
	decoys []pose  // where things are
	busy   float32 // the contrast of what lies behind the text
	angle  float32 // at which most things stand
	weak   float32 // the least contrast of any text
}

// Scene returns a picture of at most SceneSide by SceneSide pixels, and where its text is.
func (bank *Scenes) Scene(rng *rand.Rand) (*picture.Plane, []locate.Truth) {
	s := bank.compose(dice{rng})
	return s.plane, s.truths
}

func (bank *Scenes) compose(d dice) *scene {
	width, height := SceneSide, SceneSide
	blocks := int(d.sometimes(0.97, 2, 18))
	if d.chance(0.1) { // the top of a pyramid, or the edge of a picture
		width, height = min(int(d.logBetween(20, 2*SceneSide)), SceneSide), int(d.logBetween(12, SceneSide))
		blocks = d.IntN(4)
	}
	s := &scene{Scenes: bank, dice: d, angle: sceneAngle(d), weak: 1}
	s.plane, s.taken = picture.NewPlane(width, height), picture.NewPlane(width/4+1, height/4+1)
	s.layBackdrop()
	for range int(d.sometimes(0.8, 1, 9)) {
		s.addThing()
	}
	textHeight := sceneTextHeight(d)
	for i := range blocks {
		if i == 0 || d.chance(0.5) {
			s.addBlock(textHeight * d.between(1, 1.2))
		} else {
			s.addBlock(sceneTextHeight(d))
		}
	}
	if d.chance(0.35) {
		shadeUnevenly(d, s.plane, d.between(0, 0.3))
	}
	if d.chance(0.1) {
		addGlare(d, s.plane, d.between(0.3, 0.85))
	}
	if d.chance(0.1) {
		addScaled(s.plane, patches(d, width, height), s.weak*d.between(0.1, 0.5))
	}
	if d.chance(0.75) {
		photograph(d, s.plane, exposure{harshness: d.Float32(), contrast: min(s.weak, 0.5), digitHeight: clamp(textHeight*1.2, 8, 22)})
	}
	return s
}

// sceneAngle favours upright text, as photographers do, and then text that lies on its side or head.
func sceneAngle(d dice) float32 {
	switch kind := d.Float32(); {
	case kind < 0.42:
		return d.normal(d.logBetween(0.02, 0.35))
	case kind < 0.55:
		return float32(d.count(1, 3))*math.Pi/2 + d.normal(0.08)
	}
	return d.between(-math.Pi, math.Pi)
}

// sceneTextHeight is mostly one that the detector is to report, and otherwise one for another level.
func sceneTextHeight(d dice) float32 {
	switch kind := d.Float32(); {
	case kind < 0.12:
		return d.logBetween(2, 6.5)
	case kind < 0.19:
		return d.logBetween(24, 80)
	}
	return d.logBetween(7, 24)
}

func (s *scene) layBackdrop() {
	s.plane.Fill(s.between(0.1, 0.9))
	for range int(s.sometimes(0.82, 1, 2.4)) {
		source, strength := pick(s.dice, s.backdrops), s.logBetween(0.01, 0.35)
		left, top := s.IntN(source.Width-SceneSide), s.IntN(source.Height-SceneSide)
		s.busy, strength = s.busy+strength, strength*s.sign()
		for y := range s.plane.Height {
			row := s.plane.Row(y)
			for x, v := range source.Row(top + y)[left:][:len(row)] {
				row[x] += strength * v
			}
		}
	}
}

func (s *scene) somewhere() point {
	return point{s.between(0, float32(s.plane.Width)), s.between(0, float32(s.plane.Height))}
}

// inkOn returns a grey that differs from the ground's by about this contrast.
func (s *scene) inkOn(ground, contrast float32) float32 {
	if darker := s.chance(0.62); darker && ground > contrast || ground > 1-contrast && ground > 0.5 {
		contrast = -contrast
	}
	return clamp(ground+contrast, 0, 1)
}

func (s *scene) addThing() {
	at, angle := s.somewhere(), s.angle
	if s.chance(0.4) {
		angle = s.between(-math.Pi, math.Pi)
	}
	grey := s.inkOn(s.plane.At(at.x, at.y), s.logBetween(0.08, 0.8))
	p := newPose(at, angle, s.logBetween(7, 70)*(1+s.sometimes(0.1, 0, 3)), s.logBetween(0.8, 1.25), 0)
	pick(s.dice, s.things).paste(s.plane, p, grey)
	s.decoys = append(s.decoys, p)
}

// free reports whether an area holds no text.
func (s *scene) free(p pose, area box) bool {
	free := true
	s.visitTaken(p, area, func(row []float32, _, _ point) { free = free && !slices.Contains(row, 1) })
	return free
}

func (s *scene) take(p pose, area box) {
	s.visitTaken(p, area, func(row []float32, _, _ point) {
		for x := range row {
			row[x] = 1
		}
	})
}

func (s *scene) visitTaken(p pose, area box, visit func(row []float32, at, step point)) {
	small := p.moved(0, 0, 0.25)
	small.origin = point{p.origin.x / 4, p.origin.y / 4}
	small.cover(s.taken, area, visit)
}
