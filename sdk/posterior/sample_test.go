package posterior_test

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// Every pairing of a method and a prior either repeats for a seed, on any number of cores, or names an alternative.
func TestEveryMethodRepeatsCancelsOrRefuses(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, shape := range [][3]int{{5, 4, 2}, {1, 1, 1}, {0, 2, 1}} {
		p := awkward(rand.New(rand.NewPCG(1, 2)), shape[0], shape[1], shape[2], 0, false)
		floats.AddConst(1, p.Y) // so that sparse estimates are not empty
		for _, family := range posterior.Families() {
			for _, method := range posterior.Methods() {
				p.Prior.Family = posterior.Family(family)
				run := func(ctx context.Context, cores int, seed uint64) ([]float64, error) {
					runtime.GOMAXPROCS(cores)
					o := posterior.Options{Method: posterior.Method(method), Options: mcmc.Options{Chains: 2, Draws: 4, Warmup: 5, Thin: 3, Seed: seed}}
					r, err := posterior.Sample(ctx, p, o)
					return r.Draws.Values, err
				}
				first, err := run(t.Context(), 1, 1)
				if err != nil {
					if !input.IsError(err) || !strings.Contains(err.Error(), "use ") {
						t.Errorf("%v, %s, %s: %v", shape, method, family, err)
					}
					continue
				}
				if !slices.Equal(first, fixture.Must(run(t.Context(), 3, 1))) {
					t.Errorf("%v, %s, %s: one seed gave two results", shape, method, family)
				}
				if shape[0] > 1 && slices.Equal(first, fixture.Must(run(t.Context(), 1, 2))) {
					t.Errorf("%v, %s, %s: two seeds gave one result", shape, method, family)
				}
				if _, err := run(cancelled, 1, 1); !errors.Is(err, context.Canceled) {
					t.Errorf("%v, %s, %s: cancelling gave %v", shape, method, family, err)
				}
			}
		}
	}
}

func TestChainsThatHaveNotMixedSaySo(t *testing.T) {
	p := awkward(rand.New(rand.NewPCG(1, 3)), 30, 20, 1, 2, false)
	r := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{Method: posterior.RandomWalk, Textbook: true, Options: mcmc.Options{Thin: 1}}))
	if r.Mixed() || !strings.Contains(r.Warning(), "R-hat") || r.Bundle(p, 0.9)["mixed"].Bytes()[0] != 0 {
		t.Errorf("mixed %v, warning %q", r.Mixed(), r.Warning())
	}
}

// With A = I and both sd 1, unknown j has the mean yⱼ/2, and each of its parts the sd ½.
func TestTheLayoutOfDraws(t *testing.T) {
	const n = 21
	y, identity := floats.Span(make([]float64, 2*n), -40, 42), operator.Diagonal(slices.Repeat([]float64{1}, 2*n))
	p := posterior.Problem{A: operator.AsComplex(identity), Y: y, NoiseSD: []float64{1}}
	b := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{Method: posterior.PCN})).Bundle(p, 0.95)
	fixture.Must(array.Get[complex128](b, "draws", 4, 1000, n))
	mcse := fixture.Must(array.Get[float64](b, "mcse", n, 2))
	checkRatios(t, mcse, slices.Repeat([]float64{0.5 / math.Sqrt(4000)}, 2*n), 0.2)
	for _, name := range []string{"equal_tailed", "highest_density"} {
		for k, end := range operator.Reals(fixture.Must(array.Get[complex128](b, name, 2, n))) {
			if want := y[k%(2*n)]/2 + 0.98*float64(k/(2*n)*2-1); math.Abs(end-want) > 0.2 {
				t.Fatalf("element %d of %s is %v, want %v", k, name, end, want)
			}
		}
	}
}

func TestBadProblemsAreRefused(t *testing.T) {
	list := func(values ...float64) array.Array { return array.New(values) }
	square := func(values ...float64) array.Array { return array.New(values, 2, 2) }
	good := array.Bundle{"A": square(1, -1, 2, -2), "y": list(1, 2), "noise_sd": array.Scalar(0.1), "x_true": list(0, 0)}
	for want, change := range map[string]array.Bundle{
		"A has 2 rows, but y has 3":  {"y": list(1, 2, 3)},
		"where a vector is needed":   {"y": square(1, 2, 3, 4)},
		`array "A" has shape [2]`:    {"A": list(1, 2)},
		"0 columns":                  {"A": array.New([]float64{}, 2, 0)},
		"element 1 of y is NaN":      {"y": list(1, math.NaN())},
		"A.astype(complex)":          {"y": array.New([]complex128{1, 1i})},
		"noise_sd must be positive":  {"noise_sd": list(1, 0)},
		"noise_sd has 3 values":      {"noise_sd": list(1, 1, 1)},
		"over 1e100 times":           {"noise_sd": list(1e-200)},
		"prior_mean has 3 values":    {"prior_mean": list(1, 1, 1)},
		"prior_sd must be positive":  {"prior_sd": list(-1)},
		`did you mean "prior_sd"`:    {"prior_std": list(1)},
		"keep one":                   {"prior_sd": list(1), "prior_cov": square(1, 0, 0, 1)},
		"not positive semi-definite": {"prior_cov": square(1, 2, 2, 1)},
		"not symmetric":              {"prior_cov": square(1, 0, 1, 2)},
		"outside its 2 columns":      {"A": {}, "A_shape": array.Ints(2, 2), "A_indptr": array.Ints(0, 1, 1), "A_indices": array.Ints(2), "A_data": list(1)},
	} {
		b := maps.Clone(good)
		maps.Copy(b, change)
		p, err := posterior.ParseProblem(b)
		if err == nil {
			_, err = posterior.Sample(t.Context(), p, posterior.Options{})
		}
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	p := fixture.Must(posterior.ParseProblem(good))
	for want, prior := range map[string]posterior.Prior{
		"determines the level": {Family: posterior.TV},
		"does not hold":        {Family: posterior.MRF, Grid: []int{2, 2}},
		"one scale for all":    {Family: posterior.MRF, Scale: []float64{1, 2}},
		"cannot use prior_cov": {Family: posterior.Laplace, Covariance: []float64{1, 0, 0, 1}},
	} {
		p.Prior = prior
		if _, err := posterior.Sample(t.Context(), p, posterior.Options{}); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
