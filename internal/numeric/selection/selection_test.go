package selection_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/numeric/selection"
)

func TestNthAgreesWithSorting(t *testing.T) {
	t.Run("single", agreesWithSorting[float32])
	t.Run("double", agreesWithSorting[float64])
}

func agreesWithSorting[F float32 | float64](t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		values, distinct := make([]F, 1+random.IntN(300)), 1+random.IntN(80)
		for i := range values {
			values[i] = F(math.Log(float64(random.IntN(distinct)))) // ties, and −∞
		}
		sorted, n := slices.Sorted(slices.Values(values)), random.IntN(len(values))
		for _, pivots := range []*rand.Rand{nil, random} {
			if got := selection.Nth(slices.Clone(values), n, pivots); got != sorted[n] {
				t.Fatalf("place %d of %v: got %v", n, values, got)
			}
		}
	}
}
