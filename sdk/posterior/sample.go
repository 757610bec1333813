package posterior

import (
	"context"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// A Method is a way to draw from a posterior, or from something that stands in for it.
type Method string

// The methods that draw from the posterior itself.
const (
	Exact      Method = "exact"   // a Cholesky factor
	Perturb    Method = "perturb" // perturb and solve, with no matrix if there are many unknowns
	Gibbs      Method = "gibbs"
	RandomWalk Method = "rwmh"
	PCN        Method = "pcn"
	MYULA      Method = "myula"
	HMC        Method = "hmc"
	NUTS       Method = "nuts"
)

// The approximations. [Result.Approximation] says how each falls short.
const (
	AtMode      Method = "laplace" // the Laplace approximation
	Variational Method = "vb"
	Evidence    Method = "sbl" // sparse Bayesian learning: each variance maximises the evidence
	Bootstrap   Method = "bootstrap"
	Matched     Method = "matched" // these three use no more of the prior than its mean
	Lasso       Method = "lasso"
	OMP         Method = "omp"
)

// IsChain reports whether the method, or the default one for the prior, runs Markov chains.
func (m Method) IsChain(prior Family) bool {
	return m == "" && !(Prior{Family: prior}).family().isGaussian() || slices.Contains([]Method{Gibbs, RandomWalk, PCN, MYULA, HMC, NUTS}, m)
}

// A recipe is a method, and the priors that it serves.
type recipe struct {
	method Method
	serves func(Family) bool
	sample func(context.Context, *model, Options) (Result, error)
}

func anyPrior(Family) bool     { return true }
func hasDensity(f Family) bool { return f != Horseshoe }

var recipes = []recipe{
	{Exact, Family.isGaussian, sampleExact},
	{Perturb, Family.isGaussian, samplePerturbed},
	{Gibbs, anyPrior, sampleChains},
	{RandomWalk, hasDensity, sampleChains},
	{PCN, hasDensity, sampleChains},
	{MYULA, hasDensity, sampleChains},
	{HMC, hasDensity, sampleChains},
	{NUTS, hasDensity, sampleChains},
	{AtMode, hasDensity, sampleAtMode},
	{Variational, anyPrior, sampleVariational},
	{Evidence, func(f Family) bool { return f == SBL || f == Gaussian }, sampleEvidence},
	{Bootstrap, hasDensity, sampleBootstrap},
	{Matched, anyPrior, sampleMatched},
	{Lasso, anyPrior, sampleLasso},
	{OMP, anyPrior, sampleOMP},
}

// Methods lists the methods by name.
func Methods() []string { return methodsFor(Gaussian) }

func methodsFor(family Family) (all []string) {
	for _, r := range recipes {
		if r.serves(family) {
			all = append(all, string(r.method))
		}
	}
	return all
}

// Options choose a method and how long it runs. A zero takes the default.
type Options struct {
	// Method is by default [Gibbs], or for a Gaussian prior [Exact], or [Perturb] if that is too large.
	Method Method
	mcmc.Options
	// Step fixes the step size of a chain: β, for pCN.
	Step float64
	// Textbook runs a chain as it was published. Otherwise chains move in coordinates that whiten a Gaussian fit of
	// the posterior, pCN proposes from that fit and not from the prior, and MYULA has a Metropolis test.
	Textbook bool
	// Direct has a chain evaluate the likelihood at every step, so that its draws do not rest on the fit's factor.
	// It is slower.
	Direct bool
	// MatrixFree only ever applies the operator. Otherwise that is so when its matrix would be too large to factor.
	MatrixFree bool
	// Threshold is, in noise sd, what a column must explain to enter [Lasso] or [OMP]; √(2 ln n) by default.
	Threshold float64
}

// Check refuses a method that is unknown or cannot serve the prior.
func (o Options) Check(family Family) error {
	family = Prior{Family: family}.family()
	switch serving := methodsFor(family); {
	case !slices.Contains(Families(), string(family)):
		return input.Unknown("prior", string(family), Families())
	case o.Method != "" && !slices.Contains(Methods(), string(o.Method)):
		return input.Unknown("method", string(o.Method), Methods())
	case o.Method != "" && !slices.Contains(serving, string(o.Method)):
		serving = serving[:slices.Index(serving, string(Matched))] // from there on they ignore the prior
		return input.Errorf("the method %s cannot serve the %s prior; use one of %s", o.Method, family, strings.Join(serving, ", "))
	case !(o.Threshold >= 0 && o.Step >= 0):
		return input.Errorf("the step size and the threshold must be positive")
	}
	return nil
}

// Sample draws from the problem's posterior. Chains that have not mixed are no error: see [Result.Warning].
func Sample(ctx context.Context, p Problem, o Options) (Result, error) {
	if err := o.Check(p.Prior.Family); err != nil {
		return Result{}, err
	}
	if err := p.Check(); err != nil {
		return Result{}, err
	}
	complete, err := o.Complete(p.A.Shape().Cols) // before the model takes any memory
	if err != nil {
		return Result{}, err
	}
	m, err := newModel(p, o.MatrixFree)
	if err != nil {
		return Result{}, err
	}
	const copied = 64 // coordinates of all the draws, twice over, while they are summed up
	if err := ram.Check(m.factorBytes + 8*complete.Chains*complete.Draws*(m.n+2*min(m.n, copied))); err != nil {
		return Result{}, err
	}
	switch {
	case o.Method != "":
	case !m.family.isGaussian():
		o.Method = Gibbs
	case m.formed:
		o.Method = Exact
	default:
		o.Method = Perturb
	}
	result, err := recipes[slices.Index(Methods(), string(o.Method))].sample(ctx, m, o)
	if err == nil && checkFinite("", result.Draws.Values) != nil {
		return Result{}, input.Errorf("the draws overflowed; bring A, y and the prior nearer to the scale of noise_sd")
	}
	result.Method = o.Method
	return result, err
}
