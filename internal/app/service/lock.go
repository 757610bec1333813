package service

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/storage/dir"
)

// lockFolder has a lock for each run that a process of this home serves.
func (s *Service) lockFolder() string { return filepath.Join(s.Home, "serving") }

func (s *Service) runLock(r *record.Request) *flock.Flock {
	return flock.New(filepath.Join(s.lockFolder(), r.Token))
}

// readHomeIdentity gives the random name that tells this home from others with the same store.
func (s *Service) readHomeIdentity() (string, error) {
	local, err := dir.Open(s.lockFolder())
	if err != nil {
		return "", err
	}
	return record.Records{Store: local}.Identity(context.Background())
}

// isOwn reports whether a run was started in this home, or taken over by it.
func (s *Service) isOwn(h *record.History) bool {
	home, _ := s.homeIdentity() // a home that has none has no runs
	return cmp.Or(h.Status.Home, h.Request.Home) == home
}

// isWithinReach reports whether this process may serve a run without taking it from another home.
func (s *Service) isWithinReach(h *record.History) bool {
	return s.isOwn(h) || (h.Request.Shared && s.options.Temporal != "")
}

// orphaned reports whether the process that served a run is gone.
func (s *Service) orphaned(ctx context.Context, h *record.History) (bool, error) {
	if !s.isWithinReach(h) {
		return unanswered(ctx, h)
	}
	if !h.Request.Shared {
		return s.unlocked(h.Request)
	}
	b, err := s.connect(ctx)
	if err != nil || b.standing.Load() {
		return false, err
	}
	served, err := b.served(ctx, b.queue(""))
	return !served, err
}

// callTimeout is several times as long as a process that serves a run goes without a look at its status.
const callTimeout = 6 * time.Second

// unanswered calls, through the store, for whoever serves a run in another home.
func unanswered(ctx context.Context, h *record.History) (bool, error) {
	if err := h.ChangeStatus(ctx, func(s *record.Status) error { s.Called = true; return nil }); err != nil {
		return false, err
	}
	calling, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	pace := record.Pace{Quickest: 50 * time.Millisecond, Slowest: 250 * time.Millisecond}
	err := h.Follow(calling, pace, h.ReadStatus, func() (bool, error) { return !h.Status.Called, nil })
	if errors.Is(calling.Err(), context.DeadlineExceeded) && ctx.Err() == nil {
		return true, nil
	}
	return false, err
}

// adoptRun makes this process serve a run that has no other. Should the run's last home wake, it finds the run taken.
func (s *Service) adoptRun(ctx context.Context, h *record.History) error {
	if !s.isWithinReach(h) {
		home, err := s.homeIdentity()
		if err == nil {
			err = h.ChangeStatus(ctx, func(s *record.Status) error { s.Home, s.Called = home, false; return nil })
		}
		if err != nil {
			return err
		}
	}
	return s.launch(ctx, h.Request, true)
}

// unlocked reports whether no process of this home serves a run. Those who only look do not shut each other out.
func (s *Service) unlocked(r *record.Request) (bool, error) {
	lock := s.runLock(r)
	defer lock.Close()
	return lock.TryRLock()
}

// interrupted reports whether a process of this home served a run, and has ended. It needs no Temporal.
func (s *Service) interrupted(h *record.History) bool {
	if _, err := os.Stat(s.runLock(h.Request).Path()); err != nil || !s.isOwn(h) {
		return false
	}
	unlocked, _ := s.unlocked(h.Request)
	return unlocked
}
