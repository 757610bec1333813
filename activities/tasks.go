package activities

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// taskValues applies the function of each task metric to the estimate.
func (r *run) taskValues(ctx context.Context, a *round.Acquisition) (values map[string]float64, err error) {
	for k, metric := range r.request.Pipeline.Metrics {
		task, ok := r.player.Metrics[k].(plugin.Valuer)
		if !ok || !metric.Info.Task {
			continue
		}
		if values == nil {
			values = map[string]float64{}
		}
		if values[metric.Name], err = plugin.ValueOf(ctx, task, a.Case, a.Posterior.Estimate); err != nil {
			return nil, err
		}
	}
	return values, nil
}
