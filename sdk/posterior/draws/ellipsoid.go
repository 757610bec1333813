package draws

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
)

// An Ellipsoid is the credible region (x − c)ᵀΣ⁻¹(x − c) ≤ Limit.
type Ellipsoid struct {
	Centre []float64
	Limit  float64
	factor dense.Triangle
}

// NewEllipsoid is the region that holds that level of a Gaussian. Its limit is the χ² quantile for the number of real
// coordinates: n complex unknowns, given in real form, have 2n degrees of freedom.
func NewEllipsoid(mean []float64, covariance mat.Symmetric, level float64) (Ellipsoid, error) {
	n := len(mean)
	if covariance.SymmetricDim() != n || !(level > 0 && level < 1) {
		return Ellipsoid{}, input.Errorf("a region needs a level between 0 and 1, and a covariance of order %d; it has %v and %d", n, level, covariance.SymmetricDim())
	}
	factor, ok := dense.Cholesky(dense.Of(n, n, mat.DenseCopyOf(covariance).RawMatrix().Data), 0)
	if !ok {
		return Ellipsoid{}, input.Errorf("the covariance is not positive definite, so it has no ellipsoid; use an interval for each unknown")
	}
	return Ellipsoid{mean, distuv.ChiSquared{K: float64(n)}.Quantile(level), factor}, nil
}

// Ellipsoid is the region of the Gaussian with the draws' mean and covariance.
func (s Set) Ellipsoid(level float64) (Ellipsoid, error) {
	if s.Count() <= s.Dimension {
		return Ellipsoid{}, input.Errorf("%d draws cannot give a region in %d dimensions; take more draws", s.Count(), s.Dimension)
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, mat.NewDense(s.Count(), s.Dimension, s.Values), nil)
	return NewEllipsoid(s.Mean(), &covariance, level)
}

// Contains reports whether x is in the region.
func (e Ellipsoid) Contains(x []float64) bool {
	offset := floats.SubTo(make([]float64, len(x)), x, e.Centre)
	e.factor.Solve(offset)
	return kernel.Dot64(offset, offset) <= e.Limit
}
