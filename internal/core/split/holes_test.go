package split_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/core/split"
)

func TestHolesPutCasesAtManyDistancesFromTheirFits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func() []float64 { return []float64{rng.Float64(), rng.Float64()} }
	var training [][]float64
	for range 400 {
		training = append(training, draw())
	}
	holes, gaps := split.NewHoles(training), make([]float64, 300)
	for i := range gaps {
		place := draw()
		hole := holes.Pick(place, fmt.Sprint(i))
		gaps[i] = math.Inf(1)
		for _, other := range training {
			if !slices.Contains(holes.Around(other), hole) {
				gaps[i] = min(gaps[i], floats.Distance(place, other, 2))
			}
		}
	}
	slices.Sort(gaps)
	if near, far := gaps[len(gaps)/10], gaps[len(gaps)*9/10]; near > 0.04 || far < 0.25 {
		t.Errorf("a tenth of the cases lie within %.2f of their fit's ground, and a tenth beyond %.2f", near, far)
	}
}
