package posterior

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
)

// DrawPrior draws x from the prior. Total variation can be drawn from only on a line, and starts at the prior's mean.
func (p Problem) DrawPrior(ctx context.Context, rng *rand.Rand) ([]float64, error) {
	m, err := newModel(p, true)
	if err != nil {
		return nil, err
	}
	u := dense.Normal(make([]float64, m.n), rng)
	switch {
	case m.family == MRF:
		err = m.unmeasured().given(m.startingWeights()).deviation(ctx, u, rng)
	case m.family == TV && m.terms.side*m.parts < m.n:
		err = input.Errorf("the tv prior can be drawn from only on a line, not on the grid %v; use the mrf prior, or a sparse scene", p.Prior.Grid)
	case m.family != Gaussian:
		m.mix(u, rng)
	}
	return m.lifted(u), err
}

// mix gives standard normal values the scales of the model's family.
func (m *model) mix(u []float64, rng *rand.Rand) {
	halfCauchy := func() float64 { return math.Tan(math.Pi / 2 * rng.Float64()) }
	global := halfCauchy()
	for j := 0; j < m.n; j += m.parts {
		var sd float64
		switch m.family {
		case Horseshoe:
			sd = global * halfCauchy()
		case SBL:
			sd = 1 / math.Abs(rng.NormFloat64())
		default:
			sd = math.Sqrt(distuv.Gamma{Alpha: float64(1+m.parts) / 2, Beta: 0.5, Src: rng}.Rand())
		}
		if floats.Scale(sd, u[j:j+m.parts]); m.family == TV && j > 0 {
			floats.Add(u[j:j+m.parts], u[j-m.parts:j])
		}
	}
}

// Measure is the problem with y replaced by Ax and fresh noise. The problem must pass [Problem.Check].
func (p Problem) Measure(x []float64, rng *rand.Rand) Problem {
	s := p.A.Shape()
	p.Y = make([]float64, s.Rows)
	p.A.Apply(p.Y, x)
	for i, sd := range spread(p.NoiseSD, s.Rows, 1/math.Sqrt(float64(s.Parts()))) {
		p.Y[i] += sd * rng.NormFloat64()
	}
	return p
}
