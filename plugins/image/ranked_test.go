package image

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRankedAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := 1; n < 300; n++ {
		values := make([]float32, n)
		for i := range values {
			values[i] = float32(random.IntN(1 + n%40)) // with many ties
		}
		sorted, index := slices.Sorted(slices.Values(values)), random.IntN(n)
		if got := ranked(values, index); got != sorted[index] {
			t.Fatalf("value %d of %v is given as %v", index, sorted, got)
		}
	}
}
