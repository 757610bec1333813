package posterior_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

func TestEveryMethodGivesTheGaussianPosterior(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	problems := map[string]posterior.Problem{
		"real, tall":               awkward(rng, 30, 6, 1, 4, false),
		"real, wide, correlated":   awkward(rng, 4, 9, 1, 3, true),
		"complex, wide":            awkward(rng, 3, 5, 2, 4, false),
		"complex, tall correlated": awkward(rng, 12, 4, 2, 3, true),
	}
	for name, p := range problems {
		mean, covariance := closedForm(p)
		for _, method := range []posterior.Method{"exact", "perturb", "gibbs", "rwmh", "pcn", "myula", "hmc", "nuts", "laplace", "vb"} {
			t.Run(fmt.Sprint(name, "/", method), func(t *testing.T) {
				r := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{Method: method}))
				checkMoments(t, r.Draws, mean, covariance, effective(t, r))
				if r.Approximation != "" {
					t.Errorf("it is called an approximation: %s", r.Approximation)
				}
			})
		}
	}
}

func TestMatrixFreeAndTextbookMethodsGiveIt(t *testing.T) {
	p := awkward(rand.New(rand.NewPCG(2, 2)), 3, 3, 2, 3, false)
	floats.Scale(20, p.NoiseSD)
	mean, covariance := closedForm(p)
	for _, method := range []posterior.Method{"perturb", "gibbs", "rwmh", "pcn", "myula", "hmc", "nuts"} {
		for _, textbook := range []bool{false, true} {
			t.Run(fmt.Sprint(method, "/textbook ", textbook), func(t *testing.T) {
				r := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{Method: method, Textbook: textbook, MatrixFree: !textbook}))
				if unadjusted := method == posterior.MYULA && textbook; unadjusted != (r.Approximation != "") {
					t.Errorf("approximation: %q", r.Approximation)
				}
				checkMoments(t, r.Draws, mean, covariance, effective(t, r))
			})
		}
	}
}

func TestMomentsAndExactVariances(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, p := range []posterior.Problem{
		awkward(rng, 70, 60, 1, 5, true), awkward(rng, 20, 230, 1, 5, false), awkward(rng, 9, 110, 2, 5, false), awkward(rng, 9, 7, 2, 5, true),
	} {
		wantMean, want := closedForm(p)
		mean, covariance, err := posterior.Moments(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		diagonal := make([]float64, len(mean))
		for i := range mean {
			if diagonal[i] = want.At(i, i); math.Abs(mean[i]-wantMean[i]) > 1e-6*math.Sqrt(diagonal[i]) {
				t.Fatalf("%v: mean %d is %v, want %v", p.A.Shape(), i, mean[i], wantMean[i])
			}
			for j := range i + 1 {
				if math.Abs(covariance.At(i, j)-want.At(i, j)) > 1e-6*math.Sqrt(diagonal[i]*diagonal[j]) {
					t.Fatalf("%v: covariance %d, %d is %v, want %v", p.A.Shape(), i, j, covariance.At(i, j), want.At(i, j))
				}
			}
		}
		checkRatios(t, fixture.Must(posterior.VarianceMap(t.Context(), p, posterior.VarianceOptions{})), p.PerUnknown(diagonal), 1e-6)
	}
}

func checkRatios(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	for j := range want {
		if !(math.Abs(got[j]/want[j]-1) <= tolerance) {
			t.Fatalf("value %d is %v, want %v", j, got[j], want[j])
		}
	}
}

// With A = 1, y = 2i and both sd 1, the misfit ‖r‖²/σ² gives the mean i and E|x − i|² = ½.
func TestTheComplexConvention(t *testing.T) {
	p := posterior.Problem{A: fixture.Must(operator.Dense(1, 1, []complex128{1})), Y: []float64{0, 2}, NoiseSD: []float64{1}}
	r := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{}))
	checkMoments(t, r.Draws, []float64{0, 1}, mat.NewDense(2, 2, []float64{0.25, 0, 0, 0.25}), 4000)
	checkRatios(t, fixture.Must(posterior.VarianceMap(t.Context(), p, posterior.VarianceOptions{})), []float64{0.5}, 1e-12)
}

func TestWithNoMeasurementsDrawsHaveThePriorsCovariance(t *testing.T) {
	covariance := []float64{1, 1, 1, 4}
	p := posterior.Problem{A: fixture.Must(operator.Dense(0, 2, []float64{})), NoiseSD: []float64{1}, Prior: posterior.Prior{Covariance: covariance}}
	checkMoments(t, fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{})).Draws, []float64{0, 0}, mat.NewDense(2, 2, covariance), 4000)
}

// The sum of n unknowns is measured twice, to 1e-9: forming either Gram matrix loses the prior in round-off.
func TestNearlyNoiselessMeasurements(t *testing.T) {
	for _, n := range []int{3, 250} {
		p := posterior.Problem{A: matrix(2, n, 1, slices.Repeat([]float64{1}, 2*n)), Y: []float64{5, 5}, NoiseSD: []float64{1e-9}}
		r := fixture.Must(posterior.Sample(t.Context(), p, posterior.Options{Options: mcmc.Options{Draws: 500}}))
		errors := 0.0
		for i := range r.Draws.Count() {
			errors += squared((floats.Sum(r.Draws.Draw(i))-5)/1e-9) / float64(r.Draws.Count())
		}
		checkRatios(t, []float64{errors, r.Draws.Variance()[0]}, []float64{0.5, 1 - 1/float64(n)}, 0.15)
		checkRatios(t, fixture.Must(posterior.VarianceMap(t.Context(), p, posterior.VarianceOptions{})), []float64{1 - 1/float64(n)}, 1e-6)
		checkRatios(t, r.Estimate, slices.Repeat([]float64{5 / float64(n)}, n), 1e-3)
	}
}

func TestTheMarkovRandomField(t *testing.T) {
	const rows, cols, scale = 2, 3, 0.5
	precision := mat.NewDense(rows*cols, rows*cols, nil)
	for i := range rows * cols {
		precision.Set(i, i, precision.At(i, i)+1.0/(cols*cols))
		for _, j := range []int{i + 1, i + cols} {
			if j < rows*cols && (j != i+1 || j%cols != 0) {
				precision.Set(i, i, precision.At(i, i)+1)
				precision.Set(j, j, precision.At(j, j)+1)
				precision.Set(i, j, -1)
				precision.Set(j, i, -1)
			}
		}
	}
	var prior mat.Dense
	fixture.Must(0, prior.Inverse(precision))
	prior.Scale(scale*scale, &prior)
	p := awkward(rand.New(rand.NewPCG(4, 4)), 3, rows*cols, 1, 0, false)
	floats.Scale(20, p.NoiseSD)
	p.Prior.Scale, p.Prior.Covariance = nil, prior.RawMatrix().Data
	mean, covariance := closedForm(p)
	p.Prior = p.Prior.With(posterior.MRF, scale, []int{rows, cols})
	for _, o := range []posterior.Options{{}, {MatrixFree: true}, {Method: posterior.NUTS}, {Method: posterior.PCN, Textbook: true}} {
		r := fixture.Must(posterior.Sample(t.Context(), p, o))
		checkMoments(t, r.Draws, mean, covariance, effective(t, r))
	}
}

func TestVarianceMapsWithoutAMatrix(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, p := range []posterior.Problem{awkward(rng, 3, 12, 1, 3, false), awkward(rng, 2, 8, 2, 3, true)} {
		want := fixture.Must(posterior.VarianceMap(t.Context(), p, posterior.VarianceOptions{}))
		for method, tolerance := range map[posterior.VarianceMethod]float64{posterior.Hutchinson: 0.15, posterior.Sampled: 0.1, posterior.LowRank: 1e-6} {
			checkRatios(t, fixture.Must(posterior.VarianceMap(t.Context(), p, posterior.VarianceOptions{Method: method, Count: 4000, MatrixFree: true})), want, tolerance)
		}
		for j, v := range fixture.Must(posterior.VarianceMap(t.Context(), p, posterior.VarianceOptions{Method: posterior.LowRank, Count: 2})) {
			if v < want[j] {
				t.Errorf("with too few directions variance %d is %v, below the true %v", j, v, want[j])
			}
		}
	}
}

func TestAKernelThatIsSingularToRoundOffIsAPrior(t *testing.T) {
	const n, seen, noise = 40, 7, 0.1
	for name, kernel := range map[string]func(s, t float64) float64{
		"squared exponential": func(s, t float64) float64 { return math.Exp(-(s - t) * (s - t) / 800) },
		"in single precision": func(s, t float64) float64 { return float64(float32(math.Exp(-(s - t) * (s - t) / 800))) },
		"Brownian motion":     math.Min,
	} {
		covariance, row := make([]float64, n*n), make([]float64, n)
		for i := range covariance {
			covariance[i] = kernel(float64(i/n), float64(i%n))
		}
		row[seen] = 1
		p := posterior.Problem{A: fixture.Must(operator.Dense(1, n, row)), Y: []float64{2}, NoiseSD: []float64{noise}, Prior: posterior.Prior{Covariance: covariance}}
		mean, got, err := posterior.Moments(t.Context(), p)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for i := range n {
			gain := covariance[i*n+seen] / (covariance[seen*n+seen] + noise*noise)
			if math.Abs(mean[i]-2*gain) > 1e-5 || math.Abs(got.At(i, i)-covariance[i*n+i]+gain*covariance[i*n+seen]) > 1e-5 {
				t.Errorf("%s: unknown %d has mean %v and variance %v", name, i, mean[i], got.At(i, i))
			}
		}
	}
}
