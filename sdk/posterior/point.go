package posterior

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/estimate"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

const onSupport = "the covariance on the support ignores all doubt about which unknowns are zero, and is too narrow"

func (m *model) dictionary() *estimate.Dictionary {
	if m.parts == 2 {
		return estimate.NewDictionary(operator.AsComplex(m.b))
	}
	return estimate.NewDictionary(m.b)
}

// needIndependent refuses a prior covariance, which would mix the unknowns that are to be sparse.
func (m *model) needIndependent(method Method) error {
	if _, ok := m.root.(operator.Diagonal); !ok {
		return input.Errorf("the method %s cannot use prior_cov; leave it out, or use exact", method)
	}
	return nil
}

// threshold is in the model's units, in which each real part of the noise has sd 1.
func (m *model) threshold(o Options) float64 {
	universal := math.Sqrt(2 * math.Log(float64(max(m.n/m.parts, 2))))
	return cmp.Or(o.Threshold, universal) * math.Sqrt(float64(m.parts))
}

// sampleMatched puts the noise floor around the matched filter's output.
func sampleMatched(ctx context.Context, m *model, o Options) (Result, error) {
	d, output := m.dictionary(), make([]float64, m.n)
	if err := cmp.Or(m.needIndependent(Matched), d.Matched(output, m.y)); err != nil {
		return Result{}, err
	}
	const shortfall = "the matched filter's spread is its noise floor, which leaves out the sidelobes of other unknowns"
	return m.collect(ctx, o, output, shortfall, around(output, func(_ context.Context, u []float64, rng *rand.Rand) error {
		return d.Matched(u, dense.Normal(make([]float64, len(m.y)), rng))
	}))
}

func sampleLasso(ctx context.Context, m *model, o Options) (Result, error) {
	d := m.dictionary()
	return m.onSupport(ctx, o, d, d.Penalties(m.threshold(o)), onSupport)
}

func sampleOMP(ctx context.Context, m *model, o Options) (Result, error) {
	return m.onSupport(ctx, o, m.dictionary(), nil, onSupport)
}

// onSupport draws around the LASSO with these penalties, or around OMP if there are none.
func (m *model) onSupport(ctx context.Context, o Options, d *estimate.Dictionary, penalties []float64, shortfall string) (Result, error) {
	u, err := make([]float64, m.n), m.needIndependent(o.Method)
	switch {
	case err != nil:
	case penalties == nil:
		err = d.OMP(ctx, u, m.y, m.threshold(o), m.n)
	default:
		err = d.Lasso(ctx, u, m.y, penalties)
	}
	if err != nil {
		return Result{}, err
	}
	support, err := d.Support(u, penalties, math.Sqrt(float64(m.parts)))
	if err != nil {
		return Result{}, err
	}
	return m.collect(ctx, o, u, shortfall, func(_ context.Context, u []float64, rng *rand.Rand) error {
		support.Draw(u, rng)
		return nil
	})
}
