package ridge_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/conformal/internal/ridge"
)

// fit regresses 5 + slope·x₀ + noise on inputs of which the others are useless.
func fit(cases, width, rounds int, slope func(round int) float64) (lines []ridge.Line, y, heldOut [][]float64) {
	random := rand.New(rand.NewPCG(1, 2))
	var x []*mat.Dense
	for r := range rounds {
		inputs, response := mat.NewDense(cases, width, nil), make([]float64, cases)
		for j := range width {
			column := make([]float64, cases)
			for i := range column {
				column[i] = random.NormFloat64()
			}
			floats.AddConst(-stat.Mean(column, nil), column)
			inputs.SetCol(j, column)
		}
		for i := range response {
			response[i] = 5 + slope(r)*inputs.At(i, 0) + random.NormFloat64()
		}
		x, y = append(x, inputs), append(y, response)
	}
	lines, heldOut = ridge.New(x, []int{0, cases / 3, 2 * cases / 3, cases}).Fit(y)
	return lines, y, heldOut
}

func TestManyCasesGiveEachRoundItsOwnLine(t *testing.T) {
	lines, _, _ := fit(2000, 4, 3, func(r int) float64 { return float64(2*r - 1) })
	for r, line := range lines {
		if !floats.EqualApprox(line.Weights, []float64{float64(2*r - 1), 0, 0, 0}, 0.08) || math.Abs(line.Intercept-5) > 0.08 {
			t.Errorf("round %d: %+v", r, line)
		}
	}
}

func TestRoundsShareStrengthAndHeldOutErrorsAreHonest(t *testing.T) {
	lines, y, heldOut := fit(15, 30, 20, func(int) float64 { return 2 })
	squares := 0.0
	for r, line := range lines {
		if math.Abs(line.Weights[0]-2) > 0.3 {
			t.Errorf("round %d: the slope from 15 cases and 30 inputs is %v", r, line.Weights[0])
		}
		squares += math.Pow(floats.Distance(y[r], heldOut[r], 2), 2) / 300
	}
	if squares < 0.95 || squares > 1.4 {
		t.Errorf("the held-out squared error is %v, for noise of variance 1", squares)
	}
}
