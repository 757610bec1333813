package posterior

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

func TestTheWhitenedDensityIsTheLikelihoodTimesThePrior(t *testing.T) {
	rng := newRand(1)
	normals := func(n int) []float64 { return dense.Normal(make([]float64, n), rng) }
	operators := map[string]operator.Operator{
		"tall":    fixture.Must(operator.Dense(20, 12, normals(20*12))),
		"wide":    fixture.Must(operator.Dense(10, 210, normals(10*210))),
		"complex": fixture.Must(operator.Dense(5, 8, operator.Complexes(normals(2*5*8)))),
	}
	for _, name := range []string{"tall", "wide", "complex"} {
		for _, family := range []Family{Gaussian, MRF, Laplace, TV, SBL} {
			a := operators[name]
			m := fixture.Must(newModel(Problem{A: a, Y: normals(a.Shape().Rows), NoiseSD: []float64{0.01}, Prior: Prior{Family: family}}, false))
			f, _, err := m.frame(t.Context(), Options{})
			if err != nil || f.weights == nil {
				t.Fatalf("%s, %s: the frame has no weights: %v", name, family, err)
			}
			quick, plain := m.density(f, 0.1), m.density(frame{origin: f.origin, t: f.t}, 0.1)
			v, got, want := normals(m.n), make([]float64, m.n), make([]float64, m.n)
			other := normals(m.n)
			gotChange, wantChange := quick(v, got)-quick(other, nil), plain(v, want)-plain(other, nil)
			if !(math.Abs(gotChange-wantChange) < 1e-6 && floats.EqualApprox(got, want, 1e-6)) {
				t.Errorf("%s, %s: the density changes by %v, want %v; the gradient is %v, want %v", name, family, gotChange, wantChange, got, want)
			}
		}
	}
}
