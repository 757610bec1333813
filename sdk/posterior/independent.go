package posterior

import (
	"context"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
)

// A drawer sets u to a draw that does not depend on earlier ones.
type drawer func(ctx context.Context, u []float64, rng *rand.Rand) error

// independent makes a drawer a sampler, so that it is seeded, spread over cores and cancelled as chains are.
type independent struct {
	*model
	draw drawer
	rng  *rand.Rand
	u    []float64
}

func (s independent) Dimension() int { return s.n }

func (s independent) Start(_ context.Context, rng *rand.Rand, _ int) (mcmc.Chain, error) {
	s.rng, s.u = rng, make([]float64, s.n)
	return s, nil
}

func (s independent) Step(ctx context.Context) (mcmc.Move, error) {
	return mcmc.Move{}, s.draw(ctx, s.u, s.rng)
}

func (s independent) Draw(dst []float64) { s.lift(dst, s.u) }

// collect makes a result from an estimate of u and a drawer.
func (m *model) collect(ctx context.Context, o Options, estimate []float64, approximation string, draw drawer) (Result, error) {
	set, err := mcmc.Collect(ctx, independent{model: m, draw: draw}, o.Options)
	return Result{Draws: set, Estimate: m.lifted(estimate), Approximation: approximation}, err
}

// around adds a centre to deviations.
func around(centre []float64, deviation drawer) drawer {
	return func(ctx context.Context, u []float64, rng *rand.Rand) error {
		err := deviation(ctx, u, rng)
		kernel.AddScaled(u, 1, centre)
		return err
	}
}

// needMatrix refuses a model that cannot be factored.
func (m *model) needMatrix(what, alternative string) error {
	if m.formed {
		return nil
	}
	return input.Errorf("%s needs a matrix, of at most %d real elements and a side of at most %d; use %s, which is matrix-free",
		what, mostElements, mostSide, alternative)
}

func sampleExact(ctx context.Context, m *model, o Options) (Result, error) {
	if err := m.needMatrix("exact", "perturb"); err != nil {
		return Result{}, err
	}
	return sampleVariational(ctx, m, o)
}

func samplePerturbed(ctx context.Context, m *model, o Options) (Result, error) {
	f, err := m.settle(ctx, false, 1)
	if err != nil {
		return Result{}, err
	}
	return m.collect(ctx, o, f.at, "", around(f.at, f.perturb))
}

// sampleVariational fits q(u)·q(weights). With a Gaussian prior there are no weights to fit, and it is exact.
func sampleVariational(ctx context.Context, m *model, o Options) (Result, error) {
	f, err := m.settle(ctx, true, m.iterations())
	if err != nil {
		return Result{}, err
	}
	return m.collect(ctx, o, f.at, f.shortfall("variational Bayes fits a Gaussian, which is usually too narrow"), around(f.at, f.deviation))
}

// iterations is the most that a fit may take.
func (m *model) iterations() int {
	if m.formed {
		return 1000
	}
	return 15
}

// shortfall is what to say of a fit as an approximation.
func (f fit) shortfall(usual string) string {
	switch {
	case f.family.isGaussian():
		return ""
	case !f.settled:
		return usual + ", and its iteration was stopped before it settled"
	}
	return usual
}
