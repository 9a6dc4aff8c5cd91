// Package synth makes the pictures that the embedded models are trained on.
//
// A style lays a line out as ink on a canvas, a crop cuts it out at a slant,
// and wear, ground, light and camera turn it into a photograph. The same random
// numbers give the same picture.
package synth

import (
	"math/rand/v2"
	"os"
	"strings"

	"github.com/numlens/numlens/internal/picture"
)

// Sources says where the material of synthesis is.
type Sources struct {
	// Fonts is the folder that holds the fonts of fonts.txt, as /usr/share/fonts does on Debian.
	Fonts string
	// Words is a file of words, one a line.
	Words string
	// Digits is the folder that holds the collections of handwritten digits, a folder each.
	Digits string
	// HeldOut puts the fonts that are kept out of training in place of those for print.
	HeldOut bool
}

// Synthesiser draws random lines. It is safe for concurrent use.
type Synthesiser struct {
	fonts       fontShelf
	dictionary  [longestWord + 1][]string // by length
	collections []weighted[[]writer]
}

// New loads the sources.
func New(sources Sources) (*Synthesiser, error) {
	fonts, err := loadFonts(sources.Fonts, fontList)
	if err != nil {
		return nil, err
	}
	if sources.HeldOut {
		for _, kind := range []fontKind{plainFont, serifFont, displayFont} {
			fonts[kind] = fonts[heldOutFont]
		}
	}
	words, err := os.ReadFile(sources.Words)
	if err != nil {
		return nil, err
	}
	s := &Synthesiser{fonts: fonts}
	for word := range strings.FieldsSeq(string(words)) {
		if len(word) <= longestWord && !strings.Contains(word, "'") {
			s.dictionary[len(word)] = append(s.dictionary[len(word)], word)
		}
	}
	s.collections, err = loadCollections(sources.Digits)
	return s, err
}

// Drawing is a line as ink, before any crop, wear or ground.
type Drawing struct {
	// Ink is 0 on the ground and 1 on the strokes, with room all round. Frames and
	// scraps of other text may reach its edges, at levels a little beyond that range.
	Ink *picture.Plane
	// Style names the way in which the line was made, such as "print" or "wheels".
	Style string
	// Top and Bottom are where the text begins and ends, in pixels.
	Top, Bottom float32
	// Characters are those to be read, spaces included. Clutter may have none.
	Characters []Character
}

// Character is a character of a Drawing, with the pixel columns that it spans.
type Character struct {
	Rune        rune
	Left, Right float32
}

// Draw returns a line of a random style with about so many characters, its digits height pixels high.
func (s *Synthesiser) Draw(rng *rand.Rand, height float32, characters int) Drawing {
	d := dice{rng}
	return s.draw(d, pickWeighted(d, styles), height, characters)
}

func (s *Synthesiser) draw(d dice, st *style, height float32, characters int) Drawing {
	const usualPitch = 0.8
	for {
		l := s.newLayout(d, usualPitch*float32(characters), height)
		if st.draw(l); !l.extent.empty() {
			return Drawing{l.ink, st.name, l.pixel(point{0, l.extent.top}).y, l.pixel(point{0, l.extent.bottom}).y, l.characters}
		}
	}
}
