package recorded

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Rounds suggests the rounds of a protocol whose actions cost 1: from first to last, growing by an even factor
// and by at least one. More rounds stop a little sooner, and take longer to calibrate.
func Rounds(first, last int) []float64 {
	most := min(16, 9+bits.Len(uint(last)))
	rounds := []float64{float64(first)}
	for spent := rounds[0]; spent < float64(last); rounds = append(rounds, spent) {
		growth := math.Pow(float64(last)/spent, 1/float64(most-len(rounds)))
		spent = max(spent+1, math.Round(spent*growth))
	}
	return rounds
}

// Budgets suggests the rounds of any case: from about so many actions to all of them, in steps that afford any action.
func Budgets(c plugin.Case, first int) []float64 {
	dearest := slices.MaxFunc(c.Actions, func(a, b plugin.Action) int { return cmp.Compare(a.Cost, b.Cost) }).Cost
	// A step is that cost rounded up to four bits, so that its multiples print exactly and briefly.
	fraction, exponent := math.Frexp(dearest)
	step := math.Ldexp(math.Ceil(16*fraction)/16, exponent)
	steps := int(math.Ceil(c.FullCost()/step - plugin.CostTolerance))
	budgets := Rounds(max(1, min(first, steps/4)), steps)
	for i := range budgets {
		budgets[i] *= step
	}
	return budgets
}

// List writes numbers as a list in YAML.
func List(numbers []float64) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.FormatFloat(n, 'f', -1, 64)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
