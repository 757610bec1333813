package monitor

import (
	"slices"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// The correction keeps a debt D of false claims beyond those that α allows. Each run is audited with a known chance p,
// drawn independently of its case. Every run takes α off D, down to 0, and an audit that finds a false claim adds 1/p.
// Runs use ζ + δ in place of ζ, with δ = gain · max(0, pD − slack), and claim nothing while pD is above ceiling.
//
// So D is at least Σ audited·wrong/p − αT after T runs, and at most (ceiling + L)/p, where L is the most audited
// claims that await their truths at once. Since audited/p has mean 1, the expected share of false claims is at most
// α + (ceiling + L)/(pT), for any sequence of cases. This is the quantile tracking of Angelopoulos, Candès and
// Tibshirani (2023), with inverse-probability weights.
const (
	gain    = 0.2 // standard deviations for each false claim found
	slack   = 2   // false claims found, which chance alone often brings; it keeps δ near 0 while nothing changes
	ceiling = 12  // where δ is 2
)

// A Ledger counts the runs under one choice of targets and α.
type Ledger struct {
	Spec        conformal.Spec `json:"spec"`
	Runs        int            `json:"runs"`
	Audited     int            `json:"audited"`
	Missed      int            `json:"missed"`
	Volunteered int            `json:"volunteered"`

	Debt   float64  `json:"debt"`
	Chance float64  `json:"chance"`         // p, at the latest run
	Since  api.Mark `json:"since,omitzero"` // the run whose false claim began the debt
}

func (s *State) ledger(spec conformal.Spec) *Ledger {
	at := slices.IndexFunc(s.Ledgers, func(l Ledger) bool { return sameClaims(l.Spec, spec) })
	if at < 0 {
		at, s.Ledgers = len(s.Ledgers), append(s.Ledgers, Ledger{Spec: spec})
	}
	return &s.Ledgers[at]
}

// sameClaims reports whether two specs promise the same thing, however their rules are made.
func sameClaims(a, b conformal.Spec) bool {
	return slices.Equal(a.Targets, b.Targets) && a.Alpha == b.Alpha && a.Guarantee == b.Guarantee && a.Otherwise == b.Otherwise
}

// Correction is δ for a run that is about to start, under a protocol that audits the given share.
func (s *State) Correction(spec conformal.Spec, chance float64) float64 {
	return s.ledger(spec).correction(chance)
}

func (l *Ledger) correction(chance float64) float64 {
	return gain * max(0, min(chance*l.Debt, ceiling)-slack)
}

func (l *Ledger) capped(chance float64) bool { return chance*l.Debt > ceiling }

func (l *Ledger) addRun(r Run) {
	l.Runs, l.Chance = l.Runs+1, r.Chance
	if r.Chance > 0 && !r.Spared { // a run that no audit could check pays nothing off
		l.Debt = max(0, l.Debt-l.Spec.Alpha)
	}
}

func (l *Ledger) addMiss(weight float64, run api.Mark) {
	if l.Debt == 0 {
		l.Since = run
	}
	l.Debt += weight
}

func (l *Ledger) count(t Truth) {
	if !t.Run.Audited {
		l.Volunteered++
		return
	}
	l.Audited++
	if !t.Covered {
		l.Missed++
	}
}
