package posterior

import (
	"strings"

	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/posterior/diagnose"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
)

// A Result is draws, and what to make of them.
type Result struct {
	Method Method
	Draws  draws.Set
	// Estimate is the posterior mean, or the point that an approximation is built on.
	Estimate []float64
	// Chains is nil if the draws are independent.
	Chains *mcmc.Report
	// Approximation says how the method departs from the posterior. It is empty if it does not.
	Approximation string
}

// Mixed reports whether the draws are independent, or come from chains that have mixed.
func (r Result) Mixed() bool { return r.Chains == nil || r.Chains.Mixed() }

// Warning says why the draws must not be taken for the posterior, if chains have not mixed. Otherwise it is empty.
func (r Result) Warning() string {
	if r.Mixed() {
		return ""
	}
	return "the chains have not mixed, so these draws are not the posterior: " + strings.Join(r.Chains.Faults(), "; ")
}

// Bundle lays the result out as a DRAWS.npz file, with credible intervals at the given level.
//
//	draws                         (chain, draw, unknown)
//	estimate                      (unknown)
//	equal_tailed, highest_density (2, unknown): the lower ends and the upper; if complex, of each part
//	level, mixed                  scalars; mixed is 1 or 0
//	rhat, ess_bulk, ess_tail, mcse  from chains only: (unknown), or (unknown, 2) if complex
func (r Result) Bundle(p Problem, level float64) array.Bundle {
	n, size := p.Unknowns(), r.Draws.Dimension
	equalTailed, highest := make([]float64, 2*size), make([]float64, 2*size)
	const share = 32 // coordinates for a core at a time
	parallel.For((size+share-1)/share, func(i int) {
		for j, values := range r.Draws.Coordinates(i*share, min((i+1)*share, size)) {
			marginal := draws.NewMarginal(values)
			e, h := marginal.EqualTailed(level), marginal.HighestDensity(level)
			equalTailed[j], equalTailed[size+j], highest[j], highest[size+j] = e.Low, e.High, h.Low, h.High
		}
	})
	b := array.Bundle{
		"draws": p.Array(r.Draws.Values, r.Draws.Chains, r.Draws.Length, n), "estimate": p.Array(r.Estimate, n),
		"equal_tailed": p.Array(equalTailed, 2, n), "highest_density": p.Array(highest, 2, n),
		"level": array.Scalar(level), "mixed": array.Scalar(map[bool]uint8{true: 1}[r.Mixed()]),
	}
	if r.Chains == nil {
		return b
	}
	shape := []int{n, 2}[:size/n]
	for name, field := range map[string]func(diagnose.Statistics) float64{
		"rhat":     func(s diagnose.Statistics) float64 { return s.RHat },
		"ess_bulk": func(s diagnose.Statistics) float64 { return s.BulkESS },
		"ess_tail": func(s diagnose.Statistics) float64 { return s.TailESS },
		"mcse":     func(s diagnose.Statistics) float64 { return s.MCSE },
	} {
		values := make([]float64, size)
		for j, s := range r.Chains.Coordinates {
			values[j] = field(s)
		}
		b[name] = array.New(values, shape...)
	}
	return b
}
