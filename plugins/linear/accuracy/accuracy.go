// Package accuracy holds the metrics of the model linear/v1, for real and complex unknowns.
package accuracy

import (
	"context"
	"math"

	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The metrics, of an estimate x̂ of n unknowns against a reference x.
var (
	// NMSE is ‖x̂ − x‖² / ‖x‖²: 0 if the two are equal, and otherwise infinite for x = 0.
	NMSE = define("nmse", "squared error over the squared reference", func(s sums) float64 {
		if s.squaredError == 0 {
			return 0
		}
		return s.squaredError / s.squaredReference
	})
	// RMSE is ‖x̂ − x‖ / √n.
	RMSE = define("rmse", "root mean square error, in the unknowns' unit", func(s sums) float64 { return math.Sqrt(s.squaredError / s.count) })
	// MaxError is the greatest |x̂ᵢ − xᵢ|.
	MaxError = define("max-error", "the greatest error of any unknown, in their unit", func(s sums) float64 { return math.Sqrt(s.worstSquare) })
)

type sums struct{ squaredError, squaredReference, worstSquare, count float64 }

type metric func(sums) float64

func define(name, summary string, m metric) plugin.Definition {
	return plugin.Definition{
		Info: plugin.Info{Name: name, Version: "1", Kind: plugin.KindMetric, Models: []string{model.Name}, LowerIsBetter: true, Summary: summary},
		New:  func(context.Context, plugin.Config) (any, error) { return m, nil },
	}
}

func (m metric) Score(_ context.Context, request plugin.ScoreRequest) ([]float64, error) {
	estimate, err := array.Values[complex128](request.Estimate)
	if err != nil {
		return nil, input.Errorf("reading the estimate: %w", err)
	}
	references, err := array.Values[complex128](request.References)
	n := len(estimate)
	if err != nil || n == 0 || len(references) != n*request.References.Len() {
		return nil, input.Errorf("an estimate that is %v cannot be scored against references that are %v", request.Estimate, request.References)
	}
	scores := make([]float64, request.References.Len())
	for r := range scores {
		s := sums{count: float64(n)}
		for i, x := range references[r*n:][:n] {
			miss := square(estimate[i] - x)
			s.squaredError, s.squaredReference, s.worstSquare = s.squaredError+miss, s.squaredReference+square(x), max(s.worstSquare, miss)
		}
		scores[r] = m(s)
	}
	return scores, nil
}

func square(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
