package record

import (
	"context"
	"time"
)

// A Pace says how soon a reader looks at the store again. Its waits grow from Quickest to Slowest while nothing happens.
type Pace struct{ Quickest, Slowest time.Duration }

// Follow keeps the history up to date, and calls done now and after every look, until that returns true or an error.
// It takes what is posted in this process at once, and otherwise calls read.
func (h *History) Follow(ctx context.Context, pace Pace, read func(context.Context) error, done func() (bool, error)) error {
	posts, stop := h.Listen()
	defer stop()
	for wait := pace.Quickest; ; {
		if finished, err := done(); finished || err != nil {
			return err
		}
		before := h.Version()
		var posted History
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case posted = <-posts:
		case <-time.After(wait):
		}
		if posted.Request != nil {
			h.merge(posted)
			wait = pace.Slowest // more will come the same way
			continue
		}
		if err := read(ctx); err != nil {
			return err
		}
		wait = min(wait*3/2, pace.Slowest)
		if h.Version() != before {
			wait = pace.Quickest
		}
	}
}

// merge takes whatever another reader of the run has, and this one has not.
func (h *History) merge(other History) {
	if other.Status.Number > h.Status.Number {
		h.Status = other.Status
	}
	if h.Opened == nil {
		h.Opened = other.Opened
	}
	if progress(other.Rounds...) > progress(h.Rounds...) {
		h.Rounds = other.Rounds
	}
	if other.Completion != nil && progress(other.Steps()...) >= progress(h.Steps()...) {
		h.Completion = other.Completion
	}
	if other.Question != nil && h.OpenQuestion() == nil {
		h.Question = other.Question
	}
	if h.Certificate == nil {
		h.Certificate = other.Certificate
	}
}
