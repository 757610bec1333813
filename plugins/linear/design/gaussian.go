package design

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A gaussian weighs actions under a Gaussian with covariance Σ. With W the whitened rows of an action and LLᵀ = I + WΣWᵀ,
// taking it subtracts UᵀU from Σ, where U = L⁻¹WΣ. So it removes the variance ‖U‖², and brings the information log det L.
//
// Only WΣ is kept, so that memory grows with the size of A, not with the square of the unknowns.
type gaussian struct {
	w, wSigma   *mat.Dense // for all actions, one below the other
	rows        int        // of one action
	information bool
}

// prior returns the setup's own prior.
func prior(setup model.Setup) *gaussian {
	if setup.PriorCov.IsZero() {
		variances, _ := array.Values[float64](setup.PriorSD)
		return diagonal(setup, floats.MulTo(make([]float64, len(variances)), variances, variances))
	}
	g := &gaussian{w: setup.Stacked(), wSigma: &mat.Dense{}}
	g.rows = g.w.RawMatrix().Rows / setup.Actions()
	g.wSigma.Mul(g.w, mat.DenseCopyOf(setup.Covariance()))
	return g
}

// sampled returns the prior that a case's samples suggest: each unknown gets its mean square about the prior mean as its
// variance. That is the step of sparse Bayesian learning, and draws the design to where something has been seen.
func sampled(setup model.Setup, samples array.Array) (*gaussian, error) {
	n := setup.Unknowns()
	draws, err := array.Values[complex128](samples)
	if err != nil || len(draws) != n*samples.Len() {
		return nil, input.Errorf("the samples are %v, where draws of %d unknowns are needed", samples, n)
	}
	mean, _ := array.Values[complex128](setup.PriorMean)
	variances := make([]float64, n)
	for i, x := range draws {
		d := x - mean[i%n]
		variances[i%n] += (real(d)*real(d) + imag(d)*imag(d)) / float64(samples.Len())
	}
	return diagonal(setup, variances), nil
}

// diagonal returns the Gaussian of independent unknowns with the given E|·|².
func diagonal(setup model.Setup, variances []float64) *gaussian {
	w := setup.Stacked()
	rows, columns := w.Dims()
	parts := columns / len(variances)
	g := &gaussian{w: w, wSigma: &mat.Dense{}, rows: rows / setup.Actions()}
	g.wSigma.Apply(func(_, j int, v float64) float64 { return v * variances[j/parts] / float64(parts) }, w)
	return g
}

// update returns an action's U and log det L, by taking its rows one at a time.
func (g *gaussian) update(action int) (u *mat.Dense, logDet float64) {
	u = mat.NewDense(g.rows, g.w.RawMatrix().Cols, nil)
	for r := range g.rows {
		w, row := g.w.RawRowView(action*g.rows+r), u.RawRowView(r)
		copy(row, g.wSigma.RawRowView(action*g.rows+r))
		for earlier := range r {
			floats.AddScaled(row, -floats.Dot(w, u.RawRowView(earlier)), u.RawRowView(earlier))
		}
		variance := 1 + max(0, floats.Dot(w, row))
		floats.Scale(1/math.Sqrt(variance), row)
		logDet += math.Log(variance) / 2
	}
	return u, logDet
}

func (g *gaussian) Gain(action int) float64 {
	u, gain := g.update(action)
	if !g.information {
		gain = floats.Dot(u.RawMatrix().Data, u.RawMatrix().Data)
	}
	// Symmetric problems have exact ties, which round-off should not decide.
	fraction, exponent := math.Frexp(gain)
	return math.Ldexp(float64(float32(fraction)), exponent)
}

func (g *gaussian) Plan(action int) {
	u, _ := g.update(action)
	for i := range g.w.RawMatrix().Rows {
		for r := range g.rows {
			floats.AddScaled(g.wSigma.RawRowView(i), -floats.Dot(g.w.RawRowView(i), u.RawRowView(r)), u.RawRowView(r))
		}
	}
}
