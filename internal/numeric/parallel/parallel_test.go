package parallel_test

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/numeric/parallel"
)

func TestForDoesEachPieceOnceEvenWhenNested(t *testing.T) {
	for _, n := range []int{0, 1, 2, 50} {
		counts := make([]int, n*n)
		parallel.For(n, func(i int) { parallel.For(n, func(j int) { counts[i*n+j]++ }) })
		if !slices.Equal(counts, slices.Repeat([]int{1}, n*n)) {
			t.Errorf("%d pieces were done %v times", n*n, counts)
		}
	}
}
