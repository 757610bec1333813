package record_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// cleared is a run that cleared with the first 5 of 2,000 lines.
func cleared(t *testing.T) *record.History {
	h := fixture.Must(newRun(t, record.Format).History(t.Context()))
	h.Request.Calibration = "c"
	fixture.Must(h.Run.Calibration("c").PutIfAbsent(t.Context(), record.Calibration{}))
	targets := []conformal.Target{{Metric: "psnr", Threshold: 30}}
	h.Request.Spec = conformal.Spec{Targets: targets, Alpha: 0.1, Guarantee: conformal.Bounds}
	h.Request.Stop = conformal.Stop{Targets: targets, Guarantee: conformal.Bounds, Warps: make([]conformal.Warp, 1), Offsets: [][]conformal.Offset{{{Lambda: 1}}}}
	h.Opened = &record.Opened{}
	h.Opened.Case.Unit = "lines"
	for id := range 2000 {
		h.Opened.Case.Actions = append(h.Opened.Case.Actions, plugin.Action{ID: id, Cost: 1})
	}
	reading := conformal.Reading{Estimates: []conformal.Estimate{{Raw: 33, Spread: 1}}}
	h.SetStep(record.Step{Measurement: record.Measurement{Actions: []int{0, 1, 2, 3, 4}}, Assessment: &record.Assessment{Reading: reading}})
	h.Status.Ending, h.Status.Closing = &record.Ending{Outcome: record.Cleared, Rounds: 1}, &record.Closing{Rounds: 1}
	return h
}

func TestSavingsComeFromWhatWasTaken(t *testing.T) {
	rest := cleared(t).Opened.Case.Untaken([]int{0, 1, 2, 3, 4})
	late := func(actions []int, unended bool) *record.Late {
		return &record.Late{Measurement: record.Measurement{Actions: actions}, Unended: unended}
	}
	for _, c := range []struct {
		streams bool
		late    *record.Late
		want    string
	}{
		{false, nil, "5 of 2000 lines, saving 99 %"},
		{true, late(rest[:995], false), "took 1000, saving 50 %"},
		{true, late(rest, false), "took 2000, with no saving"},
		{true, late(rest[:9], true), "with no saving"},
		{true, nil, "with no saving"},
	} {
		h := cleared(t)
		h.Request.Pipeline.Instrument.Info.Streams = c.streams
		if c.late != nil {
			fixture.Must(h.Run.Late().PutIfAbsent(t.Context(), *c.late))
		}
		if certificate := fixture.Must(h.Derive(t.Context())); certificate.Cost != 5 || !strings.Contains(record.Sentence(certificate), c.want) {
			t.Errorf("got %q, want %q", record.Sentence(certificate), c.want)
		}
	}
}

func TestNoClaimIsDerivedThatTheRecordsDoNotSupport(t *testing.T) {
	for want, spoil := range map[string]func(*record.History){
		"decided otherwise": func(h *record.History) { h.Rounds[0].Assessment.Reading.Estimates[0].Raw = 31 },
		"not approved":      func(h *record.History) { h.Request.Oversight.Approve = true },
		"are missing":       func(h *record.History) { h.Rounds = nil },
		"the rest of its":   func(h *record.History) { h.Completion, h.Status.Closing.Completed = &record.Step{}, true },
	} {
		h := cleared(t)
		spoil(h)
		if _, err := h.Derive(t.Context()); !errors.Is(err, record.ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
