package activities

import (
	"context"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
)

// storedRuns is an instrument that replays runs from the store. A source's Run is the ID.
type storedRuns struct {
	records record.Records
	recent  *lru.Cache[string, *storedRun]
}

// A storedRun is all that a run measured. What it did not is marked unavailable in its case.
type storedRun struct {
	plugin.Example
	// content changes with any measurement, and with the truth.
	content string
}

func (a *Activities) storedRuns() storedRuns {
	recent, _ := lru.New[string, *storedRun](4) // it fails only for a size below 1
	return storedRuns{a.records, recent}
}

func (s storedRuns) read(ctx context.Context, id string) (*storedRun, error) {
	if run, ok := s.recent.Get(id); ok {
		return run, nil
	}
	h, err := s.records.Run(id).History(ctx)
	if err != nil {
		return nil, err
	}
	if h.Opened == nil {
		return nil, storage.ErrNotFound
	}
	acquisition, err := h.Acquisition(ctx, h.Steps())
	if err != nil {
		return nil, err
	}
	run := &storedRun{Example: plugin.Example{Case: acquisition.Case.Own(), Measured: acquisition.Measured}}
	run.Case.Stratum = h.Request.Pipeline.StratumOf(h.Opened.Source, run.Case)
	run.Case.Actions = slices.Clone(run.Case.Actions)
	for i, action := range run.Case.Actions {
		run.Case.Actions[i].Unavailable = !slices.Contains(run.Measured.Actions, action.ID)
	}
	truth, err := h.Run.Truth().Find(ctx)
	if truth != nil {
		run.Truth, err = s.records.ReadTruth(ctx, *truth)
	}
	if err != nil {
		return nil, err
	}
	run.content = record.Digest([]any{run.Measured.Actions, run.Measured.Values.Digest(), array.Bundle{"": run.Truth.Value}.Digest()})
	s.recent.Add(id, run)
	return run, nil
}

// ofEvent reads the run that an event of the monitor is about. It is nil if that run is no longer in the store.
func (s storedRuns) ofEvent(ctx context.Context, event record.MonitorEvent) (*storedRun, error) {
	request, err := s.records.Run(event.Run).Request().Get(ctx)
	var run *storedRun
	if err == nil && request.Token == event.Token {
		run, err = s.read(ctx, event.Run)
	}
	if record.IsLost(err) {
		return nil, nil
	}
	return run, err
}

func (s storedRuns) Open(ctx context.Context, source plugin.Source) (plugin.Case, error) {
	run, err := s.read(ctx, source.Run)
	if err != nil {
		return plugin.Case{}, err
	}
	return run.Case, nil
}

func (s storedRuns) Measure(ctx context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	run, err := s.read(ctx, request.Source.Run)
	if err != nil {
		return plugin.Measurements{}, err
	}
	return round.FromMemory(run.Measured)(ctx, 0, request.Actions)
}

func (s storedRuns) Truth(ctx context.Context, source plugin.Source) (plugin.Truth, error) {
	run, err := s.read(ctx, source.Run)
	if err != nil {
		return plugin.Truth{}, err
	}
	return run.Truth, nil
}
