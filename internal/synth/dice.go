package synth

import (
	"math"
	"math/rand/v2"
)

// dice makes the random choices of synthesis.
type dice struct{ *rand.Rand }

func (d dice) chance(odds float32) bool { return d.Float32() < odds }

func (d dice) between(low, high float32) float32 { return low + (high-low)*d.Float32() }

// logBetween suits sizes and ratios: each doubling is as likely as the next.
func (d dice) logBetween(low, high float32) float32 {
	return low * float32(math.Pow(float64(high/low), d.Float64()))
}

// count includes both ends.
func (d dice) count(low, high int) int { return low + d.IntN(high-low+1) }

func (d dice) normal(deviation float32) float32 { return deviation * float32(d.NormFloat64()) }

func (d dice) sign() float32 { return float32(2*d.IntN(2) - 1) }

// sometimes returns a value between low and high at these odds, and otherwise 0.
func (d dice) sometimes(odds, low, high float32) float32 {
	if d.chance(odds) {
		return d.between(low, high)
	}
	return 0
}

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }

// weighted is a choice with its share of the draws, relative to its fellows'.
type weighted[T any] struct {
	share float32
	value T
}

func pickWeighted[T any](d dice, from []weighted[T]) T {
	var total float32
	for _, choice := range from {
		total += choice.share
	}
	left := d.between(0, total)
	for _, choice := range from {
		if left -= choice.share; left < 0 {
			return choice.value
		}
	}
	return from[len(from)-1].value
}
