package activities

import (
	"context"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// An Aftermath is what a workflow saw after its run's rounds had ended.
type Aftermath struct {
	Run    string
	Faults []Fault `json:",omitempty"`
	// Failed says that the first fault kept the acquisition from being completed.
	Failed bool        `json:",omitempty"`
	Audit  record.Blob `json:",omitempty"`
}

// Certify writes the certificate, which ends the run.
func (a *Activities) Certify(ctx context.Context, aftermath Aftermath) (record.Outcome, error) {
	return withRunUntil(ctx, a, aftermath.Run, never, func(ctx context.Context, r *run) (record.Outcome, error) {
		if err := r.close(ctx, aftermath); err != nil {
			return "", err
		}
		if r.history.Certificate == nil {
			certificate, err := r.history.Derive(ctx)
			if err == nil {
				certificate, err = r.Certificate().PutIfAbsent(ctx, certificate)
			}
			if err != nil {
				return "", err
			}
			r.history.Certificate = &certificate
		}
		return r.history.Certificate.Outcome, nil
	})
}

// close fixes what the certificate covers, unless that has been done, and so shuts out further commands.
func (r *run) close(ctx context.Context, aftermath Aftermath) error {
	h := r.history
	if err := h.ReadOn(ctx); err != nil || h.Certificate != nil {
		return err
	}
	if h.Status.Ending == nil {
		return errBehind
	}
	closing := record.Closing{
		At: time.Now().UTC(), Rounds: len(h.Rounds), Completed: h.Completion != nil, Audit: aftermath.Audit, Failed: aftermath.Failed,
	}
	closing.Estimated = closing.Completed && h.Completion.Assessment != nil
	closing.BadInput = aftermath.Failed && aftermath.Faults[0].Kind == BadInput
	for _, fault := range aftermath.Faults {
		closing.Reasons = append(closing.Reasons, r.reason(ctx, fault))
	}
	return h.ChangeStatus(ctx, func(s *record.Status) error {
		if s.Closing != nil {
			return record.ErrNoChange
		}
		s.Closing = &closing
		return nil
	})
}
