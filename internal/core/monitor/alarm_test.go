package monitor

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

var spec = conformal.Spec{Alpha: 0.1, Targets: []conformal.Target{{Metric: "error", Threshold: 1, AtMost: true}}}

// A site makes runs that read three sensors. All of a run's numbers follow four hidden ones.
type site struct {
	*rand.Rand
	group  int     // if above 1, runs come in groups of so many that are all the same
	memory float64 // the correlation of each run with the one before
	change func(*Trace)
	hidden [4]float64
	runs   int
}

func newSite(seed uint64, group int, memory float64) *site {
	return &site{Rand: rand.New(rand.NewPCG(seed, 1)), group: group, memory: memory}
}

func (s *site) next() Signals {
	if s.runs%s.group == 0 {
		for i, before := range s.hidden {
			s.hidden[i] = s.memory*before + math.Sqrt(1-s.memory*s.memory)*s.NormFloat64()
		}
	}
	s.runs++
	h := s.hidden
	t := Trace{
		Features: []string{"the noise"}, Rounds: []conformal.Observation{{Features: []float64{h[3]}}}, Drift: h[3] * h[3],
		Levels: [][]round.Level{{{Name: "north", Value: h[0]}, {Name: "east", Value: h[1], Missing: h[1] < -1.3}, {Name: "south", Value: h[2]}}},
	}
	if s.change != nil {
		s.change(&t)
	}
	return t.Signals()
}

func (s *site) calibrate(cases int) *Baseline {
	ordinary := make([]Ordinary, cases)
	for i := range ordinary {
		ordinary[i] = Ordinary{Signals: s.next(), Group: fmt.Sprint(i / s.group), Position: i}
	}
	return NewBaseline(ordinary)
}

func (s *site) run(state *State, b *Baseline) Decision {
	return state.End(b, Run{Spec: spec, Signals: s.next(), Claims: true})
}

func TestFalseAlarmsKeepToTheirRate(t *testing.T) {
	for name, kind := range map[string]struct {
		group, cases int
		memory       float64
	}{"independent": {1, 40, 0}, "groups of copies": {8, 240, 0}, "unnamed neighbours": {1, 1000, 0.9}} {
		const sites = 20
		alarms, withheld := 0, 0
		for seed := range uint64(sites) {
			s, state := newSite(seed, kind.group, kind.memory), State{}
			b := s.calibrate(kind.cases)
			for range conformal.DriftHorizon {
				if s.run(&state, b).Withheld != "" {
					withheld++
				}
			}
			alarms += len(state.Alarms)
		}
		if alarms > 1 || withheld > sites*conformal.DriftHorizon/100 {
			t.Errorf("%s: %d of %d sites had a false alarm, and %d claims were withheld", name, alarms, sites, withheld)
		}
	}
}

func TestTheAlarmNamesWhatChangedAndSinceWhen(t *testing.T) {
	for want, change := range map[string]func(*Trace){
		"east is silent more often": func(t *Trace) { t.Levels[0][1].Missing = true },
		"south reads lower":         func(t *Trace) { t.Levels[0][2].Value -= 4 },
		"the noise is higher":       func(t *Trace) { t.Rounds[0].Features[0] += 4 },
	} {
		s, state := newSite(1, 1, 0), State{}
		b := s.calibrate(100)
		var decisions []Decision
		for run := 1; run <= 230; run++ {
			if run == 201 {
				s.change = change
			}
			decisions = append(decisions, s.run(&state, b))
		}
		alarm := state.Alarm()
		if alarm == nil || len(alarm.Causes) != 1 || !strings.Contains(decisions[229].Withheld, want) || math.Abs(float64(alarm.Since.Run-201)) > 5 {
			t.Fatalf("%s: 30 runs gave %+v", want, alarm)
		}
		if state.Doubts(decisions[201]) == nil || state.Doubts(decisions[150]) != nil || state.Doubts(decisions[229]) != nil {
			t.Errorf("%s: the wrong claims are in doubt", want)
		}

		s.change = nil
		for range 300 {
			s.run(&state, b)
		}
		if s.run(&state, b).Claimed {
			t.Errorf("%s: ordinary runs ended the alarm", want)
		}
		state.Reset("night shift", time.Time{})
		if !s.run(&state, b).Claimed || state.Alarms[0].ResetBy != "night shift" {
			t.Errorf("%s: after a reset, %+v", want, state.Alarms)
		}
	}
}

func TestAPauseComesBeforeTheAlarmAndEndsByItself(t *testing.T) {
	s, state := newSite(1, 1, 0), State{}
	b := s.calibrate(100)
	b.Block = 20 // as if the groups were large, although their cases were not alike
	s.change = func(t *Trace) { t.Levels[0][1].Missing = true }
	for range 45 {
		s.run(&state, b)
	}
	if d := s.run(&state, b); !strings.Contains(d.Withheld, "east is silent") || state.Alarm() != nil {
		t.Errorf("during the fault: %+v, %+v", d, state.Alarms)
	}
	s.change = nil
	for range 50 {
		s.run(&state, b)
	}
	if d := s.run(&state, b); !d.Claimed {
		t.Errorf("after the fault: %+v", d)
	}
}

func TestAFaultySensorPausesClaimsHoweverAlikeTheRunsAre(t *testing.T) {
	s, state := newSite(1, 1, 0.98), State{}
	b := s.calibrate(2000)
	s.change = func(t *Trace) { t.Levels[0][2].Value += 10 }
	for range 150 {
		s.run(&state, b)
	}
	if d := s.run(&state, b); b.Block < 50 || !strings.Contains(d.Withheld, "south reads higher") {
		t.Errorf("with blocks of %d: %+v", b.Block, d)
	}
}

func TestTruthsRaiseTheAlarmOnlyIfClaimsFailTooOften(t *testing.T) {
	for every, want := range map[int]bool{10: false, 2: true} {
		state, b := State{}, &Baseline{Block: 1}
		for run := range 1000 {
			d := state.End(b, Run{Spec: spec, Claims: true})
			state.Learn(b, Truth{Run: d, Spec: spec, Covered: run%every != 0})
		}
		if m := state.Report("", spec); strings.Contains(m.Alarm, "coverage alarm") != want || m.Correction != 0 || m.Volunteered == 0 {
			t.Errorf("one volunteered miss in %d gave %q, and the correction %v", every, m.Alarm, m.Correction)
		}
	}
}

func TestANewCalibrationMustExplainTheRuns(t *testing.T) {
	old, changed := newSite(1, 1, 0), newSite(2, 1, 0)
	changed.change = func(t *Trace) { t.Levels[0][2].Value -= 4 }
	runs := make([]Run, 8)
	for i := range runs {
		runs[i] = Run{Spec: spec, Signals: changed.next()}
	}
	if truths := make([]*bool, len(runs)); Explains(old.calibrate(100), runs, truths) || !Explains(changed.calibrate(100), runs, truths) {
		t.Error("only a calibration on changed cases explains changed runs")
	}
}

func TestAStoredStateGoesOnAlikeAndStaysSmall(t *testing.T) {
	s := newSite(3, 1, 0)
	b := s.calibrate(100)
	var kept, stored State
	for run := range 3000 {
		r := Run{Spec: spec, Signals: s.next(), Claims: true, Chance: 0.2, Drawn: s.Float64() < 0.2}
		covered := s.Float64() > 0.1
		for _, state := range []*State{&kept, &stored} {
			if d := state.End(b, r); r.Drawn {
				state.Learn(b, Truth{Run: d, Spec: spec, Covered: covered, Complete: true})
			}
		}
		if run%50 != 0 {
			continue
		}
		text := fixture.Must(json.Marshal(stored))
		stored = State{}
		if err := json.Unmarshal(text, &stored); err != nil || len(text) > 12_000 {
			t.Fatalf("after %d runs the state has %d bytes: %v", run, len(text), err)
		}
	}
	if !reflect.DeepEqual(kept.Report("", spec), stored.Report("", spec)) {
		t.Errorf("%+v, but %+v through JSON", kept.Report("", spec), stored.Report("", spec))
	}
}
