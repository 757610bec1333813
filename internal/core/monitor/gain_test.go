package monitor

import (
	"fmt"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/round"
)

// read gives the next run of a site whose sensors' levels vary far more with the case than with the shift of "north".
// Their residuals are independent errors, and that shift.
func (s *site) read(shift float64) Signals {
	s.change = func(t *Trace) {
		for i := range t.Levels[0] {
			t.Levels[0][i].Residual = 0.6 * s.NormFloat64()
		}
		// The sampler judges "north" again once it has the others, and only that counts.
		t.Levels[0][0].Residual = 3
		t.Levels = append(t.Levels, []round.Level{{Name: "north", Residual: shift + 0.6*s.NormFloat64(), Earlier: true}})
	}
	return s.next()
}

// surveyed calibrates along a route.
func surveyed(seed uint64) *Baseline {
	route, cases := newSite(seed, 1, 0.98), make([]Ordinary, 1500)
	for i := range cases {
		cases[i] = Ordinary{Signals: route.read(0), Group: fmt.Sprint(i), Position: i}
	}
	return NewBaseline(cases)
}

// meet gives the number of runs that were withheld, and the reason for the last run.
func (s *site) meet(state *State, b *Baseline, runs int, shift float64) (withheld int, reason string) {
	for range runs {
		if reason = state.End(b, Run{Spec: spec, Signals: s.read(shift), Claims: true}).Withheld; reason != "" {
			withheld++
		}
	}
	return withheld, reason
}

func TestAChangedGainPausesUnrelatedRunsUntilItIsRepaired(t *testing.T) {
	b := surveyed(1)
	for shift, change := range map[float64]string{1.7: gainHigher, -1.7: gainLower} {
		s, state := newSite(2, 1, 0), State{}
		if withheld, _ := s.meet(&state, b, 1000, 0); withheld > 0 {
			t.Fatalf("%d unchanged runs were withheld", withheld)
		}
		_, reason := s.meet(&state, b, 40, shift)
		if !strings.Contains(reason, "because north "+change+", since") || state.Paused.Since.Run < 990 || state.Paused.Since.Run > 1010 {
			t.Fatalf("40 runs after a shift of %v, with blocks of %d: %q", shift, b.Block, reason)
		}
		s.meet(&state, b, 300, shift)
		if _, reason := s.meet(&state, b, 30, 0); reason != "" {
			t.Errorf("30 runs after the repair: %q", reason)
		}
	}
}

func TestAlongARouteAShiftMustOutlastAPlace(t *testing.T) {
	b, s, state := surveyed(1), newSite(2, 1, 0.98), State{}
	if withheld, reason := s.meet(&state, b, b.Block, 3); b.Block < 50 || withheld > 0 {
		t.Errorf("a shift for one block of %d withheld %d runs: %q", b.Block, withheld, reason)
	}
	if _, reason := s.meet(&state, b, 2*b.Block, 3); !strings.Contains(reason, "north "+gainHigher) {
		t.Errorf("a shift for three blocks gave %q", reason)
	}
}

func TestANewCalibrationMustExplainAGain(t *testing.T) {
	b := surveyed(1)
	for shift, want := range map[float64]bool{0: true, 1.7: false} {
		s, runs := newSite(2, 1, 0), make([]Run, 80)
		for i := range runs {
			runs[i] = Run{Spec: spec, Signals: s.read(shift)}
		}
		if got := Explains(b, runs, make([]*bool, len(runs))); got != want {
			t.Errorf("runs with a shift of %v are explained: %v", shift, got)
		}
	}
}
