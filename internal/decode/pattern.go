package decode

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// maxPatternSteps bounds a compiled pattern, which may come from a request.
const maxPatternSteps = 10_000

// CompilePattern returns an expression that matches the numbers, written without
// spaces, that the pattern matches as a whole. One that can match no number is an error.
func CompilePattern(pattern string) (*regexp.Regexp, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("pattern: %w", err)
	}
	ignoreSpaces(tree)
	program, err := syntax.Compile(tree.Simplify())
	switch {
	case err != nil:
		return nil, fmt.Errorf("pattern: %w", err)
	case len(program.Inst) > maxPatternSteps:
		return nil, fmt.Errorf("the pattern is too large: it compiles to %d steps, and the limit is %d", len(program.Inst), maxPatternSteps)
	case !matchesSomeNumber(program):
		return nil, fmt.Errorf("the pattern %#q can match no number: numbers are digits with . , - / : and no letters", pattern)
	}
	return regexp.Compile(`^(?:` + tree.String() + `)$`)
}

// ignoreSpaces drops literal spaces, and makes separators such as \s and [ -] optional.
func ignoreSpaces(tree *syntax.Regexp) {
	for _, sub := range tree.Sub {
		ignoreSpaces(sub)
	}
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Rune = slices.DeleteFunc(tree.Rune, func(r rune) bool { return r == ' ' }); len(tree.Rune) == 0 {
			tree.Op = syntax.OpEmptyMatch
		}
	case syntax.OpCharClass:
		if classMeets(tree.Rune, ' ', ' ') && !classMeets(tree.Rune, '0', '9') {
			class := *tree
			*tree = syntax.Regexp{Op: syntax.OpQuest, Sub: []*syntax.Regexp{&class}}
		}
	}
}

func classMeets(ranges []rune, low, high rune) bool {
	for r := range slices.Chunk(ranges, 2) {
		if r[0] <= high && low <= r[1] {
			return true
		}
	}
	return false
}

// matchesSomeNumber walks the program with every character of the alphabet.
func matchesSomeNumber(program *syntax.Prog) bool {
	const none = -1
	type state struct {
		step           uint32
		previous, next rune
		digit          bool // one has been matched
	}
	seen := map[state]bool{}
	var walk func(state) bool
	walkOn := func(s state, characters string) bool {
		for _, s.next = range characters {
			if walk(s) {
				return true
			}
		}
		s.next = none
		return walk(s)
	}
	walk = func(s state) bool {
		if seen[s] {
			return false
		}
		seen[s] = true
		inst := &program.Inst[s.step]
		s.step = inst.Out
		switch inst.Op {
		case syntax.InstFail:
			return false
		case syntax.InstMatch:
			return s.next == none && s.digit && !strings.ContainsRune(".,/:", s.previous)
		case syntax.InstAlt, syntax.InstAltMatch:
			return walk(s) || walk(state{inst.Arg, s.previous, s.next, s.digit})
		case syntax.InstEmptyWidth:
			return inst.MatchEmptyWidth(s.previous, s.next) && walk(s)
		case syntax.InstCapture, syntax.InstNop:
			return walk(s)
		}
		if s.next == none || !inst.MatchRune(s.next) {
			return false
		}
		if s.previous = s.next; IsDigit(classOf(s.next)) {
			s.previous, s.digit = '0', true // all digits lead on alike
		}
		return walkOn(s, Alphabet[Zero:Space])
	}
	return walkOn(state{step: uint32(program.Start), previous: none}, Alphabet[Zero:Point]+"-.")
}
