package service

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/input"
)

// followOn makes a request the next of the series that an earlier run belongs to.
//
// A series begins afresh wherever the calibration has seen nothing like it: past the mean length of its own series,
// after a renewal, and after a run that had no first round.
func (s *Service) followOn(ctx context.Context, run record.Run, request *record.Request, after string) error {
	previous, err := s.History(ctx, after)
	if err != nil {
		return err
	}
	calibration, err := s.Calibration(ctx, request.Calibration)
	if err != nil {
		return err
	}
	switch {
	case !calibration.Geometries[0].Example.Series:
		return input.Errorf(`the protocol %q was not calibrated on series, so no run can follow another; for a survey, give its instrument "track: true" and calibrate again`, request.Protocol)
	case previous.Request.Protocol != request.Protocol:
		return input.Errorf("the run %q is of the protocol %q, so a run of %q cannot follow it", after, previous.Request.Protocol, request.Protocol)
	case len(previous.Decided()) == 0 && previous.Certificate == nil:
		return refuse(ErrConflict, "the run %q has not finished its first round; wait for it", after)
	}
	place := previous.Request.Place + 1
	if len(previous.Decided()) == 0 || previous.Request.Calibration != request.Calibration || place >= calibration.LongestSeries() {
		return nil
	}
	state, err := previous.Run.Bundle(ctx, previous.Rounds[0].Assessment.State)
	if err != nil {
		return err
	}
	request.After, request.Place = after, place
	request.Start, err = run.Blobs().PutBundle(ctx, round.StartAfter(state))
	return err
}
