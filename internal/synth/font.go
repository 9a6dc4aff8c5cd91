package synth

import (
	_ "embed" // for the list of fonts
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/image/font/sfnt"
)

//go:embed fonts.txt
var fontList string

type fontKind string

const (
	plainFont    fontKind = "plain"
	serifFont    fontKind = "serif"
	displayFont  fontKind = "display"
	scriptFont   fontKind = "script"
	segmentFont  fontKind = "segment"
	fallbackFont fontKind = "fallback" // has the symbols and Chinese characters that others lack
	koreanFont   fontKind = "korean"
	heldOutFont  fontKind = "held-out"
)

// fontShelf holds the families of each kind.
type fontShelf map[fontKind][]weighted[[]*font]

func (s fontShelf) pick(d dice, kind fontKind) *font { return pick(d, pickWeighted(d, s[kind])) }

// loadFonts reads the families of a list in the format of fonts.txt.
func loadFonts(dir, list string) (fontShelf, error) {
	shelf := fontShelf{}
	var missing []string
	for line := range strings.Lines(list) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		var kind fontKind
		var share float32
		var debianPackage, pattern string
		if _, err := fmt.Sscan(line, &kind, &share, &debianPackage, &pattern); err != nil {
			return nil, fmt.Errorf("list of fonts: %q: %w", line, err)
		}
		family, err := loadFamily(filepath.Join(dir, pattern))
		if err != nil {
			return nil, err
		}
		if len(family) == 0 {
			missing = append(missing, "fonts-"+debianPackage)
		}
		shelf[kind] = append(shelf[kind], weighted[[]*font]{share, family})
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("%s lacks fonts; on Debian, run: apt-get install %s", dir, strings.Join(missing, " "))
	}
	return shelf, nil
}

// loadFamily passes over the files that are no fonts with digits.
func loadFamily(pattern string) ([]*font, error) {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	var family []*font
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if f, ok := parseFont(data); ok {
			family = append(family, f)
			if post := f.outlines.PostTable(); post != nil && post.ItalicAngle == 0 {
				family = append(family, f, f) // upright print is the commoner
			}
		}
	}
	return family, nil
}

// font draws its glyphs when they are first asked for. It is safe for concurrent use.
type font struct {
	outlines *sfnt.Font
	size     float32  // the em, in pixels, at which an 8 is glyphHeight high
	glyphs   sync.Map // rune to *glyph
}

func parseFont(data []byte) (*font, bool) {
	outlines, err := sfnt.Parse(data)
	if err != nil {
		return nil, false
	}
	f := &font{outlines: outlines, size: glyphHeight}
	eight, _ := f.outline('8')
	if len(eight) == 0 {
		return nil, false
	}
	f.size *= glyphHeight / outlineBox(eight).height()
	return f, f.glyph('0') != nil
}

// glyph returns nil for a character that the font lacks.
func (f *font) glyph(r rune) *glyph {
	cached, ok := f.glyphs.Load(r)
	if !ok {
		cached, _ = f.glyphs.LoadOrStore(r, newGlyph(f.outline(r)))
	}
	return cached.(*glyph)
}

// outline returns a character's shape and advance in pixels, or nothing if it cannot be had.
func (f *font) outline(r rune) (sfnt.Segments, float32) {
	index, err := f.outlines.GlyphIndex(nil, r)
	if err != nil || index == 0 {
		return nil, 0
	}
	segments, err := f.outlines.LoadGlyph(nil, index, toFixed(f.size), nil)
	if err != nil {
		return nil, 0
	}
	advance, err := f.outlines.GlyphAdvance(nil, index, toFixed(f.size), 0)
	if err != nil {
		return nil, 0
	}
	return segments, fromFixed(advance)
}
