package monitor

import (
	"cmp"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// The alarm bets that runs fall in the tails of their signals more often than the calibration's cases did. If a
// share of at most q of ordinary runs lies in a tail, then a stake s on it pays
//
//	e = 1 − s + s · inside/q,
//
// whose mean is at most 1. Each bet keeps Page's CUSUM, score ← max(0, score + log e), and the run at which the score
// last left 0 is the most likely start of a change.
//
// Let runs that are Block or more apart be independent. Every Block-th run then forms a lane in which a product of
// payoffs ever reaches x with probability at most 1/x (Ville). A score of Block · log x needs one of the lanes to have
// done so, from one of the first n runs, which has probability at most n/x. With x = n/(w·f), and weights w that add
// up to 1 over the bets, a false alarm within n runs has probability at most f.
//
// That allows for the worst: runs within a Block that are all the same. A pause needs only the dependence that the
// calibration's cases showed. So it comes sooner, has no stated rate, and ends by itself.

// The kinds of alarm.
const drift, coverage = "drift", "coverage"

// stakes are the shares of its wealth that a bet risks on each run. The bold one grows and fades fastest.
var stakes = []float64{0.4, 0.9}

const bold = 1

// A bet is the score of one stake on one tail of a signal. A state keeps only those above 0.
type bet struct {
	betKey
	Score float64  `json:"score"`
	Since api.Mark `json:"since"`
}

type betKey struct {
	api.Cause
	Tail  int `json:"tail"`
	Stake int `json:"stake"`
}

// place settles a round of betting, and returns the bet as it then stands.
func (s *State) place(key betKey, share float64, inside bool, run api.Mark) bet {
	payoff := 1 - stakes[key.Stake]
	if inside {
		payoff += stakes[key.Stake] / share
	}
	return s.settle(key, math.Log(payoff), math.Inf(1), run)
}

// settle adds to a bet's score, up to a ceiling.
func (s *State) settle(key betKey, won, ceiling float64, run api.Mark) bet {
	b := bet{betKey: key, Since: run}
	if at := slices.IndexFunc(s.Bets, func(b bet) bool { return b.betKey == key }); at >= 0 {
		b = s.Bets[at]
		s.Bets = slices.Delete(s.Bets, at, at+1)
	}
	b.Score = min(b.Score+won, ceiling)
	if run.Event < b.Since.Event { // a truth that came late
		b.Since = run
	}
	if b.Score > 0 {
		s.Bets = append(s.Bets, b)
	}
	return b
}

// limit is log x for one of so many bets that share a weight.
func limit(bets int, weight float64) float64 {
	return math.Log(conformal.DriftHorizon / conformal.DriftFalseAlarm * float64(bets) / weight)
}

// watch bets on a run's signals, and raises the alarm or sets the pause.
func (s *State) watch(b *Baseline, signals Signals, run api.Mark) {
	if s.Alarm() != nil || len(signals) == 0 { // a run that a fault cut short shows nothing, so it ends no pause
		return
	}
	watches := map[api.Cause]*watch{}
	for i := range b.Watches {
		w := &b.Watches[i]
		watches[w.Cause] = w
		value, shown := signals[w.Cause]
		if !shown {
			continue
		}
		for t, tail := range w.Tails {
			for stake := range stakes {
				s.place(betKey{w.Cause, t, stake}, tail.Share, value > tail.Limit, run)
			}
		}
	}
	s.watchGains(b, signals, run)

	towardsAlarm := func(one bet) float64 {
		if w := watches[one.Cause]; w != nil {
			return one.Score / (float64(b.Block) * w.Limit)
		}
		return 0
	}
	// The score of a sensor that is no longer asked cannot fade, so only the signals of this run can pause it.
	towardsPause := func(one bet) float64 {
		_, shown := signals[one.Cause]
		if shown && isGain(one.Cause) {
			return one.Score
		}
		if !shown || one.Stake != bold || watches[one.Cause] == nil {
			return 0
		}
		return one.Score / b.pauseAt(watches[one.Cause])
	}
	var alarm *api.Alarm
	s.Evidence, alarm = s.finding(towardsAlarm, run)
	if alarm != nil {
		if s.Paused != nil {
			alarm.Paused = &s.Paused.Raised
		}
		s.raise(*alarm)
		return
	}
	_, pause := s.finding(towardsPause, run)
	if pause != nil && s.Paused != nil {
		pause.Raised = s.Paused.Raised
	}
	s.Paused = pause
}

// finding gives the greatest progress of any bet, and if that is 1 an alarm that names all that have come half way.
func (s *State) finding(progress func(bet) float64, run api.Mark) (float64, *api.Alarm) {
	ranked := slices.SortedStableFunc(slices.Values(s.Bets), func(a, b bet) int { return cmp.Compare(progress(b), progress(a)) })
	if len(ranked) == 0 {
		return 0, nil
	}
	if most := progress(ranked[0]); most < 1 {
		return most, nil
	}
	alarm := &api.Alarm{Kind: drift, Since: ranked[0].Since, Raised: run}
	for _, sensors := range []bool{true, false} {
		for _, b := range ranked {
			named := slices.ContainsFunc(alarm.Causes, func(c api.Cause) bool { return c.Subject == b.Subject })
			if b.Sensor == sensors && progress(b) >= 0.5 && !named {
				alarm.Causes = append(alarm.Causes, b.Cause)
			}
		}
	}
	return 1, alarm
}

var falseClaims = api.Cause{Subject: "claims", Change: "are false more often than alpha allows"}

// test bets that more than α of the claims are false. It passes over a run within a Block of one that it has bet on,
// so its bets are independent, and sparse audits count in full.
func (s *State) test(b *Baseline, t Truth, now api.Mark) {
	const kept = 50
	near := func(run int) bool { return max(run-t.Run.Run, t.Run.Run-run) < b.Block }
	if s.Alarm() != nil || slices.ContainsFunc(s.Tested, near) {
		return
	}
	s.Tested = latest(append(s.Tested, t.Run.Run), kept)
	for stake := range stakes {
		placed := s.place(betKey{Cause: falseClaims, Stake: stake}, t.Spec.Alpha, !t.Covered, t.Run.Mark)
		if placed.Score >= limit(len(stakes), 1) {
			s.raise(api.Alarm{Kind: coverage, Causes: []api.Cause{falseClaims}, Since: placed.Since, Raised: now})
			return
		}
	}
}

// Unexplained is an alarm of which only the kind is known.
func Unexplained(ofCoverage bool) api.Alarm {
	if ofCoverage {
		return api.Alarm{Kind: coverage, Causes: []api.Cause{falseClaims}}
	}
	return api.Alarm{Kind: drift, Causes: []api.Cause{further}}
}

// Explains reports whether a new calibration finds ordinary the runs that raised an alarm. The burden of proof is its
// own: no bet may come half way to a pause. Covered is nil for a run with no truth.
func Explains(b *Baseline, runs []Run, covered []*bool) bool {
	halfWay := map[api.Cause]float64{falseClaims: limit(len(stakes), 1) / 2}
	for _, w := range b.Watches {
		halfWay[w.Cause] = b.pauseAt(&w) / 2
	}
	isHalfWay := func(one bet) bool {
		if isGain(one.Cause) {
			return one.Score > 0.5
		}
		return one.Score > halfWay[one.Cause]
	}
	var s State
	for i, run := range runs {
		d := s.End(b, run)
		if covered[i] != nil {
			s.Learn(b, Truth{Run: d, Spec: run.Spec, Covered: *covered[i]})
		}
		if s.Alarm() != nil || slices.ContainsFunc(s.Bets, isHalfWay) {
			return false
		}
	}
	return true
}
