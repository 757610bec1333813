package posterior_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// integrate is the mean and covariance of a density in the plane.
func integrate(logDensity func(a, b float64) float64) ([]float64, *mat.Dense) {
	const side = 300
	axis, points, weights := floats.Span(make([]float64, side), -5, 6), mat.NewDense(side*side, 2, nil), make([]float64, side*side)
	for k := range weights {
		points.SetRow(k, []float64{axis[k/side], axis[k%side]})
		weights[k] = math.Exp(logDensity(axis[k/side], axis[k%side]))
	}
	floats.Scale(1e9/floats.Sum(weights), weights)
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, points, weights)
	return []float64{stat.Mean(mat.Col(nil, 0, points), weights), stat.Mean(mat.Col(nil, 1, points), weights)}, mat.DenseCopyOf(&covariance)
}

func TestChainsAgreeWithQuadrature(t *testing.T) {
	const scale, sd = 0.4, 0.6
	pair := posterior.Problem{A: matrix(2, 2, 1, []float64{1, 0.6, 0.2, 1}), Y: []float64{1.5, -0.3}, NoiseSD: []float64{sd}}
	pairFit := func(a, b float64) float64 {
		return -(squared(a+0.6*b-1.5) + squared(0.2*a+b+0.3)) / (2 * sd * sd)
	}
	single := posterior.Problem{A: matrix(1, 1, 2, []float64{0, 1}), Y: []float64{-0.5, 1}, NoiseSD: []float64{sd}}
	singleFit := func(a, b float64) float64 { return -(squared(0.5-b) + squared(a-1)) / (sd * sd) }
	cauchy := func(x float64) float64 { return -math.Log1p(x * x / (scale * scale)) }
	for _, c := range []struct {
		problem    posterior.Problem
		family     posterior.Family
		logDensity func(a, b float64) float64
	}{
		{pair, posterior.Laplace, func(a, b float64) float64 { return pairFit(a, b) - (math.Abs(a)+math.Abs(b))/scale }},
		{pair, posterior.TV, func(a, b float64) float64 { return pairFit(a, b) - math.Abs(a-b)/scale }},
		{pair, posterior.SBL, func(a, b float64) float64 { return pairFit(a, b) + cauchy(a) + cauchy(b) }},
		{single, posterior.Laplace, func(a, b float64) float64 { return singleFit(a, b) - math.Hypot(a, b)/scale }},
		{single, posterior.SBL, func(a, b float64) float64 { return singleFit(a, b) + 1.5*cauchy(math.Sqrt2*math.Hypot(a, b)) }},
	} {
		mean, covariance := integrate(c.logDensity)
		c.problem.Prior = posterior.Prior{Family: c.family, Scale: []float64{scale}}
		for _, method := range []posterior.Method{"gibbs", "rwmh", "pcn", "myula", "hmc", "nuts"} {
			t.Run(fmt.Sprint(c.family, c.problem.A.Shape(), method), func(t *testing.T) {
				r := fixture.Must(posterior.Sample(t.Context(), c.problem, posterior.Options{Method: method, Options: mcmc.Options{Warmup: 300}}))
				checkMoments(t, r.Draws, mean, covariance, effective(t, r)/2)
			})
		}
		for _, method := range []posterior.Method{"vb", "laplace", "bootstrap"} {
			r := fixture.Must(posterior.Sample(t.Context(), c.problem, posterior.Options{Method: method, Options: mcmc.Options{Draws: 5}}))
			if r.Approximation == "" {
				t.Errorf("%s with the %s prior is passed off as exact", method, c.family)
			}
			a, b := r.Estimate[0], r.Estimate[1]
			for _, step := range [][2]float64{{0.02, 0}, {-0.02, 0}, {0, 0.02}, {0, -0.02}, {0.02, 0.02}, {-0.02, -0.02}} {
				if method != "vb" && c.logDensity(a+step[0], b+step[1]) > c.logDensity(a, b) {
					t.Errorf("%s with the %s prior: %v is not the mode", method, c.family, r.Estimate)
				}
			}
			if method == "vb" && floats.Distance(r.Estimate, mean, 2) > 0.3*math.Sqrt(mat.Trace(covariance)) {
				t.Errorf("vb with the %s prior has the mean %v, want about %v", c.family, r.Estimate, mean)
			}
		}
	}
}

// If a sampler is right, the rank of a truth drawn from the prior among its draws is uniform (Talts and others 2018).
func TestGibbsPassesSimulationBasedCalibration(t *testing.T) {
	const trials, ranks = 400, 8
	for _, family := range []posterior.Family{posterior.Laplace, posterior.TV, posterior.Horseshoe, posterior.SBL} {
		for parts := 1; parts <= 2; parts++ {
			rng := rand.New(rand.NewPCG(7, uint64(parts)))
			p := posterior.Problem{A: matrix(4, 3, parts, normals(rng, 12*parts)), Y: make([]float64, 4*parts), NoiseSD: []float64{1.5}}
			p.Prior = posterior.Prior{Family: family, Scale: []float64{0.7}}
			quantities := []func(x []float64) float64{
				func(x []float64) float64 { return x[0] },
				func(x []float64) float64 { return math.Abs(x[parts] - x[0]) },
				func(x []float64) float64 { return floats.Distance(x[parts:], x[:2*parts], 1) },
			}
			counts := mat.NewDense(len(quantities), ranks, nil)
			for range trials {
				truth := fixture.Must(p.DrawPrior(t.Context(), rng))
				o := posterior.Options{Options: mcmc.Options{Chains: 1, Draws: ranks - 1, Warmup: 20, Thin: 5, Seed: rng.Uint64()}}
				set := fixture.Must(posterior.Sample(t.Context(), p.Measure(truth, rng), o)).Draws
				for q, quantity := range quantities {
					rank := 0
					for i := range set.Count() {
						if quantity(set.Draw(i)) < quantity(truth) {
							rank++
						}
					}
					counts.RawRowView(q)[rank]++
				}
			}
			for q := range quantities {
				if stat.ChiSquare(counts.RawRowView(q), slices.Repeat([]float64{trials / ranks}, ranks)) > (distuv.ChiSquared{K: ranks - 1}).Quantile(0.9995) {
					t.Errorf("%s, %d parts, quantity %d: the ranks %v are not uniform", family, parts, q, counts.RawRowView(q))
				}
			}
		}
	}
}

// Gibbs sampling uses the mixture, and NUTS the density.
func TestTotalVariationOnAGridByTwoRoutes(t *testing.T) {
	p := posterior.Problem{A: operator.Diagonal(slices.Repeat([]float64{1}, 6)), Y: []float64{0, 0.2, 2, -0.3, 1.8, 2.1}, NoiseSD: []float64{0.5}}
	p.Prior = posterior.Prior{Family: posterior.TV, Scale: []float64{0.4}, Grid: []int{2, 3}}
	nuts := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{Method: posterior.NUTS, Options: mcmc.Options{Draws: 4000}}))
	if nuts.Chains.Thin > 1 || nuts.Chains.Saturations > 0 {
		t.Errorf("NUTS thinned by %d and cut %d trajectories short", nuts.Chains.Thin, nuts.Chains.Saturations)
	}
	long := nuts.Draws
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, mat.NewDense(long.Count(), 6, long.Values), nil)
	for _, matrixFree := range []bool{false, true} {
		r := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{MatrixFree: matrixFree, Options: mcmc.Options{Warmup: 50}}))
		checkMoments(t, r.Draws, long.Mean(), mat.DenseCopyOf(&covariance), effective(t, r)/2)
	}
}

func TestSparseMethodsFindAScene(t *testing.T) {
	const rows, cols = 50, 210
	for parts := 1; parts <= 2; parts++ {
		rng := rand.New(rand.NewPCG(8, 8))
		truth := make([]float64, cols*parts)
		truth[3*parts], truth[70*parts], truth[201*parts-1] = 2, -3, 1.5
		p := posterior.Problem{A: matrix(rows, cols, parts, normals(rng, rows*cols*parts)), NoiseSD: []float64{0.2}}.Measure(truth, rng)
		for method, tolerance := range map[posterior.Method]float64{"sbl": 0.2, "omp": 0.1, "lasso": 0.2, "vb": 0.2, "matched": 2.5} {
			if p.Prior.Family = ""; method == "vb" {
				p.Prior.Family = posterior.Horseshoe
			}
			r := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{Method: method, Options: mcmc.Options{Draws: 100}}))
			if miss := floats.Distance(r.Estimate, truth, math.Inf(1)); !(miss < tolerance) || r.Approximation == "" {
				t.Errorf("%s, %d parts: the estimate is off by %v; approximation %q", method, parts, miss, r.Approximation)
			}
			// Alone, a scatterer would have the variance σ²/‖a‖².
			if ratio := p.PerUnknown(r.Draws.Variance())[70] / (0.04 / float64(rows*parts)); !(ratio > 0.5 && ratio < 6) {
				t.Errorf("%s, %d parts: a scatterer has %v times its variance if alone", method, parts, ratio)
			}
		}
	}
}

// With A = I the evidence is greatest at the variance max(0, y² − σ²), so the mean is y − σ²/y or 0.
func TestSparseBayesianLearningMaximisesTheEvidence(t *testing.T) {
	for _, c := range [][2][]float64{{{4, 0.5, -2}, {3.75, 0, -1.5}}, {{0.1, 0.2, 0}, {0, 0, 0}}} {
		p := posterior.Problem{A: operator.Diagonal{1, 1, 1}, Y: c[0], NoiseSD: []float64{1}}
		if got := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{Method: posterior.Evidence})).Estimate; !floats.EqualApprox(got, c[1], 2e-3) {
			t.Errorf("for y = %v the mean is %v, want %v", c[0], got, c[1])
		}
	}
}

// Under a flat prior, the bootstrap variance of a mean is the data's variance over their number.
func TestBootstrapOfAMean(t *testing.T) {
	y := normals(rand.New(rand.NewPCG(9, 9)), 40)
	p := posterior.Problem{A: matrix(40, 1, 1, slices.Repeat([]float64{1}, 40)), Y: y, NoiseSD: []float64{5}, Prior: posterior.Prior{Scale: []float64{1e4}}}
	r := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{Method: posterior.Bootstrap}))
	checkMoments(t, r.Draws, []float64{stat.Mean(y, nil)}, mat.NewDense(1, 1, []float64{stat.PopVariance(y, nil) / 40}), 4000)
}
