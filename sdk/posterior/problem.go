package posterior

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// A Problem is y = Ax + noise, with a prior on x. The noise is Gaussian and independent.
type Problem struct {
	A       operator.Operator
	Y       []float64
	NoiseSD []float64 // one for all measurements, or one for each
	Prior   Prior
}

// A Prior is a distribution of u = (x − Mean)/Scale. The zero Prior is the standard normal.
type Prior struct {
	Family Family
	Mean   []float64 // zero if nil
	Scale  []float64 // one for all unknowns, or one for each; 1 if nil
	// Covariance, row by row, replaces Scale in a [Gaussian] prior. If complex it is E[(x − Mean)(x − Mean)ᴴ].
	Covariance []float64
	// Grid is the shape of the unknowns, in C order, for [MRF] and [TV]. If nil they lie in a line.
	Grid []int
}

// With is the prior with another family and grid, and, unless scale is 0, with that in place of its scale or covariance.
func (p Prior) With(family Family, scale float64, grid []int) Prior {
	if p.Family, p.Grid = family, grid; scale != 0 {
		p.Scale, p.Covariance = []float64{scale}, nil
	}
	return p
}

// A Family is a kind of prior. D takes the difference from each point of the grid to the next, along every axis.
type Family string

// The families.
const (
	// Gaussian makes each uⱼ standard normal.
	Gaussian Family = "gaussian"
	// MRF is the Gaussian Markov random field of precision DᵀD + I/s², where s is the grid's longest side.
	MRF Family = "mrf"
	// Laplace has the density exp(−Σ|uⱼ|).
	Laplace Family = "laplace"
	// TV is isotropic total variation, exp(−Σ‖(Du)ⱼ‖). It says nothing of the level of x, so the data must.
	TV Family = "tv"
	// Horseshoe gives uⱼ the sd τ·λⱼ, where τ and each λⱼ are half-Cauchy.
	Horseshoe Family = "horseshoe"
	// SBL, the prior of sparse Bayesian learning, gives each uⱼ its own precision from Gamma(½, ½).
	SBL Family = "sbl"
)

// Families lists the families by name.
func Families() []string { return names(Gaussian, MRF, Laplace, TV, Horseshoe, SBL) }

func names[T ~string](values ...T) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = string(v)
	}
	return all
}

func (f Family) isGaussian() bool { return f == Gaussian || f == MRF }
func (f Family) onGrid() bool     { return f == MRF || f == TV }
func (p Prior) family() Family    { return cmp.Or(p.Family, Gaussian) }

// Check refuses a problem whose parts do not fit together.
func (p Problem) Check() error {
	if p.A == nil || p.A.Shape().Cols < 1 {
		return input.Errorf("the problem has no operator A, or no unknowns")
	}
	s := p.A.Shape()
	if len(p.Y) != s.Rows {
		return input.Errorf("A has %d rows, but y has %d values", s.Rows/s.Parts(), len(p.Y)/s.Parts())
	}
	return cmp.Or(checkFinite("y", p.Y), checkPositive("noise_sd", p.NoiseSD, s.Rows/s.Parts(), "measurements"), p.Prior.check(s))
}

// Misfit is the root mean square of y − Ax, in noise sd. It is about 1 for the true x, and 0 with no measurements.
func (p Problem) Misfit(x []float64) float64 {
	residual := make([]float64, len(p.Y))
	p.A.Apply(residual, x)
	floats.Sub(residual, p.Y)
	floats.Div(residual, spread(p.NoiseSD, len(p.Y), 1))
	return floats.Norm(residual, 2) / math.Sqrt(float64(max(len(p.Y)/p.A.Shape().Parts(), 1)))
}

func (p Prior) check(s operator.Shape) error {
	n, family := s.Cols/s.Parts(), p.family()
	switch {
	case !slices.Contains(Families(), string(family)):
		return input.Unknown("prior", string(family), Families())
	case p.Mean != nil && len(p.Mean) != s.Cols:
		return input.Errorf("A has %d columns, but prior_mean has %d values", n, len(p.Mean)/s.Parts())
	case p.Covariance != nil && p.Scale != nil:
		return input.Errorf("the prior has both prior_cov and prior_sd (its scale); keep one")
	case p.Covariance != nil && family != Gaussian:
		return input.Errorf("the %s prior cannot use prior_cov; give it a scale, or use the gaussian prior", family)
	case p.Covariance != nil && len(p.Covariance) != n*s.Cols:
		return input.Errorf("A has %d columns, but prior_cov has %d values, not %d by %d", n, len(p.Covariance)/s.Parts(), n, n)
	case p.Grid != nil && !fills(p.Grid, n):
		return input.Errorf("a grid of shape %v does not hold the %d unknowns", p.Grid, n)
	case family.onGrid() && len(p.Scale) > 0 && slices.Min(p.Scale) < slices.Max(p.Scale):
		return input.Errorf("the %s prior compares neighbours, so it needs one scale for all unknowns", family)
	case p.Scale != nil:
		if err := checkPositive("prior_sd", p.Scale, n, "unknowns"); err != nil {
			return err
		}
	}
	return cmp.Or(checkFinite("prior_mean", p.Mean), checkFinite("prior_cov", p.Covariance))
}

func fills(grid []int, n int) bool {
	for _, side := range grid {
		if side < 1 || n%side != 0 {
			return false
		}
		n /= side
	}
	return n == 1
}

func checkFinite(name string, values []float64) error {
	if slices.ContainsFunc(values, func(v float64) bool { return v*0 != 0 }) {
		return input.Errorf("%s holds NaN or an infinity; every value must be finite", name)
	}
	return nil
}

func checkPositive(name string, values []float64, count int, of string) error {
	if len(values) != 1 && len(values) != count {
		return input.Errorf("%s has %d values; give one, or one for each of the %d %s", name, len(values), count, of)
	}
	if i := slices.IndexFunc(values, func(v float64) bool { return !(v > 0 && v <= math.MaxFloat64) }); i >= 0 {
		return input.Errorf("%s must be positive and finite, not %v", name, values[i])
	}
	return nil
}

// spread gives each of n real coordinates factor times its value: the only one, or that of its unknown.
func spread(values []float64, n int, factor float64) []float64 {
	all := slices.Repeat([]float64{factor}, n)
	for i := 0; i < n && len(values) > 0; i++ {
		all[i] *= values[i/(n/len(values))]
	}
	return all
}
