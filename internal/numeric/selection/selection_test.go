package selection_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/numeric/selection"
)

func TestNthAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		values, distinct := make([]float64, 1+random.IntN(60)), 1+random.IntN(80)
		for i := range values {
			values[i] = math.Log(float64(random.IntN(distinct))) // ties, and −∞
		}
		sorted, n := slices.Sorted(slices.Values(values)), random.IntN(len(values))
		for _, pivots := range []*rand.Rand{nil, random} {
			if got := selection.Nth(slices.Clone(values), n, pivots); got != sorted[n] {
				t.Fatalf("place %d of %v: got %v", n, values, got)
			}
		}
	}
}
