package service

import (
	"context"
	"fmt"
	"time"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/workflows"
)

// Renew calibrates a run's protocol afresh on the audited runs since a change, if enough have come. It returns nil if
// no renewal is due. One that fails leaves everything as it was, and is tried again when there are more runs.
func (s *Service) Renew(ctx context.Context, id string, show func(workflows.Progress)) (*record.Calibration, error) {
	request, err := s.Records.Run(id).Request().Get(ctx)
	if err != nil {
		return nil, err
	}
	return s.renew(ctx, &request, show)
}

func (s *Service) renew(ctx context.Context, request *record.Request, show func(workflows.Progress)) (*record.Calibration, error) {
	study, err := s.dueRenewal(ctx, request)
	if study == nil {
		return nil, err
	}
	var renewed string
	err = s.study(ctx, workflows.Calibrate, *study, show, &renewed)
	if err == nil {
		return s.Calibration(ctx, renewed)
	}
	if ctx.Err() == nil {
		_, _ = s.Records.Monitor(study.Renewal.Of).Append(ctx, "no renewal "+record.NewToken(), func(e *record.MonitorEvent) error {
			e.State.Postpone(study.Renewal.Plan, time.Now().UTC())
			return nil
		}) // or else it is only tried sooner
	}
	return nil, fmt.Errorf("renewing the calibration of %q on %d audited runs: %w", request.Protocol, len(study.Renewal.Plan.Runs), err)
}

func (s *Service) dueRenewal(ctx context.Context, request *record.Request) (*activities.Study, error) {
	state, err := s.Records.Monitor(request.Monitor()).State(ctx)
	if err != nil {
		return nil, err
	}
	plan := state.Due(request.Spec)
	if plan == nil {
		return nil, nil
	}
	c, err := s.Calibration(ctx, request.Calibration)
	if err != nil {
		return nil, err
	}
	id, err := s.Records.Current(c.Protocol, c.Fingerprint).Get(ctx)
	if err != nil {
		return nil, err
	}
	if c, err = s.Calibration(ctx, id); err != nil || c.Root() != request.Monitor() {
		return nil, err
	}
	_, rule, err := s.Rule(ctx, c, request.Spec)
	if err != nil {
		return nil, err
	}
	baseline, err := s.Records.Baseline(ctx, c.ID, rule)
	if err != nil {
		return nil, err
	}
	return new(activities.RenewalStudy(c, request.Spec, baseline, *plan)), nil
}

// RenewSoon is [Service.Renew] in the background, for a server.
func (s *Service) RenewSoon(ctx context.Context, id string) {
	if request, err := s.Records.Run(id).Request().Get(ctx); err == nil { // or else the next run to start asks
		s.renewSoon(request)
	}
}

// renewSoon makes one renewal at a time. A few requests may wait, so that the truth which makes one due is not passed over.
func (s *Service) renewSoon(request record.Request) {
	const mostWaiting = 8
	if s.renewalsWaiting.Add(1) > mostWaiting {
		s.renewalsWaiting.Add(-1)
		return
	}
	s.background.Go(func() {
		s.renewing.Lock()
		defer s.renewing.Unlock()
		s.renewalsWaiting.Add(-1)
		renewed, err := s.renew(s.lifetime, &request, nil)
		switch logger := s.options.Logger; {
		case logger == nil || s.lifetime.Err() != nil:
		case err != nil:
			logger.Warn("a calibration could not be renewed yet", "calibration", request.Calibration) // the error may name a case
		case renewed != nil:
			logger.Info("a calibration was renewed", "calibration", renewed.ID, "cases", renewed.Cases())
		}
	})
}
