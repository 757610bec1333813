package mcmc_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
)

func squared(x float64) float64 { return x * x }

func run(t testing.TB, s mcmc.Sampler, o mcmc.Options) (draws.Set, mcmc.Report) {
	set, report, err := mcmc.Run(t.Context(), s, o)
	return set, fixture.Must(report, err)
}

func mixed(t *testing.T, s mcmc.Sampler, o mcmc.Options) (draws.Set, mcmc.Report) {
	t.Helper()
	set, report := run(t, s, o)
	if !report.Mixed() {
		t.Fatal(report.Faults())
	}
	return set, report
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func standardNormal(n int) mcmc.Target {
	return mcmc.Target{Initial: make([]float64, n), Density: func(x, gradient []float64) float64 {
		if gradient != nil {
			floats.ScaleTo(gradient, -1, x)
		}
		return -floats.Dot(x, x) / 2
	}}
}

// correlated has the mean (0, 3·unit) and the sd (1, 2·unit).
func correlated(r, unit float64) mcmc.Target {
	return mcmc.Target{Initial: []float64{0, 0}, Density: func(x, gradient []float64) float64 {
		a, b := x[0], (x[1]/unit-3)/2
		copy(gradient, []float64{(r*b - a) / (1 - r*r), (r*a - b) / (1 - r*r) / 2 / unit})
		return -(a*a - 2*r*a*b + b*b) / (2 * (1 - r*r))
	}}
}

func TestNUTSDoesNotShrinkTheVariance(t *testing.T) {
	set, _ := mixed(t, mcmc.NUTS{Target: correlated(0.5, 1)}, mcmc.Options{Draws: 20_000})
	near(t, "the first sd", math.Sqrt(set.Variance()[0]), 1, 0.015)
	near(t, "the second sd", math.Sqrt(set.Variance()[1]), 2, 0.03)
	near(t, "the correlation", stat.Correlation(set.Coordinate(0), set.Coordinate(1), nil), 0.5, 0.015)
}

func TestWarmUpLearnsScalesAndCorrelations(t *testing.T) {
	for _, unit := range []float64{1e-5, 1e5} {
		target := correlated(0.999, unit)
		for _, s := range []mcmc.Sampler{mcmc.NUTS{Target: target}, mcmc.HMC{Target: target}, mcmc.Langevin{Target: target}, mcmc.RandomWalk{Target: target}} {
			t.Run(fmt.Sprintf("%T/%v", s, unit), func(t *testing.T) {
				set, _ := mixed(t, s, mcmc.Options{MostThin: 4})
				near(t, "the mean", set.Mean()[1]/unit, 3, 0.35)
				near(t, "the sd", math.Sqrt(set.Variance()[1])/unit, 2, 0.25)
			})
		}
	}
}

func TestNUTSSeesEveryTurn(t *testing.T) {
	for step := 0.05; step < 0.51; step += 0.01 {
		s := mcmc.NUTS{Target: standardNormal(200), Tuning: mcmc.Tuning{Step: step}, Depth: 9}
		chain := fixture.Must(s.Start(t.Context(), rand.New(rand.NewPCG(1, 1)), 0))
		for range 30 {
			if fixture.Must(chain.Step(t.Context())).Saturated {
				t.Fatalf("with step %.2f a trajectory ran past depth 9", step)
			}
		}
	}
}

func TestNUTSMovesAfterALongWarmUp(t *testing.T) {
	set, _ := mixed(t, mcmc.NUTS{Target: standardNormal(1)}, mcmc.Options{Warmup: 10_000})
	near(t, "the variance", set.Variance()[0], 1, 0.15)
}

func TestDrawsStayWithinTheSupport(t *testing.T) {
	uniform := mcmc.Target{Initial: []float64{0.1}, Density: func(x, gradient []float64) float64 {
		if clear(gradient); x[0] <= 0 || x[0] >= 1 {
			return math.Inf(-1)
		}
		return 0
	}}
	beta := mcmc.Target{Initial: []float64{0.1}, Density: func(x, _ []float64) float64 { return -math.Log(x[0]*(1-x[0])) / 2 }}
	for s, variance := range map[mcmc.Sampler]float64{&mcmc.NUTS{Target: uniform}: 1.0 / 12, &mcmc.HMC{Target: uniform}: 1.0 / 12, &mcmc.RandomWalk{Target: beta}: 1.0 / 8} {
		set, _ := run(t, s, mcmc.Options{})
		if slices.Min(set.Values) <= 0 || slices.Max(set.Values) >= 1 {
			t.Errorf("%T drew from %v to %v", s, slices.Min(set.Values), slices.Max(set.Values))
		}
		near(t, "the variance", set.Variance()[0], variance, 0.012)
	}
}

// observed measures the mean of a function on n points, whose prior is white noise, as 1 ± 0.5.
func observed(x, _ []float64) float64 {
	return -2 * squared(floats.Sum(x)/math.Sqrt(float64(len(x)))-1)
}

// acceptances runs pCN and the random walk with one step size, on that problem.
func acceptances(t testing.TB, n, steps int) (pcn, walk float64) {
	target, tuning := mcmc.Target{Initial: make([]float64, n), Density: observed}, mcmc.Tuning{Step: 0.2}
	rate := func(s mcmc.Sampler) (mean float64) {
		chain := fixture.Must(s.Start(t.Context(), rand.New(rand.NewPCG(1, 1)), 0))
		for range steps {
			mean += fixture.Must(chain.Step(t.Context())).Acceptance / float64(steps)
		}
		return mean
	}
	pcn = rate(mcmc.PCN{Target: target, Tuning: tuning})
	target.Density = func(x, _ []float64) float64 { return observed(x, nil) - floats.Dot(x, x)/2 }
	return pcn, rate(mcmc.RandomWalk{Target: target, Tuning: tuning})
}

func TestPCNKeepsItsAcceptanceWhereTheRandomWalkCollapses(t *testing.T) {
	for _, n := range []int{100, 1000, 10_000, 100_000} {
		pcn, walk := acceptances(t, n, 300)
		t.Logf("%d unknowns: pCN accepts %.3f, the random walk %.3g", n, pcn, walk)
		near(t, "pCN's acceptance", pcn, 0.87, 0.05)
		if n == 100 && walk < 0.2 || n > 100 && walk > 0.02 {
			t.Errorf("in %d dimensions the random walk accepts %v", n, walk)
		}
	}
}

func TestTroubleIsReported(t *testing.T) {
	modes := mcmc.Target{Initial: []float64{0}, Spread: 20, Density: func(x, gradient []float64) float64 {
		gradient[0] = math.Copysign(20, x[0]) - x[0]
		return -gradient[0] * gradient[0] / 2
	}}
	funnel := mcmc.Target{Initial: make([]float64, 2), Density: func(x, gradient []float64) float64 {
		precision := math.Exp(-2 * x[0])
		gradient[0], gradient[1] = x[1]*x[1]*precision-1-x[0]/9, -x[1]*precision
		return -x[0]*x[0]/18 - x[0] - x[1]*x[1]*precision/2
	}}
	for want, target := range map[string]mcmc.Target{"R-hat": modes, "diverged": funnel} {
		if _, report := run(t, mcmc.NUTS{Target: target}, mcmc.Options{Chains: 8, Draws: 300, Thin: 1}); !strings.Contains(fmt.Sprint(report.Faults()), want) {
			t.Errorf("the faults are %q, want %q", report.Faults(), want)
		}
	}
}

func TestBadTargetsAndOptionsAreRefused(t *testing.T) {
	nowhere := mcmc.Target{Initial: []float64{0}, Density: func(_, _ []float64) float64 { return math.NaN() }}
	for _, s := range []mcmc.Sampler{
		mcmc.NUTS{}, mcmc.NUTS{Target: nowhere}, mcmc.HMC{Target: mcmc.Target{Initial: []float64{0}}},
		mcmc.PCN{Target: standardNormal(1), Tuning: mcmc.Tuning{Step: 2}}, mcmc.Langevin{Target: standardNormal(1), Unadjusted: true},
		mcmc.NUTS{Target: standardNormal(1 << 20)},
	} {
		if _, _, err := mcmc.Run(t.Context(), s, mcmc.Options{}); !input.IsError(err) {
			t.Errorf("%T gave %v", s, err)
		}
	}
}

func TestCancellingStopsWarmUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var calls atomic.Int64
	target := standardNormal(1)
	target.Density = func(x, gradient []float64) float64 {
		if calls.Add(1) >= 100 {
			cancel()
		}
		return standardNormal(1).Density(x, gradient)
	}
	if _, _, err := mcmc.Run(ctx, mcmc.NUTS{Target: target}, mcmc.Options{Warmup: 1e8}); !errors.Is(err, context.Canceled) || calls.Load() > 1000 {
		t.Errorf("got %v after %d evaluations", err, calls.Load())
	}
}

// The logarithm of a Gamma(3, 1) variable, with the draws mapped back.
func ExampleRun() {
	target := mcmc.Target{
		Initial: []float64{0},
		Density: func(x, gradient []float64) float64 {
			gradient[0] = 3 - math.Exp(x[0])
			return 3*x[0] - math.Exp(x[0])
		},
		Transform: func(dst, x []float64) { dst[0] = math.Exp(x[0]) },
	}
	set, report, err := mcmc.Run(context.Background(), mcmc.NUTS{Target: target}, mcmc.Options{Seed: 1})
	fmt.Printf("mean %.0f, mixed %v, error %v\n", set.Mean()[0], report.Mixed(), err)
	// Output: mean 3, mixed true, error <nil>
}
