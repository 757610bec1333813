package recorded

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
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

// List writes numbers as a list in YAML.
func List(numbers []float64) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.FormatFloat(n, 'f', -1, 64)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
