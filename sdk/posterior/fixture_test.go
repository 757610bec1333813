package posterior_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

func squared(x float64) float64 { return x * x }

func normals(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

func matrix(rows, cols, parts int, elements []float64) operator.Operator {
	if parts == 2 {
		return fixture.Must(operator.Dense(rows, cols, operator.Complexes(elements)))
	}
	return fixture.Must(operator.Dense(rows, cols, elements))
}

// awkward is a problem with correlated columns, unknowns in units from 10^−decades to 10^decades, unequal noise, and a
// prior mean away from zero. With a covariance, the prior's neighbours are correlated too.
func awkward(rng *rand.Rand, rows, cols, parts int, decades float64, covariance bool) posterior.Problem {
	units, elements, mean := make([]float64, cols), normals(rng, rows*cols*parts), normals(rng, cols*parts)
	for j := range units {
		units[j] = math.Pow(10, decades*(2*rng.Float64()-1))
	}
	for k := range elements {
		if k%(cols*parts) >= parts {
			elements[k] = 0.95*elements[k-parts] + 0.3*elements[k]
		}
	}
	for k := range elements {
		elements[k] /= units[k/parts%cols]
	}
	for k := range mean {
		mean[k] *= 3 * units[k/parts]
	}
	p := posterior.Problem{A: matrix(rows, cols, parts, elements), NoiseSD: make([]float64, rows), Prior: posterior.Prior{Mean: mean, Scale: units}}
	for i := range p.NoiseSD {
		p.NoiseSD[i] = 0.02 + 0.1*rng.Float64()
	}
	if covariance {
		p.Prior.Scale, p.Prior.Covariance = nil, make([]float64, cols*cols*parts)
		for k := range cols * cols {
			i, j := k/cols, k%cols
			size, angle := units[i]*units[j]*math.Pow(0.9, math.Abs(float64(i-j))), 0.7*float64((i-j)*(parts-1))
			if p.Prior.Covariance[k*parts] = size * math.Cos(angle); parts == 2 {
				p.Prior.Covariance[2*k+1] = size * math.Sin(angle)
			}
		}
	}
	return p.Measure(mean, rng)
}

// closedForm is the mean and covariance of a posterior's real form by the Kalman formulas, which the package does not
// use: with K = CAᵀ(ACAᵀ + N)⁻¹, they are μ + K(y − Aμ) and C − KAC.
func closedForm(p posterior.Problem) ([]float64, *mat.Dense) {
	s := p.A.Shape()
	parts, a, c := s.Parts(), mat.NewDense(s.Cols, s.Rows, operator.Columns(p.A)).T(), mat.NewDense(s.Cols, s.Cols, nil)
	switch {
	case p.Prior.Covariance == nil:
		for j := range s.Cols {
			c.Set(j, j, squared(p.Prior.Scale[j/parts])/float64(parts))
		}
	case s.Complex:
		c.Scale(0.5, operator.RealForm(s.Cols/2, s.Cols/2, operator.Complexes(p.Prior.Covariance)))
	default:
		c.Copy(mat.NewDense(s.Cols, s.Cols, p.Prior.Covariance))
	}
	var ac, seen, gain, explained mat.Dense
	ac.Mul(a, c)
	seen.Mul(&ac, a.T())
	for i := range s.Rows {
		seen.Set(i, i, seen.At(i, i)+squared(p.NoiseSD[i/parts])/float64(parts))
	}
	fixture.Must(0, gain.Solve(&seen, &ac))
	var residual, mean mat.VecDense
	residual.MulVec(a, mat.NewVecDense(s.Cols, p.Prior.Mean))
	residual.SubVec(mat.NewVecDense(s.Rows, p.Y), &residual)
	mean.MulVec(gain.T(), &residual)
	mean.AddVec(&mean, mat.NewVecDense(s.Cols, p.Prior.Mean))
	explained.Mul(gain.T(), &ac)
	c.Sub(c, &explained)
	return mean.RawVector().Data, c
}

// checkMoments whitens the draws by the right answer, so that its narrowest directions count as much as its widest,
// and allows five standard errors for the given effective sample size.
func checkMoments(t *testing.T, set draws.Set, mean []float64, covariance *mat.Dense, effective float64) {
	t.Helper()
	n := len(mean)
	var cholesky mat.Cholesky
	var l mat.TriDense
	if !cholesky.Factorize(mat.NewSymDense(n, covariance.RawMatrix().Data)) {
		t.Fatal("the reference covariance is not positive definite")
	}
	cholesky.LTo(&l)
	white := mat.NewDense(set.Count(), n, nil)
	for i := range set.Count() {
		z := white.RawRowView(i)
		for j, v := range set.Draw(i) {
			z[j] = v - mean[j]
			for k := range j {
				z[j] -= l.At(j, k) * z[k]
			}
			z[j] /= l.At(j, j)
		}
	}
	var second mat.Dense
	second.Mul(white.T(), white)
	tolerance, count := 5/math.Sqrt(effective), float64(set.Count())
	for j := range n {
		if shift := mat.Sum(white.ColView(j)) / count; !(math.Abs(shift) < tolerance) {
			t.Fatalf("the mean is off by %.3f sd in direction %d", shift, j)
		}
		for k := range j {
			if correlation := second.At(j, k) / count; !(math.Abs(correlation) < tolerance) {
				t.Fatalf("directions %d and %d have correlation %.3f", j, k, correlation)
			}
		}
		if ratio := second.At(j, j) / count; !(math.Abs(ratio-1) < tolerance*math.Sqrt2) {
			t.Fatalf("the variance in direction %d is %.3f of the right one", j, ratio)
		}
	}
	if ratio := mat.Trace(&second) / count / float64(n); !(math.Abs(ratio-1) < tolerance*math.Sqrt(2/float64(n))) {
		t.Errorf("the variance is on average %.3f of the right one", ratio)
	}
}

// effective is the least effective sample size of a result whose chains must have mixed.
func effective(t *testing.T, r posterior.Result) float64 {
	t.Helper()
	if !r.Mixed() {
		t.Fatal(r.Warning())
	}
	if r.Chains == nil {
		return float64(r.Draws.Count())
	}
	return min(r.Chains.Worst.BulkESS, r.Chains.Worst.TailESS, float64(r.Draws.Count())/2)
}
