package monitor

import (
	"fmt"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

func TestRunsLikeTheCasesWithNoHoleRaiseNoAlarm(t *testing.T) {
	s := newSite(1, 1, 0)
	ordinary := make([]Ordinary, 500)
	for i := range ordinary {
		holed := i%5 != 0
		s.change = nil
		if holed {
			s.change = func(t *Trace) { t.Rounds[0].Features[0] += 3 }
		}
		ordinary[i] = Ordinary{Signals: s.next(), Group: fmt.Sprint(i), Position: i, Holed: holed}
	}
	b, state := NewBaseline(ordinary), State{}
	s.change = nil
	for run := range conformal.DriftHorizon {
		if d := s.run(&state, b); d.Withheld != "" {
			t.Fatalf("run %d on surveyed ground: %s", run, d.Withheld)
		}
	}
	s.change = func(t *Trace) { t.Levels[0][2].Value -= 4 }
	for range 30 {
		s.run(&state, b)
	}
	if objection := state.Objection(""); !strings.Contains(objection, "south reads lower") {
		t.Errorf("30 runs with a faulty sensor gave %q", objection)
	}
}

func TestRunsWithoutTheRehearsedDriftRaiseNoAlarm(t *testing.T) {
	s := newSite(1, 1, 0)
	s.change = func(t *Trace) { t.Rounds[0].Features[0]++ }
	ordinary := make([]Ordinary, 500)
	for i := range ordinary {
		ordinary[i] = Ordinary{Signals: s.next(), Group: fmt.Sprint(i), Position: i, Rehearsed: true}
	}
	b, state := NewBaseline(ordinary), State{}
	s.change = nil
	for run := range conformal.DriftHorizon {
		if d := s.run(&state, b); d.Withheld != "" {
			t.Fatalf("run %d with a fresh model: %s", run, d.Withheld)
		}
	}
	s.change = func(t *Trace) { t.Rounds[0].Features[0] += 6 }
	for range 30 {
		s.run(&state, b)
	}
	if objection := state.Objection(""); !strings.Contains(objection, "the noise is higher") {
		t.Errorf("30 runs with far more noise gave %q", objection)
	}
}

func TestARunThatShowsNothingEndsNoPause(t *testing.T) {
	s, state := newSite(1, 1, 0), State{}
	b := s.calibrate(100)
	b.Block = 20
	s.change = func(t *Trace) { t.Levels[0][1].Missing = true }
	for range 45 {
		s.run(&state, b)
	}
	began := state.Paused.Raised
	state.End(b, Run{Spec: spec})
	if state.Paused == nil || state.Paused.Raised != began {
		t.Errorf("the pause of run %d became %+v", began.Run, state.Paused)
	}
}
