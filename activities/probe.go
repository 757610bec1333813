package activities

import (
	"context"
	"errors"
	"fmt"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// addProbe gives a calibration's pipeline its probe, if it has added plugins. It takes the one of the last calibration
// for as long as they answer it alike, and with it that calibration's cached rollouts.
func (a *Activities) addProbe(ctx context.Context, study *Study) error {
	pipeline := &study.Pipeline
	pipeline.Probe = nil
	if len(pipeline.Added()) == 0 {
		return nil
	}
	player, cached := a.studyPlayer(study), a.records.Cached("probe", rolloutKey(pipeline))
	if earlier, err := cached.Get(ctx); err == nil && a.records.JSON(ctx, earlier, &pipeline.Probe) == nil {
		if a.records.CheckProbe(ctx, player, pipeline) == nil {
			return nil
		}
	}
	var err error
	var blob record.Blob
	if pipeline.Probe, err = a.records.NewProbe(ctx, player, study.Played[0].Source); err != nil {
		return fmt.Errorf("playing %s: %w", study.Played[0].Name, err)
	}
	if blob, err = a.records.Shared().PutJSON(ctx, pipeline.Probe); err != nil {
		return err
	}
	return cached.Put(ctx, blob)
}

// checkProbe withholds the claim of a run whose plugins have changed since they were calibrated.
// Each worker that takes the run up asks once, since its plugins may not be those that played the earlier rounds.
func (r *run) checkProbe(ctx context.Context) error {
	if r.probed {
		return nil
	}
	err := r.CheckProbe(ctx, r.player, &r.request.Pipeline)
	r.probed = err == nil
	if errors.Is(err, record.ErrChanged) {
		return fmt.Errorf("%w: %s", plugin.ErrWithheld, err.Error())
	}
	return err
}
