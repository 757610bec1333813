// Package monitor decides whether the runs of a calibration may still claim anything. It is one state machine, which
// deployed runs and "evaluate --stream" both drive: runs end, truths arrive, someone resets, a renewal takes over.
//
// It holds three defences, which docs/guarantee.md proves. The alarm (bets.go) needs no truth, and names what changed.
// The correction (correction.go) keeps the share of false claims near α for any sequence of cases, given audits.
// Renewal (renewal.go) says when the audited runs since a change are enough to calibrate afresh.
//
// Nothing here reads a store, a clock or a random source.
package monitor

import (
	"slices"
	"time"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// remembered limits the alarms and the renewals that a state lists.
const remembered = 20

// A State is all that is known of a calibration's runs. Its size does not grow with their number.
// The zero State has seen none.
type State struct {
	Events int       `json:"events"`
	Runs   int       `json:"runs"`
	Latest time.Time `json:"latest,omitzero"` // when a run last ended
	// Epoch counts how often the tests have started afresh, and Fresh the runs that they have seen since.
	Epoch int `json:"epoch,omitempty"`
	Fresh int `json:"fresh,omitempty"`
	// Withdrawn lists the calibrations that raised an alarm and were renewed. Their runs under way may not claim.
	Withdrawn []string `json:"withdrawn,omitempty"`
	// Improved lists those that have been renewed since, only for the sake of more cases. Their runs may.
	Improved []string `json:"improved,omitempty"`

	Bets     []bet       `json:"bets,omitempty"`
	Evidence float64     `json:"evidence,omitempty"` // from 0 to 1, where the drift alarm goes off
	Paused   *api.Alarm  `json:"paused,omitempty"`
	Alarms   []api.Alarm `json:"alarms,omitempty"`
	Tested   []int       `json:"tested,omitempty"` // the latest runs whose truths were bet on
	Novelty  novelty     `json:"novelty,omitzero"`

	Ledgers []Ledger `json:"ledgers,omitempty"`

	Change   *api.Mark     `json:"change,omitempty"`   // since which runs are gathered for renewals
	Labelled []int         `json:"labelled,omitempty"` // the events at which audited runs with a truth ended
	Tried    int           `json:"tried,omitempty"`    // how many of them the last renewal had
	Renewals []api.Renewal `json:"renewals,omitempty"`

	History history `json:"history,omitzero"`
}

// A Run is one whose rounds have ended.
type Run struct {
	At          time.Time
	Calibration string
	Spec        conformal.Spec
	Signals     Signals
	// Claims says that its rule would claim something.
	Claims bool
	// Chance is the share of its protocol's runs that are audited, and Drawn whether it was.
	Chance float64
	Drawn  bool
	// Spared marks a replay that audits pass over. It is corrected like any other run, and pays off no debt.
	Spared bool
	// Alarm is the reason of the alarm that was on when it started, if one was.
	Alarm string
	// Repeat marks a recording that has been replayed before, which is no new evidence.
	Repeat bool
}

// A Decision is what became of a run.
type Decision struct {
	api.Mark
	// Withheld is why it may claim nothing; empty if it may.
	Withheld string `json:"withheld,omitempty"`
	// Claimed says that it makes a claim.
	Claimed bool `json:"claimed,omitempty"`
	// Weight is how many runs a false claim stands for: 1/Chance if only its audit kept it from claiming, else 0.
	Weight float64 `json:"weight,omitempty"`
	// Audited says that it is completed, whatever its case: by chance, or because its claim was withheld.
	Audited bool `json:"audited,omitempty"`
	Epoch   int  `json:"epoch,omitempty"`
	Stale   bool `json:"stale,omitempty"` // its calibration had been replaced
}

func (s *State) mark(at time.Time) api.Mark {
	s.Events++
	return api.Mark{Run: s.Runs, Event: s.Events, At: at}
}

// End counts a run, and decides on its claim. The run's own evidence counts, so the one that raises the alarm claims nothing.
func (s *State) End(b *Baseline, r Run) Decision {
	s.Runs, s.Latest = s.Runs+1, r.At
	d := Decision{Mark: s.mark(r.At), Epoch: s.Epoch}
	d.Stale = slices.Contains(s.Withdrawn, r.Calibration)
	if !r.Repeat && !d.Stale {
		s.Fresh++
		s.watch(b, r.Signals, d.Mark)
	}

	ledger := s.ledger(r.Spec)
	switch {
	case s.Alarm() != nil || s.Paused != nil:
		d.Withheld = s.Objection(r.Calibration)
	case r.Alarm != "":
		d.Withheld = r.Alarm
	case d.Stale:
		d.Withheld = "its calibration was replaced after an alarm while it was under way"
	case ledger.capped(r.Chance):
		d.Withheld = "audits have found so many false claims that none is made until their share is back near alpha"
	}
	d.Audited = r.Drawn || d.Withheld != ""
	d.Claimed = r.Claims && !d.Audited
	if r.Claims && r.Drawn && d.Withheld == "" {
		d.Weight = 1 / r.Chance
	}
	s.History.addRun(d, ledger.correction(r.Chance), s.Evidence)
	ledger.addRun(r)
	s.gather(r.Spec)
	return d
}

// A Truth is how a run did. It may come long after the run.
type Truth struct {
	At   time.Time
	Run  Decision
	Spec conformal.Spec
	// Covered says that the run's claim held, or would have. A run whose rule claims nothing is covered.
	Covered bool
	// Complete says that every action was taken.
	Complete bool
	// Repeat marks a recording whose truth has been counted before.
	Repeat bool
}

// Learn counts a truth. Only one that was drawn by chance moves the correction, since the others may be biased.
// Only an audited run serves a renewal: any other is complete because it did not clear, and a calibration on those
// would seldom see a claim go wrong.
func (s *State) Learn(b *Baseline, t Truth) api.Mark {
	mark, ledger := s.mark(t.At), s.ledger(t.Spec)
	if !t.Covered {
		ledger.addMiss(t.Run.Weight, t.Run.Mark)
	}
	if t.Repeat {
		return mark
	}
	ledger.count(t)
	if t.Run.Audited {
		s.History.addAudit(t.Run.Run, t.Covered)
	}
	if t.Run.Epoch == s.Epoch && !t.Run.Stale {
		s.test(b, t, mark)
	}
	if t.Complete && t.Run.Audited {
		at, _ := slices.BinarySearch(s.Labelled, t.Run.Event)
		s.Labelled = slices.Insert(s.Labelled, at, t.Run.Event)
	}
	s.gather(t.Spec)
	return mark
}

// Alarm is the alarm that is on, or nil.
func (s *State) Alarm() *api.Alarm {
	if n := len(s.Alarms); n > 0 && s.Alarms[n-1].Ended == nil {
		return &s.Alarms[n-1]
	}
	return nil
}

// Heritable gives what a new calibration must explain: the pause, or else the latest alarm unless someone has reset it.
func (s *State) Heritable() (alarm api.Alarm, found bool) {
	if s.Paused != nil {
		return *s.Paused, true
	}
	if len(s.Alarms) == 0 {
		return alarm, false
	}
	alarm = s.Alarms[len(s.Alarms)-1]
	return alarm, alarm.ResetBy == ""
}

func (s *State) raise(alarm api.Alarm) {
	s.Alarms = latest(append(s.Alarms, alarm), remembered)
	s.Paused, s.Bets = nil, nil
	s.Change, s.Tried = &alarm.Since, 0
}

// Reset ends an alarm or a pause on someone's word, and starts the tests afresh. It leaves the correction alone.
func (s *State) Reset(by string, at time.Time) {
	mark := s.mark(at)
	if s.Alarm() == nil && s.Paused != nil {
		s.raise(*s.Paused) // so that the reset is on record
	}
	if alarm := s.Alarm(); alarm != nil {
		alarm.ResetBy = by
	}
	s.restart(mark)
	s.Change = nil
}

// Calibrated notes that someone has made the calibration, with the alarm that it inherits, if any.
// Making the same calibration again ends neither its own alarm nor its tests.
func (s *State) Calibrated(id string, inherited *api.Alarm, at time.Time) {
	mark := s.mark(at)
	s.Withdrawn = slices.DeleteFunc(s.Withdrawn, func(withdrawn string) bool { return withdrawn == id })
	if inherited == nil || s.Alarm() != nil {
		return
	}
	alarm := *inherited
	alarm.Ended = nil
	s.raise(alarm)
	s.Change = &mark
}

// restart ends the alarm, and forgets the evidence.
func (s *State) restart(mark api.Mark) {
	if alarm := s.Alarm(); alarm != nil {
		alarm.Ended = &mark
	}
	s.Epoch++
	s.Fresh, s.Evidence, s.Bets, s.Paused, s.Tested = 0, 0, nil, nil, nil
}

// Doubts gives the alarm that has put the claim of a run in doubt, or nil.
func (s *State) Doubts(d Decision) *api.Alarm {
	for i, alarm := range s.Alarms {
		within := alarm.Since.Event <= d.Event && d.Event <= alarm.Raised.Event
		if d.Claimed && within && alarm.Inherited == "" {
			return &s.Alarms[i]
		}
	}
	return nil
}

func latest[T any](values []T, n int) []T { return values[max(len(values)-n, 0):] }
