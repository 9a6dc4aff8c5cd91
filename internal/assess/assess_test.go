package assess

import (
	"slices"
	"testing"
	"time"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/labels"
	"github.com/numlens/numlens/internal/score"
)

func TestCompareCountsEachLabelAndPutsMisreadsFirst(t *testing.T) {
	all := []labels.Label{{Path: "page", Text: "12"}, {Path: "broken", Text: "5"}, {Path: "meter", Text: "00376"}, {Path: "page", Text: "3 456"}}
	if got := Paths(all); !slices.Equal(got, []string{"broken", "meter", "page"}) {
		t.Errorf("the paths are %v", got)
	}
	a := Compare(all, []job.Result{
		{File: "broken", Error: "it ends early"},
		{File: "meter", Numbers: []numlens.Number{{Text: "00876", Confidence: 0.99, Reason: numlens.ReasonCheck}}},
		{File: "page", Numbers: []numlens.Number{{Text: "12", Confidence: 0.9, Accepted: true}, {Text: "34 55", Confidence: 0.9, Accepted: true}}},
	}, false, time.Second)
	want := score.Tally{Labels: 4, Right: 0.25, DigitsRight: 0.25, Passed: 0.25, Misread: 0.25, CharacterErrorRate: 0.25}
	if a.Tally != want || a.Unopened != 1 || a.PicturesPerSecond != 3 {
		t.Errorf("got %+v", a)
	}
	if m := a.Misses; len(m) != 3 || m[0].Text != "3455" || m[0].Box == nil || m[1].Text != "00876" || m[2].Error == "" {
		t.Errorf("the misses are %+v", m)
	}
	if _, misread := score.AtThreshold(a.Outcomes, 0.95); misread != 0 {
		t.Error("a threshold accepts what the check refused")
	}
}
