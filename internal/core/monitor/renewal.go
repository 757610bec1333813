package monitor

import (
	"slices"
	"time"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

const (
	// A first renewal waits for this many times the groups that calibration needs, since most runs go to learning.
	firstRenewal = 5
	// Another follows whenever the runs have grown by this factor, until they are as many as the calibration had.
	growth = 4.0 / 3
	// mostLabelled limits the runs of a renewal.
	mostLabelled = 1000
	// A correction this large costs enough to be worth a renewal, even with no alarm.
	costlyCorrection = 1
)

// gather starts to collect runs when a lasting pause or a large correction shows a change, and forgets those that no
// renewal could want.
func (s *State) gather(spec conformal.Spec) {
	ledger := s.ledger(spec)
	suspected := s.suspected(ledger, leastCases(spec))
	isNew := suspected != nil && (s.Change == nil || suspected.Event > s.Change.Event)
	if isNew && s.Alarm() == nil && len(s.labelledSince(*suspected)) >= leastCases(spec) {
		s.Change, s.Tried = suspected, 0
	}

	oldest := s.Events
	if s.Change != nil {
		oldest = s.Change.Event
	}
	for _, b := range s.Bets {
		oldest = min(oldest, b.Since.Event)
	}
	for _, l := range s.Ledgers {
		if l.Debt > 0 {
			oldest = min(oldest, l.Since.Event)
		}
	}
	s.Labelled = latest(s.labelledSince(api.Mark{Event: oldest}), mostLabelled)
}

// suspected is when a change began that has raised no alarm, or nil.
func (s *State) suspected(ledger *Ledger, least int) *api.Mark {
	switch {
	case s.Paused != nil && len(s.labelledSince(s.Paused.Raised)) >= least: // a pause that lasts
		return new(s.Paused.Since)
	case ledger.correction(ledger.Chance) >= costlyCorrection && ledger.Since.Event > s.lastRenewal():
		return new(ledger.Since)
	}
	return nil
}

func (s *State) lastRenewal() int {
	if len(s.Renewals) == 0 {
		return 0
	}
	return s.Renewals[len(s.Renewals)-1].Made.Event
}

func (s *State) labelledSince(mark api.Mark) []int {
	from, _ := slices.BinarySearch(s.Labelled, mark.Event)
	return s.Labelled[from:]
}

func leastCases(spec conformal.Spec) int {
	return min(firstRenewal*conformal.GroupsNeeded(spec), mostLabelled)
}

// A Plan names the runs of a renewal.
type Plan struct {
	Since api.Mark `json:"since"`
	// Runs are the events at which they ended, in order.
	Runs []int `json:"runs"`
	// Follows is the event of the renewal before, so that a plan is carried out once.
	Follows int `json:"follows"`
}

// Due gives the renewal that is due, or nil.
func (s *State) Due(spec conformal.Spec) *Plan {
	if s.Change == nil {
		return nil
	}
	runs := s.labelledSince(*s.Change)
	needed := max(leastCases(spec), min(int(growth*float64(s.Tried)), mostLabelled))
	if len(runs) < needed {
		return nil
	}
	return &Plan{Since: *s.Change, Runs: slices.Clone(runs), Follows: s.lastRenewal()}
}

// Wants reports whether nothing has overtaken a plan: a reset, another renewal or a later change.
func (s *State) Wants(p Plan) bool {
	return s.Change != nil && s.Change.Event == p.Since.Event && s.lastRenewal() == p.Follows
}

// Renew puts the calibration that a plan gave in the place of the one before, which had so many cases at first.
// It reports false, and leaves that one, if the plan has been overtaken. The correction's debt stays, as its proof needs.
func (s *State) Renew(p Plan, calibration, before string, cases int, at time.Time) bool {
	mark := s.mark(at)
	if !s.Wants(p) {
		return false
	}
	s.Improved = append(s.Improved, before)
	if s.Alarm() != nil || s.Paused != nil {
		s.Withdrawn = latest(append(s.Withdrawn, s.Improved...), remembered)
		s.Improved = nil
	}
	s.Renewals = latest(append(s.Renewals, api.Renewal{Calibration: calibration, Cases: len(p.Runs), Since: p.Since, Made: mark}), remembered)
	s.restart(mark)
	s.Tried = len(p.Runs)
	if s.Tried >= min(cases, mostLabelled) {
		s.Change, s.Tried = nil, 0
	}
	return true
}

// Postpone notes that a plan gave no calibration, as when its runs were in too few groups. The next waits for more.
func (s *State) Postpone(p Plan, at time.Time) {
	s.mark(at)
	if !s.Wants(p) {
		return
	}
	s.Tried = len(p.Runs)
	if s.Tried == mostLabelled { // they cannot grow, so the older half makes room
		s.Labelled = latest(s.Labelled, mostLabelled/2)
	}
}
