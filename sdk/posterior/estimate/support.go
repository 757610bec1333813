package estimate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
)

// A Support is the Laplace approximation at a sparse estimate: a Gaussian on the unknowns that are not zero, and
// certainty about the rest. It knows nothing of the doubt about which unknowns those are, so it is too narrow.
type Support struct {
	estimate    []float64
	coordinates []int
	factor      dense.Triangle // of the Hessian
	sd          float64        // of each real part of the noise
}

// Support linearises at x, the result of [Dictionary.Lasso] with these penalties, or of [Dictionary.OMP] with nil.
// The noise has sd √E|·|².
func (d *Dictionary) Support(x, penalties []float64, noiseSD float64) (Support, error) {
	err := d.check(x, d.residual)
	if penalties == nil {
		penalties = make([]float64, len(d.norms))
	} else if err == nil {
		err = d.checkPenalties(penalties)
	}
	if err != nil {
		return Support{}, err
	}
	z, err := d.cover(x)
	if err != nil {
		return Support{}, err
	}
	active, hessian := d.hessian(z, penalties)
	factor, ok := dense.Cholesky(hessian, 1e-14)
	if !ok {
		return Support{}, input.Errorf("the columns on the support are dependent, so it has no covariance; raise the penalty, or use gibbs")
	}
	for r, k := range active {
		active[r] = d.members[k/d.parts]*d.parts + k%d.parts
	}
	return Support{slices.Clone(x), active, factor, noiseSD / math.Sqrt(float64(d.parts))}, nil
}

// hessian is that of the objective, on the coordinates of the working set whose unknowns are not zero.
// A complex modulus adds penalty/|z| across the direction of z.
func (d *Dictionary) hessian(z, penalties []float64) (active []int, h kernel.Matrix) {
	for k := range z {
		if modulus(d.of(z, k/d.parts)) > 0 {
			active = append(active, k)
		}
	}
	h = kernel.NewMatrix(len(active), len(active))
	for r, k := range active {
		for c, l := range active {
			h.Row(r)[c] = d.gram[k][l]
		}
		if k%d.parts == 1 {
			re, im := z[k-1], z[k]
			bend := penalties[d.members[k/2]] / math.Pow(re*re+im*im, 1.5)
			h.Row(r - 1)[r-1] += bend * im * im
			h.Row(r)[r-1] -= bend * re * im
			h.Row(r)[r] += bend * re * re
		}
	}
	return active, h
}

// Draw sets dst to a draw.
func (s Support) Draw(dst []float64, rng *rand.Rand) {
	noise := dense.Normal(make([]float64, len(s.coordinates)), rng)
	s.factor.SolveTransposed(noise)
	copy(dst, s.estimate)
	for r, k := range s.coordinates {
		dst[k] += s.sd * noise[r]
	}
}

// Variance is the variance of each real coordinate.
func (s Support) Variance() []float64 {
	variance, rows := make([]float64, len(s.estimate)), dense.Identity(len(s.coordinates))
	s.factor.SolveRows(rows)
	for r, k := range s.coordinates {
		variance[k] = s.sd * s.sd * kernel.Dot64(rows.Row(r), rows.Row(r))
	}
	return variance
}
