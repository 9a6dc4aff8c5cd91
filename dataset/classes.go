package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A classList gathers the class of each sample by name.
type classList struct {
	places map[string]int
	labels []int
}

// add takes é as one letter however it is stored, since macOS stores it as two.
func (c *classList) add(name string) error {
	name = norm.NFC.String(name)
	place, known := c.places[name]
	if !known {
		if err := checkText(name); err != nil {
			return err
		}
		if c.places == nil {
			c.places = map[string]int{}
		}
		place = len(c.places)
		c.places[strings.Clone(name)] = place // not the whole line that it is part of
	}
	c.labels = append(c.labels, place)
	return nil
}

// checkText refuses a name that a model file could not keep.
func checkText(name string) error {
	if !utf8.ValidString(name) {
		return fmt.Errorf("%.40q is in an older encoding; save it as UTF-8", name)
	}
	return nil
}

// addNumber names a class alike whether it was stored as 3, 3.0 or 3e+00.
func (c *classList) addNumber(value float32) error {
	const exactUpTo = 1 << 24
	if value != float32(math.Trunc(float64(value))) || math.Abs(float64(value)) >= exactUpTo {
		return fmt.Errorf("%v is no class: a class is a name or a whole number below %d", value, exactUpTo)
	}
	return c.add(strconv.Itoa(int(value)))
}

// label gives a set the classes, sorted so that their order does not hang on that of the samples.
func (c *classList) label(s *Set) {
	s.Classes = slices.SortedFunc(maps.Keys(c.places), func(a, b string) int {
		return cmp.Or(cmp.Compare(numberOrLast(a), numberOrLast(b)), strings.Compare(a, b))
	})
	sorted := make([]int, len(s.Classes))
	for place, name := range s.Classes {
		sorted[c.places[name]] = place
	}
	for i, place := range c.labels {
		c.labels[i] = sorted[place]
	}
	s.labels = c.labels
}

func numberOrLast(name string) int {
	if number, err := strconv.Atoi(name); err == nil {
		return number
	}
	return math.MaxInt
}

// checkSpelling refuses "Setosa" or "setosa." beside "setosa", but not "A" beside "a".
func (s *Set) checkSpelling() error {
	seen := map[string]int{}
	for class, name := range s.Classes {
		folded := strings.TrimSuffix(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " "), ".")
		if other, twice := seen[folded]; twice && utf8.RuneCountInString(folded) > 1 {
			return fmt.Errorf("the classes %q (row %d) and %q (row %d) differ only in letter case or form; spell them alike, or further apart",
				s.Classes[other], s.rows[slices.Index(s.labels, other)], name, s.rows[slices.Index(s.labels, class)])
		}
		seen[folded] = class
	}
	return nil
}

// noteLoneClass names the first sample that has a class to itself, in data whose classes mostly have many.
func (s *Set) noteLoneClass(options Options) {
	if s.Len() < 5*len(s.Classes) {
		return
	}
	counts := make([]int, len(s.Classes))
	for i := range s.Len() {
		counts[s.Class(i)]++
	}
	for i := range s.Len() {
		if counts[s.Class(i)] == 1 {
			options.notef("%s is the only sample of the class %q; if it is a header, a total or mistyped, correct it", s.where(i), s.Classes[s.Class(i)])
			return
		}
	}
}

func indexOf(names []string) map[string]int {
	places := make(map[string]int, len(names))
	for place, name := range names {
		places[name] = place
	}
	return places
}
