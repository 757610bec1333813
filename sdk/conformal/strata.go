package conformal

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A setting is the ζ that some calibration cases gave.
type setting struct {
	Zeta   float64 `json:"zeta"`
	Proved bool    `json:"proved,omitempty"` // see [Stop.ClearedConfidence]
}

// settings has a setting for each stratum. That of "" serves a case that names none, so it is the highest.
type settings map[string]setting

// calibrateStrata calibrates each stratum on its own groups, which makes the promise hold within each.
func (m model) calibrateStrata(tuning, d dataset, forecasts []forecast) (all settings, anyClears bool, err error) {
	blank := m.blankStop(d.spec)
	var guide []path
	if d.spec.ClearedConfidence > 0 {
		guide = m.paths(blank, tuning, m.forecasts)
	}
	paths := m.paths(blank, d, forecasts)
	strata := groupBy(len(paths), func(i int) string { return "stratum " + d.examples[i].Stratum })
	all = settings{}
	highest := math.Inf(-1)
	for _, members := range strata {
		name := d.examples[members[0]].Stratum
		groups := groupBy(len(members), func(at int) string { return d.examples[members[at]].Group })
		if name == "" && len(strata) > 1 {
			return nil, false, input.Errorf("case %d names no stratum, and others do; give each one", members[0])
		}
		if err := d.spec.level().checkGroups(len(groups)); err != nil {
			return nil, false, fmt.Errorf("the stratum %q: %w", name, err)
		}
		own := make([]path, len(members))
		for at, i := range members {
			own[at] = paths[i]
		}
		chosen, clears := chooseZeta(d.spec, guide, own, groups)
		all[name], anyClears, highest = chosen, anyClears || clears, max(highest, chosen.Zeta)
	}
	if _, unstratified := all[""]; !unstratified {
		all[""] = setting{Zeta: highest}
	}
	return all, anyClears, nil
}

// stop gives the offsets of ζ + δ in every stratum.
func (all settings) stop(blank Stop, f scale, delta float64, spec Spec) Stop {
	table := func(s setting) Stratum {
		t := Stratum{Offsets: f.offsets(blank.Offsets, func(int) float64 { return s.Zeta + delta })}
		if s.Proved && delta == 0 { // the error among cleared runs need not fall as ζ rises
			t.ClearedConfidence = spec.ClearedConfidence
		}
		return t
	}
	stop := blank.with(table(all[""]))
	for name, s := range all {
		if name == "" {
			continue
		}
		if stop.Strata == nil {
			stop.Strata = map[string]Stratum{}
		}
		stop.Strata[name] = table(s)
	}
	return stop
}

// A Stratum is the part of a [Stop] that was calibrated for one scanner, site or sensor set.
type Stratum struct {
	Offsets           [][]Offset `json:"offsets"`
	ClearedConfidence float64    `json:"cleared_confidence,omitempty"`
}

// Within is the table for a case of one stratum. Without such a stratum it is s, whose bounds are the weakest.
func (s Stop) Within(stratum string) Stop {
	if own, ok := s.Strata[stratum]; ok {
		return s.with(own)
	}
	return s
}

func (s Stop) with(t Stratum) Stop {
	s.Offsets, s.ClearedConfidence, s.Strata = t.Offsets, t.ClearedConfidence, nil
	return s
}

// unseen says why nothing is promised in a stratum, or returns "".
func (s Stop) unseen(stratum string) string {
	if _, ok := s.Strata[stratum]; ok || stratum == "" || len(s.Strata) == 0 {
		return ""
	}
	return fmt.Sprintf("the calibration has no cases of the stratum %q, only of %q", stratum, slices.Sorted(maps.Keys(s.Strata)))
}

// A StratumEvaluation is how a rule did within one stratum.
type StratumEvaluation struct {
	Stratum          string     `json:"stratum"`
	Cases            int        `json:"cases"`
	Coverage         float64    `json:"coverage"`
	CoverageInterval [2]float64 `json:"coverage_interval"`
	ClearedRate      float64    `json:"cleared_rate"`
	MeanCost         float64    `json:"mean_cost"`
}

func evaluateStrata(cases []*Case, results []Result) (all []StratumEvaluation) {
	for _, members := range groupBy(len(cases), func(i int) string { return "stratum " + cases[i].Stratum }) {
		name := cases[members[0]].Stratum
		if name == "" {
			continue
		}
		groups := groupBy(len(members), func(at int) string { return cases[members[at]].Group })
		covered := func(at int) bool { return results[members[at]].Covered }
		all = append(all, StratumEvaluation{
			Stratum: name, Cases: len(members), Coverage: groups.rate(covered), CoverageInterval: groups.interval(covered),
			ClearedRate: groups.rate(func(at int) bool { return results[members[at]].Cleared }),
			MeanCost:    meanOf(len(members), func(at int) float64 { return results[members[at]].Cost }),
		})
	}
	return all
}
