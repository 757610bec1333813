package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// supervised is a plugin whose every call goes to a healthy member of its team, under the time limit.
type supervised struct {
	pool *Pool
	spec Spec
	// windDown is how long a plugin that takes one call at a time has to end a cancelled one.
	windDown time.Duration
}

// unhurried is for the calls that drive a device, which an SDK lets run to their end.
func (s supervised) unhurried() supervised {
	s.windDown = max(s.windDown, cmp.Or(s.spec.Timeout, 10*time.Minute))
	return s
}

func (s supervised) Open(ctx context.Context, source plugin.Source) (plugin.Case, error) {
	return call(ctx, s, Plugin.Open, source)
}

func (s supervised) Measure(ctx context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	measure := func(p Plugin, ctx context.Context, r *plugin.MeasureRequest) (plugin.Measurements, error) {
		defer func() { r.Repeat = true }() // for the next attempt
		return p.Measure(ctx, *r)
	}
	return call(ctx, s.unhurried(), measure, &request)
}

func (s supervised) List(ctx context.Context, request plugin.ListRequest) ([]plugin.Recording, error) {
	return call(ctx, s, Plugin.List, request)
}

func (s supervised) Truth(ctx context.Context, source plugin.Source) (plugin.Truth, error) {
	return call(ctx, s, Plugin.Truth, source)
}

func (s supervised) Finish(ctx context.Context, request plugin.FinishRequest) error {
	finish := func(p Plugin, ctx context.Context, r plugin.FinishRequest) (any, error) { return nil, p.Finish(ctx, r) }
	_, err := call(ctx, s.unhurried(), finish, request)
	return err
}

// Receive has no time limit: nobody knows when a case will come.
func (s supervised) Receive(ctx context.Context, request plugin.ReceiveRequest) (string, error) {
	s.spec.Timeout = 0
	return call(ctx, s, Plugin.Receive, request)
}

func (s supervised) Sequence(ctx context.Context, request plugin.SequenceRequest) ([]int, error) {
	return call(ctx, s, Plugin.Sequence, request)
}

func (s supervised) Sample(ctx context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	return call(ctx, s, Plugin.Sample, request)
}

func (s supervised) Estimate(ctx context.Context, request plugin.EstimateRequest) (array.Array, error) {
	return call(ctx, s, Plugin.Estimate, request)
}

func (s supervised) Score(ctx context.Context, request plugin.ScoreRequest) ([]float64, error) {
	return call(ctx, s, Plugin.Score, request)
}

func (s supervised) Choose(ctx context.Context, request plugin.ChooseRequest) ([]int, error) {
	return call(ctx, s, Plugin.Choose, request)
}

func (s supervised) Fit(ctx context.Context, examples iter.Seq2[plugin.Example, error]) (array.Bundle, error) {
	return call(ctx, s, Plugin.Fit, examples)
}

func (s supervised) Value(ctx context.Context, request plugin.ValueRequest) ([]float64, error) {
	return call(ctx, s, Plugin.Value, request)
}

func (s supervised) Propose(ctx context.Context, request plugin.ProposeRequest) (plugin.Proposal, error) {
	return call(ctx, s, Plugin.Propose, request)
}

func (s supervised) Export(ctx context.Context, request plugin.ExportRequest) (plugin.Files, error) {
	return call(ctx, s, Plugin.Export, request)
}

func (s supervised) Draw(ctx context.Context, request plugin.DrawRequest) (plugin.Scene, error) {
	return call(ctx, s, Plugin.Draw, request)
}

func (s supervised) Baselines(ctx context.Context, request plugin.BaselinesRequest) ([]plugin.Baseline, error) {
	return call(ctx, s, Plugin.Baselines, request)
}

func (s supervised) Simulate(ctx context.Context, request plugin.SimulateRequest) (plugin.Simulation, error) {
	return call(ctx, s, Plugin.Simulate, request)
}

// call is the one place where a plugin's faults are retried.
func call[Q, R any](ctx context.Context, s supervised, method func(Plugin, context.Context, Q) (R, error), request Q) (R, error) {
	for attempt := 1; ; attempt++ {
		reply, err := callOnce(ctx, s, method, request)
		if err == nil || ctx.Err() != nil || isFinal(err) || attempt >= s.spec.Attempts {
			return reply, err
		}
	}
}

// isFinal reports whether a plugin would only fail again, or is not at fault.
func isFinal(err error) bool {
	for _, final := range []error{plugin.ErrWithheld, plugin.ErrUnsure, errors.ErrUnsupported, ErrBadReply, ErrTimeout, ErrStore} {
		if errors.Is(err, final) {
			return true
		}
	}
	return input.IsError(err)
}

func callOnce[Q, R any](ctx context.Context, s supervised, method func(Plugin, context.Context, Q) (R, error), request Q) (reply R, err error) {
	t, err := s.pool.borrow(s.spec)
	if err != nil {
		return reply, err
	}
	defer s.pool.giveBack(t)
	m, err := t.acquire(ctx, s.spec)
	if err != nil {
		return reply, err
	}
	defer m.log.copyTo(ctx)()
	instance, err := m.instance(ctx, s.spec)
	limited := ctx
	if s.spec.Timeout > 0 && !m.attached {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, s.spec.Timeout)
		defer cancel()
	}
	if err == nil {
		reply, err = method(instance, limited, request)
	}
	if ctx.Value(logKey{}) != nil {
		m.flush()
	}
	switch {
	case err == nil:
		t.release(m)
	case ctx.Err() != nil:
		err = ctx.Err()
		go t.releaseOnceIdle(m, s.windDown)
	default:
		err = s.failed(m, err, limited.Err() != nil)
		t.releaseOnceIdle(m, s.windDown) // a fit whose examples broke off was abandoned too
	}
	return reply, err
}

// failed kills a member that can no longer be trusted, and names the plugin in an error that is its own fault.
func (s supervised) failed(m *member, err error, late bool) error {
	switch {
	case late:
		m.kill()
		err = fmt.Errorf("%w: no answer within %v", ErrTimeout, s.spec.Timeout)
	case errors.Is(err, ErrCrashed) && m.process != nil:
		err = m.process.Explain(err)
		m.kill()
	case input.IsError(err) || errors.Is(err, plugin.ErrWithheld) || errors.Is(err, plugin.ErrUnsure):
		return err
	}
	return fmt.Errorf("the %s %s: %w", s.spec.Entry.Info.Kind, s.spec.Entry.Info.Name, err)
}
