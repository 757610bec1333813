package service

import (
	"context"
	"math"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Replayed is an evaluated case at the round where its rounds ended.
type Replayed struct {
	Case            plugin.Case
	Estimate, Truth array.Array
	Scene           *plugin.Scene // with the truth; nil if the instrument draws nothing
}

// Replay plays a case of an evaluation again, since evaluations keep no estimates. It is refused unless it gives the
// scores that the evaluation had, so that a picture never stands beside figures that are not its own.
// The limits are what the case claimed of each metric.
func (s *Service) Replay(ctx context.Context, c *record.Calibration, row api.Row, limits map[string]float64) (Replayed, error) {
	pipeline := c.Pipeline.Replaying()
	pipeline.Geometries = c.GeometryNames()
	player, source := s.player(pipeline), plugin.Source{Path: row.Path, Index: row.Index}
	labelled, err := player.Label(ctx, plugin.Recording{Source: source})
	if err != nil {
		return Replayed{}, err
	}
	player.Rounds = player.Rounds[:row.Round+1]
	a := player.Begin(labelled.Case)
	for _, err := range player.Play(ctx, a, player.FromRecording(source)) {
		if err != nil {
			return Replayed{}, err
		}
	}
	accuracy, err := player.Accuracy(ctx, a.Case, a.Posterior.Estimate, labelled.Truth)
	if err != nil {
		return Replayed{}, err
	}
	for i, metric := range pipeline.MetricNames() {
		if then := row.Truth[metric]; math.Abs(accuracy[i]-then) > 1e-4*math.Abs(then) { // processors differ in their round-off
			return Replayed{}, input.Errorf("played by itself it does not give the evaluation's %s; its recording has changed, or it follows on from other cases", metric)
		}
	}
	replayed := Replayed{Case: a.Case, Estimate: a.Posterior.Estimate, Truth: labelled.Truth.Value}
	replayed.Scene, err = s.draw(ctx, pipeline, plugin.DrawRequest{
		Source: source, Case: a.Case, Measured: a.Measured, Estimate: replayed.Estimate, Truth: replayed.Truth, Bounds: limits, Certified: len(limits) > 0,
	})
	return replayed, err
}
