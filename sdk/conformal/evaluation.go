package conformal

import "slices"

// An Evaluation is how a rule did on test cases. Rates are over all cases, but for ErrorAmongCleared, and a case
// with no claim counts as covered. Intervals are at 95 % and allow for cases of one group being alike.
type Evaluation struct {
	Cases             int        `json:"cases"`
	Groups            int        `json:"groups"`
	Alpha             float64    `json:"alpha"`
	Guarantee         Guarantee  `json:"guarantee"`
	Coverage          float64    `json:"coverage"`
	CoverageInterval  [2]float64 `json:"coverage_interval"`
	GroupCoverage     float64    `json:"group_coverage"` // with each group weighing the same, as in the promise
	FalseStopRate     float64    `json:"false_stop_rate"`
	ClearedRate       float64    `json:"cleared_rate"`
	ErrorAmongCleared float64    `json:"error_among_cleared"`
	UnusualRate       float64    `json:"unusual_rate"`
	MeanCost          float64    `json:"mean_cost"`
	FullCost          float64    `json:"full_cost"`
	Acceleration      Number     `json:"acceleration"`         // FullCost over MeanCost
	FixedCost         float64    `json:"fixed_cost,omitzero"`  // of the cheapest round whose truth meets the thresholds on 1 − α of the cases
	OracleCost        float64    `json:"oracle_cost,omitzero"` // of stopping when the truth first meets the thresholds
	// MeanSeconds and FullSeconds are MeanCost and FullCost as times, if every case says how long a unit of cost takes.
	MeanSeconds float64 `json:"mean_seconds,omitzero"`
	FullSeconds float64 `json:"full_seconds,omitzero"`

	Targets []TargetEvaluation  `json:"targets"`
	Stops   []RoundEvaluation   `json:"stops"`
	Strata  []StratumEvaluation `json:"strata,omitempty"`
	Results []Result            `json:"-"` // by case
}

// A TargetEvaluation is how the claims about one target did.
type TargetEvaluation struct {
	Target           Target     `json:"target"`
	Coverage         float64    `json:"coverage"`
	CoverageInterval [2]float64 `json:"coverage_interval"`
	MeanBound        Number     `json:"mean_bound"` // over the runs that claimed one
	MeanWidth        Number     `json:"mean_width"` // by how much the truth, where finite, is better than the bound
}

// A RoundEvaluation is the share of all cases that cleared at one round.
type RoundEvaluation struct {
	Cost float64 `json:"cost"`
	Rate float64 `json:"rate"`
}

// Tally sums up what runs did with some cases, given the cost of each round. Of a case it reads only the group, the
// stratum, the full cost and its time, so it leaves FixedCost and OracleCost at 0.
func Tally(spec Spec, costs []float64, cases []*Case, results []Result) Evaluation {
	groups := groupBy(len(cases), func(i int) string { return cases[i].Group })
	e := Evaluation{Cases: len(results), Groups: len(groups), Alpha: spec.Alpha, Guarantee: spec.withDefaults().Guarantee, Results: results}
	covered := func(i int) bool { return results[i].Covered }
	e.Coverage, e.CoverageInterval = groups.rate(covered), groups.interval(covered)
	for _, members := range groups {
		e.GroupCoverage += float64(count(members, covered)) / float64(len(members))
	}
	e.GroupCoverage /= float64(e.Groups)
	e.FalseStopRate = groups.rate(func(i int) bool { return results[i].FalseStop })
	e.UnusualRate = groups.rate(func(i int) bool { return results[i].Unusual })
	e.ClearedRate = groups.rate(func(i int) bool { return results[i].Cleared })
	if e.ClearedRate > 0 {
		e.ErrorAmongCleared = groups.rate(func(i int) bool { return results[i].Cleared && !covered(i) }) / e.ClearedRate
	}
	e.MeanCost = meanOf(len(cases), func(i int) float64 { return results[i].Cost })
	e.FullCost = meanOf(len(cases), func(i int) float64 { return cases[i].FullCost })
	e.Acceleration = Number(e.FullCost / e.MeanCost)
	if !slices.ContainsFunc(cases, func(c *Case) bool { return c.SecondsPerCost == 0 }) {
		e.MeanSeconds = meanOf(len(cases), func(i int) float64 { return results[i].Cost * cases[i].SecondsPerCost })
		e.FullSeconds = meanOf(len(cases), func(i int) float64 { return cases[i].FullCost * cases[i].SecondsPerCost })
	}
	for r, cost := range costs {
		e.Stops = append(e.Stops, RoundEvaluation{cost, groups.rate(func(i int) bool { return results[i].Cleared && results[i].Round == r })})
	}
	for k, t := range spec.Targets {
		e.Targets = append(e.Targets, evaluateTarget(groups, results, k, t))
	}
	e.Strata = evaluateStrata(cases, results)
	return e
}

func evaluate(d dataset, results []Result) Evaluation {
	cases, costs := make([]*Case, len(d.examples)), make([]float64, d.rounds())
	for i, e := range d.examples {
		cases[i] = e.Case
	}
	for r := range costs {
		costs[r] = d.mean(func(i int) float64 { return cases[i].Cost[r] })
	}
	e := Tally(d.spec, costs, cases, results)
	e.OracleCost = d.mean(func(i int) float64 { return d.examples[i].oracleCost(d.spec.Targets) })
	e.FixedCost = e.FullCost
	if r := d.fixedRound(); r < d.rounds() {
		e.FixedCost = costs[r]
	}
	return e
}

func evaluateTarget(groups grouping, results []Result, k int, t Target) TargetEvaluation {
	var bounds, widths average
	for _, r := range results {
		if r.Bounds != nil {
			bounds.add(r.Bounds[k])
			widths.add(t.sign() * (r.Truth[k] - r.Bounds[k]))
		}
	}
	holds := func(i int) bool { return results[i].holds(k, t) }
	return TargetEvaluation{t, groups.rate(holds), groups.interval(holds), Number(bounds.value()), Number(widths.value())}
}

func (e example) oracleCost(targets []Target) float64 {
	for r, cost := range e.Cost {
		if e.meets(r, targets) {
			return cost
		}
	}
	return e.FullCost
}

// fixedRound is the first round whose truth meets the thresholds on 1 − α of the cases, else the number of rounds.
func (d dataset) fixedRound() int {
	for r := range d.rounds() {
		if d.groups.rate(func(i int) bool { return !d.examples[i].meets(r, d.spec.Targets) }) <= d.spec.Alpha+1e-12 {
			return r
		}
	}
	return d.rounds()
}
