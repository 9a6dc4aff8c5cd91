// Package routes sorts results into bins by a table of numbers, ranges and patterns.
package routes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numlens/numlens/internal/job"
)

// Reject is the bin of whatever cannot be sorted with certainty.
const Reject = "reject"

// A Table says which numbers go to which bin. It is safe for concurrent use.
type Table struct {
	numbers  map[string]*route
	ranges   []*route
	patterns []*route
}

// A route is a row of the table.
type route struct {
	row     int
	text    string // what it matches, as the user wrote it
	bin     string
	number  string // one of these three is set
	span    *span
	pattern *pattern
}

func (r *route) matches(number string) bool {
	switch {
	case r.span != nil:
		return r.span.contains(number)
	case r.pattern != nil:
		return r.pattern.whole.MatchString(number)
	}
	return r.number == number
}

// bins returns the bin of every row that matches a number.
func (t *Table) bins(number string) (bins []string) {
	number = strings.ReplaceAll(number, " ", "")
	if r, ok := t.numbers[number]; ok {
		bins = append(bins, r.bin)
	}
	for _, routes := range [][]*route{t.ranges, t.patterns} {
		for _, r := range routes {
			if r.matches(number) {
				bins = append(bins, r.bin)
			}
		}
	}
	return bins
}

// Assign sets a result's bin: the one that its accepted numbers lead to, or
// else Reject with the reason. A nil Table leaves the result as it is.
func (t *Table) Assign(result *job.Result) {
	if t != nil {
		result.Bin, result.Reason = t.choose(result)
	}
}

func (t *Table) choose(result *job.Result) (bin, reason string) {
	var first string // the number that led to bin
	var unlisted, refused []string
	for _, number := range result.Numbers {
		if !number.Accepted {
			refused = append(refused, fmt.Sprintf("%s (%s)", number.Text, number.Reason))
			continue
		}
		bins := t.bins(number.Text)
		if len(bins) == 0 {
			unlisted = append(unlisted, number.Text)
			continue
		}
		if bin == "" {
			bin, first = bins[0], number.Text
		}
		if other := slices.IndexFunc(bins, func(b string) bool { return b != bin }); other >= 0 {
			return Reject, fmt.Sprintf("conflict: %s goes to %s and %s to %s", first, bin, number.Text, bins[other])
		}
	}
	switch {
	case result.Error != "":
		return Reject, "error: the picture could not be read"
	case bin == Reject:
		return Reject, "listed: " + first
	case bin != "":
		return bin, ""
	case len(refused) > 0:
		return Reject, "refused: " + strings.Join(refused, ", ")
	case len(unlisted) > 0:
		return Reject, "no route: " + strings.Join(unlisted, ", ")
	}
	return Reject, "no number"
}
