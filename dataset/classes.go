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
)

// A classList gathers the class of each sample by name.
type classList struct {
	places map[string]int
	labels []int
}

func (c *classList) add(name string) {
	place, known := c.places[name]
	if !known {
		if c.places == nil {
			c.places = map[string]int{}
		}
		place = len(c.places)
		c.places[strings.Clone(name)] = place // not the whole line that it is part of
	}
	c.labels = append(c.labels, place)
}

// addNumber names a class alike whether it was stored as 3, 3.0 or 3e+00.
func (c *classList) addNumber(value float32) error {
	const exactUpTo = 1 << 24
	if value != float32(math.Trunc(float64(value))) || math.Abs(float64(value)) >= exactUpTo {
		return fmt.Errorf("%v is no class: a class is a name or a whole number below %d", value, exactUpTo)
	}
	c.add(strconv.Itoa(int(value)))
	return nil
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

// checkSpelling refuses "Setosa" beside "setosa", but not "A" beside "a".
func (s *Set) checkSpelling() error {
	seen := map[string]int{}
	for class, name := range s.Classes {
		folded := strings.ToLower(name)
		if other, twice := seen[folded]; twice && utf8.RuneCountInString(name) > 1 {
			return fmt.Errorf("the classes %q (row %d) and %q (row %d) differ only in letter case; spell them alike, or further apart",
				s.Classes[other], s.rows[slices.Index(s.labels, other)], name, s.rows[slices.Index(s.labels, class)])
		}
		seen[folded] = class
	}
	return nil
}

func indexOf(names []string) map[string]int {
	places := make(map[string]int, len(names))
	for place, name := range names {
		places[name] = place
	}
	return places
}
