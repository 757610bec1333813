package activities

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
)

// renewStream calibrates on the stream's audited cases by the steps of the Calibrate workflow, and stores only blobs.
func (a *Activities) renewStream(ctx context.Context, study *Study, s *stream, plan monitor.Plan) error {
	baseline, err := decode[monitor.Baseline](ctx, a, s.Baseline)
	if err != nil {
		return err
	}
	renewal := RenewalStudy(&s.Calibration, study.Spec, baseline, plan)
	renewal.Pipeline.Instrument, renewal.Renewal.Recorded = study.Pipeline.Instrument, true
	for _, event := range plan.Runs {
		number := s.Labelled[event]
		renewal.Played = append(renewal.Played, renewal.Renewal.inTimeBlock(study.Played[number], number+1))
	}
	c, err := a.calibrateHere(ctx, renewal)
	var rule record.Blob
	if err == nil {
		rule, err = a.records.Derive(ctx, &c, study.Spec)
	}
	if input.IsError(err) {
		s.Monitor.Postpone(plan, time.Time{})
		return nil
	}
	if err != nil {
		return err
	}
	s.Monitor.Renew(plan, c.ID, s.Calibration.ID, c.Renewal.Cases, time.Time{})
	s.Calibration, s.Rule, s.cases = c, rule, nil
	s.Baseline, err = a.records.BaselineFor(ctx, &c, rule)
	return err
}

func (a *Activities) calibrateHere(ctx context.Context, study Study) (c record.Calibration, err error) {
	survey, err := a.split(ctx, study)
	if err != nil {
		return c, err
	}
	if survey, err = a.Fit(ctx, survey); err != nil {
		return c, err
	}
	const size = 8
	batches := make([]record.Blob, (survey.Cases+size-1)/size)
	work, playing := errgroup.WithContext(ctx)
	work.SetLimit(runtime.GOMAXPROCS(0))
	for i := range batches {
		work.Go(func() (err error) {
			batches[i], err = a.Play(playing, survey, i*size, min((i+1)*size, survey.Cases))
			return err
		})
	}
	if err := work.Wait(); err != nil {
		return c, err
	}
	played, rollouts, err := a.gather(ctx, survey, batches)
	if err != nil {
		return c, err
	}
	return a.calibration(ctx, played, rollouts)
}
