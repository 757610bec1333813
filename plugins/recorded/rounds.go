package recorded

import (
	"math"
	"strconv"
	"strings"
)

// Rounds suggests the rounds of a protocol whose actions cost 1: at most 16 of them, from first to last, which grow
// by an even factor where they cannot grow by one.
func Rounds(first, last int) []float64 {
	const most = 16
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
