package draws_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
)

func quantiles(of distuv.Quantiler) draws.Marginal {
	m := make(draws.Marginal, 20_000)
	for i := range m {
		m[i] = of.Quantile((float64(i) + 0.5) / float64(len(m)))
	}
	return m
}

func TestIntervalsAndScoresHaveTheirClosedForms(t *testing.T) {
	exponential, normal := quantiles(distuv.Exponential{Rate: 1}), quantiles(distuv.UnitNormal)
	highest, equal := exponential.HighestDensity(0.9), exponential.EqualTailed(0.9)
	for i, c := range [][2]float64{
		{highest.Low, 0}, {highest.High, -math.Log(0.1)}, {equal.Low, -math.Log(0.95)}, {equal.High, -math.Log(0.05)},
		{normal.CRPS(1), 2*distuv.UnitNormal.CDF(1) - 1 + 2*distuv.UnitNormal.Prob(1) - 1/math.SqrtPi},
		{draws.Marginal{3}.CRPS(1), 2},
	} {
		if math.Abs(c[0]-c[1]) > 2e-3 {
			t.Errorf("value %d is %v, want %v", i, c[0], c[1])
		}
	}
}

func TestMarginalsAreSorted(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, draw := range []func() float64{
		rng.NormFloat64, func() float64 { return math.Pow(rng.NormFloat64(), -9) }, func() float64 { return float64(rng.IntN(3)) },
		func() float64 { return 1e308 * (2*rng.Float64() - 1) }, func() float64 { return 5e-324 * float64(rng.IntN(9)) }, func() float64 { return 1 },
	} {
		set := draws.New(3, 1+rng.IntN(900), 1)
		for i := range set.Values {
			set.Values[i] = draw()
		}
		if !slices.Equal(set.Marginal(0), slices.Sorted(slices.Values(set.Values))) {
			t.Errorf("%v is not sorted", set.Marginal(0))
		}
	}
}

func TestAnEllipsoidHoldsItsLevel(t *testing.T) {
	rng, set := rand.New(rand.NewPCG(2, 2)), draws.New(1, 10_000, 2)
	for i := range set.Count() {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		copy(set.Draw(i), []float64{5 + a, a + 0.1*b})
	}
	region, err := set.Ellipsoid(0.9)
	inside := 0
	for i := 0; i < set.Count() && err == nil; i++ {
		if region.Contains(set.Draw(i)) {
			inside++
		}
	}
	if inside < 8900 || inside > 9100 || math.Abs(region.Limit+2*math.Log(0.1)) > 1e-9 {
		t.Errorf("%d draws are within the limit %v; error %v", inside, region.Limit, err)
	}
	if _, err := draws.NewEllipsoid([]float64{0, 0}, mat.NewSymDense(2, []float64{1, 2, 2, 1}), 0.9); !input.IsError(err) {
		t.Errorf("an indefinite covariance gave %v", err)
	}
}

func ExampleMarginal() {
	set := draws.Set{Chains: 1, Length: 5, Dimension: 1, Values: []float64{10, 0, 2, 1, 3}}
	fmt.Println(set.Marginal(0).HighestDensity(0.75), set.Marginal(0).EqualTailed(0.75))
	// Output: {0 3} {0.5 6.5}
}
