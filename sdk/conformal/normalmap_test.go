package conformal

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMapIsStrictlyIncreasingAndOffsetsRoundUp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		scale, shift := []float64{1e-6, 0.1, 1e6}[random.IntN(3)], []float64{0, 1000}[random.IntN(2)]
		at := func(step int) float64 { return scale * (float64(step) + shift) }
		scores := make([]float64, random.IntN(12))
		for i := range scores {
			scores[i] = at(random.IntN(4))
		}
		slices.Sort(scores)
		f := newNormalMap(slices.Clone(scores), normalLevels(len(scores)))
		for step := -3; step < 8; step++ {
			s, next := at(step), at(step+1)
			if lambda := f.offset(f.apply(s)); !(f.apply(s) < f.apply(next) && s < lambda && lambda < next) {
				t.Fatalf("scores %v: F(%v) = %v, F(%v) = %v, offset %v", scores, s, f.apply(s), next, f.apply(next), lambda)
			}
		}
	}
}
