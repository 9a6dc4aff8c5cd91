package routes

import (
	"fmt"
	"slices"
	"strings"
)

// checkOverlaps fails if it finds a number that two rows send to different
// bins. One that it misses, such as a fraction that a pattern shares with a
// range, is rejected as a conflict when it is read.
func checkOverlaps(routes []*route) error {
	if err := checkByValue(routes); err != nil {
		return err
	}
	patterns := slices.DeleteFunc(slices.Clone(routes), func(r *route) bool { return r.pattern == nil })
	if len(patterns) == 0 {
		return nil
	}
	for _, b := range routes {
		other := b.pattern
		if b.span != nil {
			other, _ = compilePattern(b.span.expression()) // nil if it is too long
		}
		for _, a := range patterns {
			if a.bin == b.bin {
				continue
			}
			suspects := b.landmarks()
			if other != nil {
				if number, ok := commonNumber(a.pattern, other); ok {
					suspects = append(suspects, number)
				}
			}
			if err := clash(a, b, suspects); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkByValue sweeps over the numbers and ranges from the lowest up, so that
// each meets only those that reach it.
func checkByValue(routes []*route) error {
	type stretch struct {
		*route
		low, high decimal
	}
	var all, open []stretch
	for _, r := range routes {
		if r.span != nil {
			all = append(all, stretch{r, r.span.low, r.span.high})
		} else if value, ok := parseDecimal(r.number); ok {
			all = append(all, stretch{r, value, value})
		}
	}
	slices.SortStableFunc(all, func(a, b stretch) int { return a.low.compare(b.low) })
	for _, next := range all {
		open = slices.DeleteFunc(open, func(s stretch) bool { return s.high.compare(next.low) < 0 })
		for _, earlier := range open {
			if earlier.bin == next.bin {
				continue
			}
			if err := clash(earlier.route, next.route, append(next.landmarks(), earlier.landmarks()...)); err != nil {
				return err
			}
		}
		open = append(open, next)
	}
	return nil
}

// landmarks returns the numbers that a row spells out.
func (r *route) landmarks() []string {
	if r.span != nil {
		return []string{r.span.ends[0], r.span.ends[1]}
	}
	return strings.Fields(r.number)
}

// clash names the first of the suspects that both rows match.
func clash(a, b *route, suspects []string) error {
	if a.row > b.row {
		a, b = b, a
	}
	for _, number := range suspects {
		if a.bin != b.bin && a.matches(number) && b.matches(number) {
			return fmt.Errorf("row %d (%s) overlaps row %d (%s): %s would go to both %s and %s",
				b.row, b.text, a.row, a.text, number, b.bin, a.bin)
		}
	}
	return nil
}
