package synth

import (
	"strings"

	"golang.org/x/image/font/basicfont"
)

// dotForms are the usual 5 by 7 characters: a letter of dotRows for each row.
var dotForms = map[rune][]string{
	'0': {"ehhhhhe", "ehjlphe", "ehhhhhe", "4ahhha4", "vhhhhhv", "699999c", "ehhlhhe"},
	'1': {"4c4444e", "4c44444", "4ck444v", "26a2222", "c44444e", "4444444"},
	'2': {"eh1248v", "eh1eggv", "eh168gv", "u11eggv", "v11vggv", "eh12cgv"},
	'3': {"v2421he", "eh161he", "u11e11u", "v1261he", "v11f11v", "eh1e1he"},
	'4': {"26aiv22", "hhhv111", "giiiv22", "248iv22", "aaiiv22", "359hv11"},
	'5': {"vgu11he", "vggu11u", "vggv11v", "vgmp1he", "ugu11ic"},
	'6': {"68guhhe", "ehguhhe", "egguhhe", "vggvhhv", "248uhhe", "78guhhe"},
	'7': {"v124888", "v1248gg", "v124444", "vh12444", "v112444", "v122448"},
	'8': {"ehhehhe", "ehhehhe", "vhhvhhv", "eaaehhe"},
	'9': {"ehhf12c", "ehhf1he", "ehhf11e", "vhhv11v", "ehhf248", "ehhf12s"},
	'.': {"00000cc", "0000004", "00000cc"},
	',': {"0000c48", "0000cc48"},
	'-': {"000v000", "000e000"},
	'/': {"01248g0", "11248gg", "2244488"},
	':': {"0cc0cc0", "0040040", "0400040"},
}

// dotRows are the numerals of base 32: each stands for a row of five dots.
const dotRows = "0123456789abcdefghijklmnopqrstuv"

// dotFace is ink-jet, impact or dot-peen print, or a board of lamps or pixels.
type dotFace struct {
	dice
	font    *font // if not nil, the characters are this font's, sampled on the grid
	form    int   // chooses among dotForms; negative for the 6 by 13 terminal font
	rows    int
	step    point // between dots
	radius  float32
	square  bool
	double  float32 // the offset of a second strike, in steps
	spacing float32 // between characters, in steps
	compact bool    // marks take only their own width
	deadRow int     // of a blocked nozzle or broken pin
	missing float32 // the odds of losing a dot
	jitter  float32
	ghost   float32 // the level of unlit dots
}

func (l *layout) dotFace() *dotFace {
	f := &dotFace{
		dice: l.dice, form: l.IntN(1 << 30), rows: 7, square: l.chance(0.2), double: l.sometimes(0.2, 0.4, 1),
		spacing: l.between(0.8, 2.4), compact: l.chance(0.4), deadRow: -1,
		missing: l.sometimes(0.3, 0, 0.1), jitter: l.sometimes(0.6, 0, 0.14), ghost: l.sometimes(0.07, 0.05, 0.25),
	}
	aspect := l.logBetween(0.65, 1.35)
	switch kind := l.Float32(); {
	case kind < 0.1:
		f.form, f.rows = -1, 9
	case kind < 0.35:
		f.font, f.rows, aspect = l.fonts.pick(l.dice, plainFont), l.count(9, 15), l.between(0.8, 1.1)
	}
	f.step = point{aspect / float32(f.rows), 1 / float32(f.rows)}
	f.radius = max(f.step.y*l.logBetween(0.22, 0.7), 0.026)
	if l.chance(0.08) {
		f.deadRow = l.count(1, f.rows-2)
	}
	return f
}

func (f *dotFace) pitch() float32 {
	if f.font != nil {
		return (f.font.glyph('0').bounds.width()*float32(f.rows) + f.spacing) * f.step.x
	}
	return (5 + f.spacing + f.double) * f.step.x
}

// pattern returns the number of a character's columns, and tells which dots are set.
func (f *dotFace) pattern(r rune) (columns int, set func(x, y int) bool) {
	if f.font != nil {
		g := f.font.glyph(r)
		if g == nil {
			return 0, nil
		}
		cell := glyphHeight / float32(f.rows)
		columns = max(int(g.bounds.width()*float32(f.rows)+0.5), 1)
		across := g.bounds.width() * glyphHeight / float32(columns)
		least := min(g.stem-0.65*f.step.y, 0)
		return columns, func(x, y int) bool {
			return g.depth.At((float32(x)+0.5)*across+glyphMargin, (float32(y)+0.5)*cell-g.bounds.top*glyphHeight+glyphMargin) > least
		}
	}
	if forms, ok := dotForms[r]; ok && f.form >= 0 {
		form := forms[0]
		if choice := f.form >> (r % 16); choice%3 != 0 {
			form = forms[choice/3%len(forms)]
		}
		return 5, func(x, y int) bool { return y < len(form) && strings.IndexByte(dotRows, form[y])>>(4-x)&1 == 1 }
	}
	if r <= ' ' || r > '~' {
		return 0, nil
	}
	return 5, func(x, y int) bool { return terminalDot(r, x, y, f.rows) }
}

// terminalDot reads a character of the 6 by 13 terminal font, squeezed into 5 columns and 7 or 9 rows.
func terminalDot(r rune, x, y, rows int) bool {
	const capitalTop = 2
	if rows == 7 {
		y = [...]int{0, 1, 3, 4, 5, 7, 8, 9, 10}[y]
	}
	face := basicfont.Face7x13
	_, _, _, alpha := face.Mask.At([...]int{0, 1, 3, 4, 5}[x], int(r-' ')*face.Height+capitalTop+y).RGBA()
	return alpha > 0
}

func (f *dotFace) draw(c *canvas, r rune, at spot) float32 {
	columns, set := f.pattern(r)
	if columns == 0 {
		return 0
	}
	taken := float32(columns) + f.spacing + f.double
	if f.compact && columns == 5 && strings.ContainsRune(".,:", r) {
		at.x, taken = at.x-f.step.x*at.size, taken-3
	}
	for x := range columns {
		sag := f.normal(f.jitter)
		for y := range f.rows + 2 {
			level := f.ghost
			if set(x, y) && y != f.deadRow && (!isDigit(r) || !f.chance(f.missing)) {
				level = 1 - abs(f.normal(f.jitter))
			} else if level == 0 || y >= f.rows {
				continue
			}
			across, down := float32(x)+0.5+f.normal(f.jitter), float32(y)+0.5+sag+f.normal(f.jitter/2)
			f.dot(c, point{at.x + across*f.step.x*at.size, at.y + down*f.step.y*at.size}, level)
		}
	}
	return taken * f.step.x * at.size
}

func (f *dotFace) dot(c *canvas, p point, level float32) {
	end := point{p.x + f.double*f.step.x, p.y}
	if f.square {
		c.fill(boxOf(p, end).grown(f.radius*f.step.x/f.step.y, f.radius), level)
		return
	}
	c.stroke(p, p, f.radius, level)
	if f.double > 0 {
		c.stroke(end, end, f.radius, level)
	}
}

func drawDots(l *layout) {
	f := l.dotFace()
	n := l.capacity(f)
	text := l.anyText(l.dice, n, 0.06, 0.12)
	if n > 4 && l.chance(0.3) {
		text = dateOrTime(l.dice, n)
	}
	l.set(f, text, lineStart)
	l.addSurroundings(f, 0.22)
}
