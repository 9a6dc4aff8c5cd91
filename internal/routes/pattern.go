package routes

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// alphabet is every character that a number can have, spaces aside.
const alphabet = "0123456789.,-/:"

// A pattern is a regular expression for a whole number.
type pattern struct {
	whole   *regexp.Regexp
	program *syntax.Prog
}

func compilePattern(expression string) (*pattern, error) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	whole, err := regexp.Compile("^(?:" + tree.String() + ")$")
	return &pattern{whole, program}, err
}

// commonNumber looks for a number that both patterns match, by running their
// programs side by side, breadth first.
func commonNumber(a, b *pattern) (string, bool) {
	type place struct {
		a, b    uint32
		started bool // the empty text is no number
	}
	type path struct {
		place
		text string
	}
	paths := []path{{a: uint32(a.program.Start), b: uint32(b.program.Start)}}
	seen := map[place]bool{}
	for ; len(paths) > 0; paths = paths[1:] {
		at := paths[0]
		if seen[at.place] {
			continue
		}
		seen[at.place] = true
		stepA, stepB := &a.program.Inst[at.a], &b.program.Inst[at.b]
		if jumps := jumpsOf(stepA); jumps != nil {
			for _, to := range jumps {
				paths = append(paths, path{place{to, at.b, at.started}, at.text})
			}
		} else if jumps := jumpsOf(stepB); jumps != nil {
			for _, to := range jumps {
				paths = append(paths, path{place{at.a, to, at.started}, at.text})
			}
		} else if stepA.Op == syntax.InstMatch && stepB.Op == syntax.InstMatch && at.started {
			return at.text, true
		} else if i := strings.IndexFunc(alphabet, func(r rune) bool { return stepA.MatchRune(r) && stepB.MatchRune(r) }); i >= 0 {
			paths = append(paths, path{place{stepA.Out, stepB.Out, true}, at.text + alphabet[i:i+1]})
		}
	}
	return "", false
}

// jumpsOf returns where a step leads without taking a character. Anchors are taken to hold.
func jumpsOf(step *syntax.Inst) []uint32 {
	switch step.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		return []uint32{step.Out, step.Arg}
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		return []uint32{step.Out}
	}
	return nil
}
