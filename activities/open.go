package activities

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Open describes a run's case, and refuses one of a geometry that the calibration has not seen.
func (a *Activities) Open(ctx context.Context, id string) error {
	_, err := withRunUntil(ctx, a, id, onStop, func(ctx context.Context, r *run) (any, error) {
		if r.history.Status.Ending != nil || r.history.Certificate != nil {
			return nil, errEnded
		}
		if r.history.BeganCompleting() {
			return nil, fmt.Errorf("%w: the acquisition was being completed before the run was resumed", plugin.ErrWithheld)
		}
		if pipeline := r.request.Pipeline; pipeline.Sampler.Queue == pipeline.Instrument.Queue {
			go a.plugins.Warm(context.WithoutCancel(ctx), r.Spec(pipeline.Sampler))
		}
		calibration, err := r.Calibration(r.request.Calibration).Get(ctx)
		if err != nil {
			return nil, err
		}
		opened, err := once(ctx, r.Opened(), func() (record.Opened, error) { return r.openWithOutages(ctx, &calibration) })
		if err != nil {
			return nil, err
		}
		r.history.Opened = &opened
		name := opened.Case.Geometry
		if r.request.Pipeline.Asks { // answers must have the layout of a geometry that was seen
			name = cmp.Or(opened.Case.OwnGeometry, name)
		}
		geometry, err := calibration.Geometry(name)
		if err == nil {
			return nil, r.checkPeak(ctx, opened.Case, geometry)
		}
		if r.request.Data == "" { // a live case is under way, and must be completed
			return nil, fmt.Errorf("%w: %w", plugin.ErrWithheld, err)
		}
		return nil, input.Errorf("%s: %w", opened.Name, err)
	})
	return err
}

// checkPeak withholds a live slice that lacks the volume by whose peak its calibration's slices were judged.
func (r *run) checkPeak(ctx context.Context, opened record.Case, geometry record.Geometry) error {
	if !geometry.VolumePeak || r.request.Data != "" {
		return nil
	}
	c, err := r.Case(ctx, opened)
	if err != nil || c.HasVolumePeak() {
		return err
	}
	return fmt.Errorf("%w: the calibration judged each slice by the peak of its whole volume, and this slice has no volume; "+
		"set peak: case on the instrument, and calibrate again", plugin.ErrWithheld)
}

func (r *run) openWithOutages(ctx context.Context, calibration *record.Calibration) (record.Opened, error) {
	opened, err := r.open(ctx, calibration)
	if err != nil {
		return opened, err
	}
	down, err := record.FindActions(opened.Case.Case, r.request.Down)
	opened.Case.Case, opened.SecondsPerCost = opened.Case.WithUnavailable(down), opened.Case.SecondsPerCost
	return opened, err
}

func (r *run) open(ctx context.Context, calibration *record.Calibration) (record.Opened, error) {
	opened := record.Opened{Name: r.ID}
	if r.request.Data != "" {
		recording, err := r.player.Find(ctx, r.request.Data, r.request.Case)
		if err != nil {
			return opened, err
		}
		opened.Name, opened.Source = recording.Name, recording.Source
		opened.Stamp, opened.Content = record.Stamp(opened.Source.Path), record.ContentOf(opened.Source.Path)
	} else if r.request.Pipeline.Asks {
		if len(calibration.Geometries) > 1 {
			return opened, input.Errorf("the calibration has %d geometries; give --data with a recorded case of the one to ask for", len(calibration.Geometries))
		}
		if r.request.Pipeline.Replay.Settings["varying"] == true { // the example's setup would be wrong for these measurements
			return opened, input.Errorf("each case of the calibration has a setup of its own; give --data with a file that has this case's")
		}
		example, err := r.Case(ctx, calibration.Geometries[0].Example)
		if err == nil {
			opened.Case, err = r.Blobs().PutCase(ctx, anotherLike(example))
		}
		return opened, err
	}
	opened.Source.Ticket = r.request.Ticket
	opened.Source.Run = r.ID + "/" + r.request.Token // an ID alone may be used again once its run is deleted
	c, err := r.player.Open(ctx, opened.Source)
	if err == nil && r.request.Pipeline.Instrument.Info.Streams {
		c, err = r.withCalibratedShots(ctx, c, calibration)
	}
	if err == nil {
		opened.Case, err = r.Blobs().PutCase(ctx, c)
	}
	return opened, err
}

// anotherLike describes a new case by an example, without what was that one's own: its subject's side data, its stratum,
// and the sensors that were down.
func anotherLike(example plugin.Case) plugin.Case {
	c := example.WithoutSide()
	if example.HasVolumePeak() {
		c = c.WithVolumePeak()
	}
	c.Stratum, c.Actions = "", slices.Clone(c.Actions)
	for i := range c.Actions {
		c.Actions[i].Unavailable = false
	}
	return c
}

// withCalibratedShots gives a streaming case the shots of its calibration. The device was programmed with that order,
// and cannot say beforehand where in a shot each action will come, or which actions it always leaves out.
func (r *run) withCalibratedShots(ctx context.Context, c plugin.Case, calibration *record.Calibration) (plugin.Case, error) {
	geometry, unseen := calibration.Geometry(c.Geometry)
	if unseen != nil { // which Open reports
		return c, nil
	}
	example, err := r.Case(ctx, geometry.Example)
	if err != nil {
		return c, err
	}
	if len(example.Actions) < len(c.Actions) && len(example.Untaken(c.Untaken(nil))) == 0 {
		c.Actions = anotherLike(example).Actions
	}
	if example.ShotSize() > 0 {
		setup := array.Bundle{}
		maps.Copy(setup, c.Setup)
		setup[plugin.ShotPosition] = example.Setup[plugin.ShotPosition]
		c.Setup = setup
	}
	return c.CountingShots(), nil
}

// Choose picks the actions of a run's first round.
func (a *Activities) Choose(ctx context.Context, id string) error {
	_, err := withRun(ctx, a, id, func(ctx context.Context, r *run) ([]int, error) {
		if err := r.need(ctx, r.isOpened); err != nil {
			return nil, err
		}
		a.plugins.Warm(ctx, r.Spec(r.request.Pipeline.Sampler))
		return once(ctx, r.FirstActions(), func() ([]int, error) {
			acquisition, err := r.acquisition(ctx, nil, r.request.Start)
			if err != nil {
				return nil, err
			}
			return r.player.Choose(ctx, acquisition, 0)
		})
	})
	return err
}
