package service

import (
	"context"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/pause"
)

// Watch shows a run now and whenever it changes, until it has ended or show returns false.
func (s *Service) Watch(ctx context.Context, id string, show func(Run) bool) error {
	h, err := s.History(ctx, id)
	if err != nil {
		return err
	}
	type sight struct {
		version int
		state   record.State
		asks    bool
	}
	var last sight
	var run Run
	return s.follow(ctx, h, record.Pace{Quickest: 100 * time.Millisecond, Slowest: 400 * time.Millisecond}, func() (bool, error) {
		if run, err = s.view(ctx, h, run.Rounds); err != nil {
			return true, err
		}
		now := sight{h.Version(), run.State, run.Question != nil}
		if now == last {
			return false, nil
		}
		last = now
		return !show(run) || run.Certificate != nil, nil
	})
}

// follow is [record.History.Follow] for those who only watch, and whose run may be deleted meanwhile.
func (s *Service) follow(ctx context.Context, h *record.History, pace record.Pace, done func() (bool, error)) error {
	// However many watch, together they look 200 times a second at most. More would starve the runs that they watch.
	const turn = 5 * time.Millisecond
	s.watchers.Add(1)
	defer s.watchers.Add(-1)
	read := func(ctx context.Context) error {
		if err := pause.For(ctx, time.Duration(s.watchers.Load()-1)*turn); err != nil {
			return err
		}
		_, request, err := s.find(ctx, h.Run.ID)
		if err != nil {
			return err
		}
		if request.Token != h.Request.Token {
			return noRun(h.Run.ID)
		}
		return h.ReadOn(ctx)
	}
	return h.Follow(ctx, pace, read, done)
}
