package approx_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/suffice-acq/suffice/sdk/posterior/approx"
)

func TestBothAreExactForABadlyScaledGaussian(t *testing.T) {
	const r = 0.99
	mean, sd := []float64{5e-4, -2e4}, []float64{1e-4, 1e3}
	density := func(x, gradient []float64) float64 {
		a, b := (x[0]-mean[0])/sd[0], (x[1]-mean[1])/sd[1]
		copy(gradient, []float64{(r*b - a) / (1 - r*r) / sd[0], (r*a - b) / (1 - r*r) / sd[1]})
		return -(a*a - 2*r*a*b + b*b) / (2 * (1 - r*r))
	}
	laplace, err := approx.Laplace(t.Context(), density, []float64{0, 0})
	variational, other := approx.Variational(t.Context(), density, []float64{0, 0}, 1)
	if err != nil || other != nil {
		t.Fatal(err, other)
	}
	for _, g := range []approx.Gaussian{laplace, variational} {
		c := g.Covariance()
		for i := range 2 {
			if math.Abs(g.Mean[i]-mean[i]) > 2e-3*sd[i] || math.Abs(c.At(i, i)/sd[i]/sd[i]-1) > 2e-3 || math.Abs(c.At(0, 1)/sd[0]/sd[1]-r) > 2e-3 {
				t.Fatalf("mean %v, covariance %v", g.Mean, c)
			}
		}
	}
}

// logGamma is the density of the logarithm of a Gamma(2, 1) variable.
func logGamma(x, gradient []float64) float64 {
	if gradient != nil {
		gradient[0] = 2 - math.Exp(x[0])
	}
	return 2*x[0] - math.Exp(x[0])
}

// Its best Gaussian has the variance ½ and the mean log 2 − ¼.
func TestVariationalMinimisesTheDivergence(t *testing.T) {
	g, err := approx.Variational(t.Context(), logGamma, []float64{-3}, 1)
	if err != nil || math.Abs(g.Mean[0]-math.Ln2+0.25) > 0.01 || math.Abs(g.Covariance().At(0, 0)-0.5) > 0.02 {
		t.Errorf("got %+v, %v", g, err)
	}
}

func TestADensityWithNoModeIsAnError(t *testing.T) {
	slope := func(x, gradient []float64) float64 {
		copy(gradient, []float64{1})
		return x[0]
	}
	if g, err := approx.Laplace(t.Context(), slope, []float64{0}); err == nil {
		t.Errorf("got %+v", g)
	}
}

func ExampleLaplace() {
	g, err := approx.Laplace(context.Background(), logGamma, []float64{-3})
	fmt.Printf("mode %.3f, variance %.2f, error %v\n", g.Mean[0], g.Covariance().At(0, 0), err)
	// Output: mode 0.693, variance 0.50, error <nil>
}
