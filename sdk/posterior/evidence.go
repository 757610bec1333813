package posterior

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// sampleEvidence is sparse Bayesian learning (Tipping 2001). It gives each unknown the prior variance that maximises
// the evidence, drops those for which that is zero, and draws from the Gaussian posterior of the rest.
// The result does not depend on the prior's scale.
func sampleEvidence(ctx context.Context, m *model, o Options) (Result, error) {
	if err := cmp.Or(m.needIndependent(Evidence), m.needMatrix("sbl", "vb with the sbl prior")); err != nil {
		return Result{}, err
	}
	l := newLearner(m)
	f, err := l.learn(ctx)
	if err != nil {
		return Result{}, err
	}
	mean := make([]float64, m.n)
	l.scatter(mean, f.at)
	shortfall := f.shortfall("sparse Bayesian learning takes the variances that it fitted as known, and is too narrow")
	return m.collect(ctx, o, mean, shortfall, around(mean, func(ctx context.Context, u []float64, rng *rand.Rand) error {
		deviation := make([]float64, l.n)
		err := f.deviation(ctx, deviation, rng)
		l.scatter(u, deviation)
		return err
	}))
}

// A learner is a model of the unknowns that have not been dropped. It takes over the matrix of the whole.
type learner struct {
	model
	kept    []int // the coordinates of the whole
	weights []float64
}

// newLearner shares the measurements' energy equally among the columns.
func newLearner(m *model) *learner {
	l := &learner{model: *m, kept: make([]int, m.n), weights: make([]float64, m.n)}
	l.family = SBL
	share := max(kernel.Dot64(m.y, m.y), float64(len(m.y))) / float64(m.n)
	for j := range l.kept {
		column := m.columns.Row(j - j%m.parts)
		l.kept[j], l.weights[j] = j, kernel.Dot64(column, column)/share
	}
	l.prune(false)
	return l
}

func (l *learner) learn(ctx context.Context) (f fit, err error) {
	for range l.iterations() {
		f.conditional = l.given(slices.Clone(l.weights))
		if f.at, err = f.mean(ctx); err != nil {
			return f, err
		}
		if f.settled = l.update(f.at, l.marginals(f.whitener)); f.settled || ctx.Err() != nil {
			return f, ctx.Err()
		}
		l.prune(!l.isWide())
	}
	f.conditional = l.given(slices.Clone(l.weights))
	f.at, err = f.mean(ctx)
	return f, err
}

// marginals is the posterior variance of each coordinate. Both parts of a complex unknown have the same.
func (l *learner) marginals(w whitener) []float64 {
	if t, ok := w.(tall); ok && l.n > 0 {
		return spread(t.c.InverseDiagonal(l.parts), l.n, 1)
	}
	return w.variances(operator.Diagonal(spread(nil, l.n, 1)))
}

// update is MacKay's: each weight becomes γ/μ², where γ = 1 − weight·variance says how well the data determine the
// unknown. A weight of zero marks an unknown to drop: one that is barely determined, and whose evidence is greatest
// with no variance at all (Faul and Tipping 2002). It reports whether all have settled.
func (l *learner) update(mean, variances []float64) (settled bool) {
	const tolerance = 1e-3
	barely := min(0.01, 0.1*float64(len(l.y))/float64(l.n)) // well below the average
	settled = true
	for j := 0; j < l.n; j += l.parts {
		weight, energy := l.weights[j], squaredNorm(mean[j:j+l.parts])/float64(l.parts)
		determined := 1 - weight*variances[j]
		next := determined / energy
		if determined < barely && energy < determined*variances[j] || !(next > 0 && next < math.MaxFloat64) {
			next = 0
		}
		settled = settled && next > 0 && math.Abs(math.Log(next/weight))*determined < tolerance
		for k := range l.parts {
			l.weights[j+k] = next
		}
	}
	return settled
}

// prune drops the unknowns whose weight is zero. What is known of BᵀB is kept, since the long end of the iteration
// drops one unknown at a time.
func (l *learner) prune(gramKnown bool) {
	var left []int
	for j, weight := range l.weights {
		if n := len(left); weight > 0 {
			copy(l.columns.Row(n), l.columns.Row(j))
			l.kept[n], l.weights[n], left = l.kept[j], weight, append(left, j)
		}
	}
	n, columns, old := len(left), l.columns, l.gram
	if n == l.n {
		return
	}
	l.n, l.terms.n, l.kept, l.weights, columns.Rows = n, n, l.kept[:n], l.weights[:n], n
	if l.form(columns); gramKnown {
		whole, gram := old(), kernel.NewMatrix(n, n)
		for a, i := range left {
			for b, j := range left[:a+1] {
				gram.Row(a)[b] = whole.Row(i)[j]
			}
		}
		l.gram = func() kernel.Matrix { return gram }
	}
}

func (l *learner) scatter(whole, part []float64) {
	clear(whole)
	for i, j := range l.kept {
		whole[j] = part[i]
	}
}
