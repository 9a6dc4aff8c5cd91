package synth

import "github.com/numlens/numlens/internal/picture"

// crop is how a camera and a careless hand cut out a line. Lengths are in digit heights.
type crop struct {
	width   int // in pixels
	margins box
	rise    [2]float32 // of the top and the bottom edge along the line: tilt, and between them perspective
	bow     float32
	shear   float32
	stretch float32
}

func planCrop(d dice, st *style, width int) crop {
	c := crop{width: width, stretch: d.logBetween(0.85, 1.15)}
	if d.chance(0.3 * st.stretch) {
		c.stretch = d.between(0.65, st.stretch)
	}
	low, high := float32(0.04), float32(0.32)
	if kind := d.Float32(); kind < 0.25 {
		low, high = -0.02, 0.1
	} else if kind > 0.85 {
		low, high = 0.15, 0.7
	}
	side := func() float32 {
		return d.between(low-0.02, 1.3*high) + d.sometimes(0.15, 0, min(1.3, float32(width)/90))
	}
	c.margins = box{st.margin * side(), st.margin * d.between(low, high), st.margin * side(), st.margin * d.between(low, high)}
	if d.chance(st.clipped) {
		edges := []*float32{&c.margins.left, &c.margins.top, &c.margins.right, &c.margins.bottom}
		*pick(d, edges), *pick(d, edges) = -d.between(0, 0.08), -d.between(0.03, 0.2)-d.sometimes(0.25, 0, 0.12)
	}
	if width >= 56 && d.chance(st.wrapped) {
		near, away := &c.margins.top, &c.margins.bottom
		if d.chance(0.5) {
			near, away = away, near
		}
		*near, *away = d.between(-0.03, 0.25), -d.between(0.15, 0.42)
	}
	if d.chance(0.6) {
		length := float32(width) / picture.LineHeight
		tilt := d.normal(0.035) + d.sometimes(0.12, -0.3, 0.3)
		rise, taper := clamp(tilt*length, -0.6, 0.6), d.sometimes(0.3, -0.15, 0.15)
		c.rise = [2]float32{rise + taper, rise - taper}
		c.shear = rise/length + d.sometimes(0.4, -0.22, 0.22)
		c.bow = d.sometimes(0.2, -0.36, 0.36) * min(length/3, 1)
	}
	return c
}

// slack is the height that the crop has beyond the text's.
func (c crop) slack() float32 {
	return c.margins.top + c.margins.bottom + abs(c.rise[0]+c.rise[1])/2 + abs(c.bow)
}

// digitHeight is in pixels.
func (c crop) digitHeight() float32 { return picture.LineHeight / (1 + c.slack()) }

// room is the length of text that fills the crop.
func (c crop) room() float32 {
	return max(float32(c.width)/c.digitHeight()/c.stretch-c.margins.left-c.margins.right, 0.3)
}

// fit returns the part of a layout to show, before tilt. It fails if the text would be squeezed or stretched too far.
func (c crop) fit(d dice, l *layout) (box, bool) {
	const leastPitch = 6 // pixels: CTC needs two columns for a repeated digit, or nearly
	e, lean := l.extent, 0.4*abs(c.shear)
	view := box{e.left - c.margins.left - lean, max(e.top-c.margins.top, l.limit.top), e.right + c.margins.right + lean, min(e.bottom+c.margins.bottom, l.limit.bottom)}
	natural := float32(c.width) / picture.LineHeight * (view.height() + abs(c.rise[0]+c.rise[1])/2 + abs(c.bow))
	if spare := natural/(1.1*c.stretch) - view.width(); spare > 0 {
		share := d.between(0.2, 0.8)
		view.left, view.right = view.left-spare*share, view.right+spare*(1-share)
	}
	view.left, view.right = max(view.left, l.limit.left), min(view.right, l.limit.right)
	stretch := natural / view.width()
	pitch := float32(c.width) * e.width() / view.width() / float32(len(l.characters)+1)
	return view, stretch > 0.6 && stretch < 1.3*c.stretch && (pitch > leastPitch || len(l.characters) < 3) && c.width/4 > 2*len(l.characters)-len(l.characters)/3
}

// take warps the view of a layout into a line.
func (c crop) take(d dice, l *layout, view box) *picture.Plane {
	rise := c.rise
	if l.limit.top > -far || l.limit.bottom < far {
		rise = [2]float32{clamp(rise[0], -0.2, 0.2), clamp(rise[1], -0.2, 0.2)}
	}
	line := picture.NewPlane(c.width, picture.LineHeight)
	crowding, bulge := d.sometimes(0.3, -0.25, 0.25), d.sometimes(0.15, 0, 0.05)
	ripple, ripples, phase := d.sometimes(0.15, 0, 0.04), view.width()*d.between(0.2, 0.7), d.Float32()
	for x := range c.width {
		t := (float32(x) + 0.5) / float32(c.width)
		along := mix(view.left, view.right, t+crowding*t*(1-t)+bulge*wave(t))
		sag := c.bow*(4*t*(1-t)-0.5) + ripple*wave(phase+ripples*t)
		top := view.top + sag + rise[0]*(t-0.5) - abs(rise[0])/2 - abs(c.bow)/2
		bottom := view.bottom + sag + rise[1]*(t-0.5) + abs(rise[1])/2 + abs(c.bow)/2
		from, to := l.pixel(point{along - c.shear*(top-0.5), top}), l.pixel(point{along - c.shear*(bottom-0.5), bottom})
		for y := range picture.LineHeight {
			p := from.towards(to, (float32(y)+0.5)/picture.LineHeight)
			line.Pix[y*c.width+x] = l.ink.At(p.x, p.y)
		}
	}
	return line
}
