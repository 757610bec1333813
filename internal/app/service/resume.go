package service

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// resume goes on with a run that was started before, unless it is over or another home serves it.
func (s *Service) resume(ctx context.Context, h *record.History) error {
	if err := h.ReadStatus(ctx); err != nil {
		return err
	}
	certificate, err := h.Run.Certificate().Find(ctx)
	if err != nil {
		return err
	}
	if certificate != nil { // its instrument may still be waiting to hear
		b, err := s.connect(ctx)
		if err != nil || !s.isWithinReach(h) || !b.isOpen(ctx, h.Request) {
			return err
		}
	}
	if !s.isWithinReach(h) {
		if orphan, err := unanswered(ctx, h); !orphan {
			return err
		}
	}
	if err := h.Run.Index(ctx, h.Request.Started); err != nil {
		return err
	}
	return s.adoptRun(ctx, h)
}

// TakeUp goes on with every open run that a server started, as after a restart. Its error names those that it could not.
// A live instrument is attached to one machine, so another home's run of one is left for somebody to ask for.
func (s *Service) TakeUp(ctx context.Context) error {
	if err := s.Records.RestoreIndex(ctx); err != nil {
		return err
	}
	ids, _, err := s.Records.RunIDs(ctx, "", math.MaxInt)
	if err != nil {
		return err
	}
	var work errgroup.Group
	work.SetLimit(32)
	var mutex sync.Mutex
	var faults []error
	for _, id := range ids {
		work.Go(func() error {
			if err := s.takeUp(ctx, id); err != nil {
				mutex.Lock()
				defer mutex.Unlock()
				faults = append(faults, fmt.Errorf("the run %q: %w", id, err))
			}
			return nil
		})
	}
	return errors.Join(work.Wait(), errors.Join(faults...))
}

func (s *Service) takeUp(ctx context.Context, id string) error {
	if certificate, err := s.Records.Run(id).Certificate().Find(ctx); certificate != nil || err != nil {
		return err
	}
	run, request, err := s.find(ctx, id)
	if err != nil {
		return err
	}
	if byServer := request.Unattended || (request.IsFormat1() && request.Shared); !byServer {
		return nil
	}
	h := &record.History{Run: run, Request: request}
	if err := h.ReadStatus(ctx); err != nil {
		return err
	}
	if request.IsAttached() && !s.isOwn(h) {
		return nil
	}
	if request.IsReplay() {
		if err := s.sameRecording(ctx, request); err != nil {
			return err
		}
	}
	return s.resume(ctx, h)
}
