package service

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// lockFolder has a lock for each run that a process of this home serves.
func (s *Service) lockFolder() string { return filepath.Join(s.Home, "serving") }

func (s *Service) runLock(r *record.Request) *flock.Flock {
	return flock.New(filepath.Join(s.lockFolder(), r.Token))
}

// orphaned reports whether the process that served a run is known to be gone.
func (s *Service) orphaned(ctx context.Context, b *backend, r *record.Request) (bool, error) {
	switch {
	case r.Home != b.home && !b.outside:
		return false, elsewhere(r)
	case r.Shared && b.standing.Load():
		return false, nil
	case r.Shared || r.Home != b.home:
		served, err := b.served(ctx, b.runQueue(r))
		return !served, err
	}
	return s.unlocked(r)
}

// unlocked reports whether no process of this home serves a run. Those who only look do not shut each other out.
func (s *Service) unlocked(r *record.Request) (bool, error) {
	lock := s.runLock(r)
	defer lock.Close()
	return lock.TryRLock()
}

// interrupted reports whether a process of this home served a run, and has ended. It needs no Temporal.
func (s *Service) interrupted(r *record.Request) bool {
	if _, err := os.Stat(s.runLock(r).Path()); err != nil {
		return false
	}
	unlocked, _ := s.unlocked(r)
	return unlocked
}
