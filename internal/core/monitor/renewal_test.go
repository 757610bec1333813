package monitor

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/sdk/api"
)

func TestRenewalsFollowAChangeAndGrow(t *testing.T) {
	s, state, calibration := newSite(1, 1, 0), State{}, "first"
	b := s.calibrate(100)
	var sizes []int
	for run := 1; run <= 1200; run++ {
		if run == 300 {
			s.change = func(t *Trace) { t.Levels[0][0].Value += 5 }
		}
		d := state.End(b, Run{Calibration: calibration, Spec: spec, Signals: s.next(), Claims: true, Chance: 0.2, Drawn: run%5 == 0})
		if run%5 == 0 {
			state.Learn(b, Truth{Run: d, Spec: spec, Covered: true, Complete: true})
		}
		plan := state.Due(spec)
		if plan == nil {
			continue
		}
		renewed := fmt.Sprint("renewal ", run)
		if plan.Since.Run < 295 || !state.Renew(*plan, renewed, calibration, 100, time.Time{}) || state.Renew(*plan, "twin", calibration, 100, time.Time{}) {
			t.Fatalf("run %d: the plan %+v must be carried out once", run, plan)
		}
		sizes, calibration, b = append(sizes, len(plan.Runs)), renewed, s.calibrate(len(plan.Runs))
	}
	if !slices.Equal(sizes, []int{45, 60, 80, 106}) || len(state.Alarms) != 1 || state.Alarm() != nil || len(state.Labelled) > 5 {
		t.Errorf("renewals on %v runs, with the alarms %+v and %d runs kept", sizes, state.Alarms, len(state.Labelled))
	}
	if d := state.End(b, Run{Calibration: "first", Spec: spec, Claims: true}); d.Claimed {
		t.Error("a run under the calibration that raised the alarm made a claim")
	}
}

func TestAResetOvertakesARenewal(t *testing.T) {
	state, b := State{}, &Baseline{Block: 1}
	for state.Due(spec) == nil {
		state.Learn(b, Truth{Run: state.End(b, Run{Spec: spec, Claims: true}), Spec: spec, Complete: true})
	}
	plan := *state.Due(spec)
	state.Postpone(plan, time.Time{})
	if state.Due(spec) != nil {
		t.Error("a plan that failed is due again at once")
	}
	state.Reset("someone", time.Time{})
	if state.Renew(plan, "renewed", "first", 100, time.Time{}) {
		t.Error("runs from before a repair became the calibration")
	}
}

func TestABriefPauseBringsNoRenewal(t *testing.T) {
	state, b := State{Paused: &api.Alarm{Since: api.Mark{Event: 1}, Raised: api.Mark{Event: 100}}}, &Baseline{Block: 1}
	for event := range 80 {
		state.Labelled = append(state.Labelled, event+1)
	}
	state.Events = 100
	state.End(b, Run{Spec: spec, Repeat: true})
	if plan := state.Due(spec); plan != nil {
		t.Errorf("a pause whose evidence is old, but which has only begun, gave %+v", plan)
	}
}

func TestRunsThatAreCompleteBecauseTheyDidNotClearServeNoRenewal(t *testing.T) {
	state, b := State{Change: &api.Mark{Event: 1}}, &Baseline{Block: 1}
	var audited []int
	for run := 0; state.Due(spec) == nil; run++ {
		clears := run%3 > 0
		d := state.End(b, Run{Spec: spec, Claims: clears, Chance: 0.1, Drawn: run%10 == 0})
		if d.Audited {
			audited = append(audited, d.Event)
		}
		state.Learn(b, Truth{Run: d, Spec: spec, Covered: true, Complete: d.Audited || !clears})
	}
	if runs := state.Due(spec).Runs; !slices.Equal(runs, audited) {
		t.Errorf("the renewal takes the runs %v, and the audited ones are %v", runs, audited)
	}
}
