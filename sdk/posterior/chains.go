package posterior

import (
	"cmp"
	"context"
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// sampleChains runs one of the Markov chain methods.
func sampleChains(ctx context.Context, m *model, o Options) (Result, error) {
	m.compress()
	sampler, err := m.sampler(ctx, o)
	if err != nil {
		return Result{}, err
	}
	o.MostThin = cmp.Or(o.MostThin, m.affordableThin(o))
	set, report, err := mcmc.Run(ctx, sampler, o.Options)
	if err != nil {
		return Result{}, err
	}
	result := Result{Draws: set, Estimate: set.Mean(), Chains: &report}
	if o.Method == MYULA && o.Textbook {
		result.Approximation = "without a Metropolis test, the step size and the smoothing bias the draws"
	}
	return result, nil
}

// affordableThin lets chains that have not mixed run on for about a minute of one core.
// It counts arithmetic and not time, so that the draws depend on the seed alone.
func (m *model) affordableThin(o Options) int {
	const budget = 3e11
	n, side := float64(m.n), float64(min(m.n, len(m.y)))
	step := 2*float64(operator.Work(m.b)) + 100*n + 2000
	switch {
	case o.Method == NUTS || o.Method == HMC:
		step *= 200
	case o.Method == Gibbs && m.formed && m.isWide():
		step = 10*step + side*side*n
	case o.Method == Gibbs && m.formed:
		step = 10*step + n*n*n/3
	case o.Method == Gibbs || o.Method == PCN && m.family == MRF && !m.formed:
		step *= 400
	case m.formed && !m.isWide():
		step += n * n
	}
	options, _ := o.Complete(m.n)
	return int(min(max(budget/step/float64(options.Chains*options.Draws), 1), 4096))
}

func (m *model) sampler(ctx context.Context, o Options) (mcmc.Sampler, error) {
	switch {
	case o.Method == Gibbs:
		return gibbs{m}, nil
	case o.Method == PCN && (o.Textbook || !m.formed):
		return m.priorPCN(o)
	}
	f, metric, err := m.frame(ctx, o)
	if err != nil {
		return nil, err
	}
	target, tuning := m.target(f, m.rounding(f)), mcmc.Tuning{Step: o.Step, Metric: metric}
	switch o.Method {
	case RandomWalk:
		if m.formed || o.Textbook {
			tuning.Metric = mcmc.Unit // without gradients, what it would learn is noisier than what it has
		}
		return mcmc.RandomWalk{Target: target, Tuning: tuning}, nil
	case PCN:
		posterior := target.Density
		target.Density = func(v, _ []float64) float64 { return posterior(v, nil) + kernel.Dot64(v, v)/2 }
		return mcmc.PCN{Target: target, Tuning: tuning}, nil
	case MYULA:
		return m.myula(f, tuning, o.Textbook), nil
	case HMC:
		return mcmc.HMC{Target: target, Tuning: tuning}, nil
	}
	return mcmc.NUTS{Target: target, Tuning: tuning}, nil
}

// frame gives the chains coordinates in which a Gaussian fit of the posterior is standard normal, and says what is left
// for warm-up to learn. The fit only speeds them up: they evaluate the true density.
func (m *model) frame(ctx context.Context, o Options) (frame, mcmc.Metric, error) {
	if o.Textbook {
		return m.priorFrame(), mcmc.Correlated, nil
	}
	iterations := 30
	if !m.formed {
		iterations = 1
	}
	f, err := m.settle(ctx, true, iterations)
	switch {
	case err != nil:
		return frame{}, 0, err
	case !m.formed:
		for j, variance := range f.jacobi {
			f.jacobi[j] = math.Sqrt(variance)
		}
		return frame{origin: f.at, t: operator.Diagonal(f.jacobi)}, mcmc.Diagonal, nil
	}
	whitened := frame{origin: f.at, t: f.whitener}
	if !o.Direct {
		whitened.weights = f.weights
	}
	if !m.isWide() && m.n <= 256 { // while it fits the cache, a product beats substitution
		whitened.t = matrixOperator(rowsOf(f.whitener))
	}
	if m.family.isGaussian() {
		return whitened, mcmc.Unit, nil
	}
	return whitened, mcmc.Diagonal, nil
}

func (m *model) priorFrame() frame {
	return frame{origin: make([]float64, m.n), t: operator.Diagonal(spread(nil, m.n, 1))}
}

// priorPCN proposes from the prior, and so accepts on the likelihood alone.
func (m *model) priorPCN(o Options) (mcmc.Sampler, error) {
	if !m.family.isGaussian() {
		return nil, input.Errorf("textbook or matrix-free pcn proposes from a Gaussian prior, which %s is not; use myula or gibbs", m.family)
	}
	s := mcmc.PCN{Target: mcmc.Target{Density: m.likelihood, Initial: make([]float64, m.n), Transform: m.lift}, Tuning: mcmc.Tuning{Step: o.Step}}
	if m.family == MRF {
		s.Prior = m.unmeasured().given(m.startingWeights()).deviation
	}
	return s, nil
}

// myula smooths over λ = 1/L, where L is the likelihood's greatest curvature, and at most a tenth of the prior's scale.
// Unadjusted, its step γ is a quarter of the reciprocal of the whole density's greatest curvature.
func (m *model) myula(f frame, tuning mcmc.Tuning, unadjusted bool) mcmc.Sampler {
	response := make([]float64, len(m.y))
	curvature := dense.Greatest(m.n, func(u []float64) {
		m.b.Apply(response, u)
		m.b.Adjoint(u, response)
	})
	lambda := min(1/curvature, 0.1)
	if unadjusted {
		prior := float64(1 + m.parts)
		if m.family.onGrid() {
			prior = 4 * float64(m.terms.group/m.parts)
		}
		if m.family == Laplace || m.family == TV {
			prior /= lambda
		}
		tuning.Step = cmp.Or(tuning.Step, math.Sqrt(0.5/(curvature+prior)))
	}
	return mcmc.Langevin{Target: m.target(f, lambda), Tuning: tuning, Unadjusted: unadjusted}
}
