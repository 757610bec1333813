package posterior

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/sdk/posterior/approx"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

const atMode = "the Laplace approximation sees only the curvature at the mode, and is too narrow"

// sampleAtMode is the Laplace approximation. The Laplace prior's mode is the LASSO, and has curvature on its support.
// Where there is no Hessian to be had, as at the kinks of total variation, the last reweighting stands for it.
func sampleAtMode(ctx context.Context, m *model, o Options) (Result, error) {
	if m.family == Laplace && m.formed {
		return m.onSupport(ctx, o, m.dictionary(), spread(nil, m.n/m.parts, 1), atMode)
	}
	f, err := m.settle(ctx, false, m.iterations())
	if err != nil {
		return Result{}, err
	}
	if m.family != SBL || !m.formed || m.n > approx.MostDimensions {
		return m.collect(ctx, o, f.at, f.shortfall(atMode), around(f.at, f.deviation))
	}
	whitened := frame{origin: f.at, t: f.whitener}
	target := m.target(whitened, 0)
	g, err := approx.Laplace(ctx, target.Density, target.Initial)
	if err != nil {
		return Result{}, err
	}
	mode := make([]float64, m.n)
	whitened.place(mode, g.Mean)
	return m.collect(ctx, o, mode, atMode, func(_ context.Context, u []float64, rng *rand.Rand) error {
		v := make([]float64, m.n)
		g.Draw(v, rng)
		whitened.place(u, v)
		return nil
	})
}

func (m *model) mode(ctx context.Context) ([]float64, error) {
	if m.family == Laplace && m.formed {
		u := make([]float64, m.n)
		return u, m.dictionary().Lasso(ctx, u, m.y, spread(nil, m.n/m.parts, 1))
	}
	f, err := m.settle(ctx, false, min(m.iterations(), 100))
	return f.at, err
}

// sampleBootstrap resamples the measurements with replacement, and finds the mode again for each draw.
func sampleBootstrap(ctx context.Context, m *model, o Options) (Result, error) {
	mode, err := m.mode(ctx)
	if err != nil {
		return Result{}, err
	}
	const shortfall = "the bootstrap shows how the mode moves with the data, and nothing of what the data cannot see"
	return m.collect(ctx, o, mode, shortfall, func(ctx context.Context, u []float64, rng *rand.Rand) error {
		again, err := m.resample(rng).mode(ctx)
		copy(u, again)
		return err
	})
}

// resample weights each row by the root of the number of times that it was drawn.
func (m *model) resample(rng *rand.Rand) *model {
	counts := make([]float64, len(m.y)/m.parts)
	for range counts {
		counts[rng.IntN(len(counts))]++
	}
	for i, count := range counts {
		counts[i] = math.Sqrt(count)
	}
	again, weights := *m, spread(counts, len(m.y), 1)
	again.y = floats.MulTo(make([]float64, len(m.y)), weights, m.y)
	if again.b = operator.Product(operator.Diagonal(weights), m.b); m.formed {
		again.form(dense.Of(m.n, len(m.y), operator.Columns(again.b)))
	}
	return &again
}
