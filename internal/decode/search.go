package decode

import (
	"cmp"
	"slices"
)

const (
	beamWidth = 16
	// negligible is the share of the best text's probability below which a text is dropped.
	negligible = 2e-4
)

// Columns holds the probabilities of the Classes in each column of a line, column by column.
type Columns []float32

// Len returns the number of columns.
func (c Columns) Len() int { return len(c) / Classes }

func (c Columns) at(column int) []float32 { return c[column*Classes:][:Classes] }

// prefix is a node in the tree of texts. Spaces are left out of the tree and a run of letters
// is one letter, so that doubts about either cost a number none of its probability.
type prefix struct {
	parent, firstChild, nextSibling int32 // 0, the root, also stands for none
	class                           int
	column                          int     // where the last character shows most
	peak                            float64 // how much it shows there
	slot, slotColumn                int     // its place in the beam being built for slotColumn
}

// hypothesis is the probability of all alignments of a prefix so far,
// split by whether the last column was a blank or the last character.
type hypothesis struct {
	prefix           int32
	blank, character float64
}

func (h hypothesis) probability() float64 { return h.blank + h.character }

// search is a CTC prefix beam search that keeps its memory between lines.
type search struct {
	tree       []prefix
	beam, next []hypothesis
}

// run returns the likely texts of the columns from start up to end, the likeliest first.
func (s *search) run(columns Columns, start, end int) []hypothesis {
	s.tree = append(s.tree[:0], prefix{slotColumn: -1})
	s.beam = append(s.beam[:0], hypothesis{blank: 1})
	for column := start; column < end && len(s.beam) > 0; column++ {
		s.next = s.next[:0]
		floor := negligible * s.beam[0].probability()
		for _, h := range s.beam {
			s.extend(h, columns.at(column), column, floor)
		}
		s.next = slices.DeleteFunc(s.next, func(h hypothesis) bool { return h.probability() < floor/8 })
		slices.SortFunc(s.next, func(a, b hypothesis) int { return cmp.Compare(b.probability(), a.probability()) })
		s.beam, s.next = s.next[:min(len(s.next), beamWidth)], s.beam
	}
	return s.beam
}

func (s *search) extend(h hypothesis, classes []float32, column int, floor float64) {
	last, total := s.tree[h.prefix].class, h.probability()
	same := s.hypothesis(h.prefix, column)
	same.blank += total * float64(classes[Blank]+classes[Space])
	switch last {
	case Blank:
	case Letter:
		same.character += total * float64(classes[Letter])
	default:
		same.character += h.character * float64(classes[last])
	}
	for class := Zero; class < Classes; class++ {
		p := total * float64(classes[class])
		if class == last {
			p = h.blank * float64(classes[class])
		}
		if p < floor/8 || class == Space || class == Letter && last == Letter {
			continue
		}
		child := s.child(h.prefix, class)
		if node := &s.tree[child]; p > node.peak {
			node.peak, node.column = p, column
		}
		s.hypothesis(child, column).character += p
	}
}

func (s *search) hypothesis(at int32, column int) *hypothesis {
	node := &s.tree[at]
	if node.slotColumn != column {
		node.slot, node.slotColumn = len(s.next), column
		s.next = append(s.next, hypothesis{prefix: at})
	}
	return &s.next[node.slot]
}

func (s *search) child(parent int32, class int) int32 {
	for child := s.tree[parent].firstChild; child != 0; child = s.tree[child].nextSibling {
		if s.tree[child].class == class {
			return child
		}
	}
	s.tree = append(s.tree, prefix{parent: parent, nextSibling: s.tree[parent].firstChild, class: class, slotColumn: -1})
	s.tree[parent].firstChild = int32(len(s.tree) - 1)
	return s.tree[parent].firstChild
}

// character is a class and the column where it shows.
type character struct{ class, column int }

// spell appends the characters of a prefix.
func (s *search) spell(text []character, at int32) []character {
	for ; at != 0; at = s.tree[at].parent {
		text = append(text, character{s.tree[at].class, s.tree[at].column})
	}
	slices.Reverse(text)
	return text
}
