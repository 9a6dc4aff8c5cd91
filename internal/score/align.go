package score

import "slices"

// Confusion is a character of a label and what was read in its place. An empty
// Read is a dropped character, and an empty Label an added one.
type Confusion struct{ Label, Read string }

// Distance returns how many characters must be changed, added or dropped to
// make one key of the other.
func Distance(label, read string) int {
	if label == read {
		return 0
	}
	costs := editCosts(label, read)
	return costs[len(label)][len(read)]
}

// Align pairs the characters of two keys, in order, with the fewest differences.
func Align(label, read string) []Confusion {
	costs := editCosts(label, read)
	var pairs []Confusion
	for i, j := len(label), len(read); i > 0 || j > 0; {
		fromI, fromJ := i, j-1
		switch {
		case i > 0 && j > 0 && costs[i][j] == costs[i-1][j-1]+changeCost(label[i-1], read[j-1]):
			fromI = i - 1
		case i > 0 && costs[i][j] == costs[i-1][j]+1:
			fromI, fromJ = i-1, j
		}
		pairs = append(pairs, Confusion{label[fromI:i], read[fromJ:j]})
		i, j = fromI, fromJ
	}
	slices.Reverse(pairs)
	return pairs
}

// editCosts returns the Levenshtein distances between all beginnings of a and b.
func editCosts(a, b string) [][]int {
	costs := slices.Collect(slices.Chunk(make([]int, (len(a)+1)*(len(b)+1)), len(b)+1))
	for i, row := range costs {
		for j := range row {
			if i == 0 || j == 0 {
				row[j] = i + j
				continue
			}
			row[j] = min(costs[i-1][j-1]+changeCost(a[i-1], b[j-1]), costs[i-1][j]+1, row[j-1]+1)
		}
	}
	return costs
}

func changeCost(a, b byte) int {
	if a == b {
		return 0
	}
	return 1
}
