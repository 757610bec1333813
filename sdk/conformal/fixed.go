package conformal

import "fmt"

// A FixedProtocol is a rule's fairest rival: the same sampler and policy, ended at one round for every case.
// The round is the first that the calibration groups prove to meet the thresholds with probability 1 − α.
type FixedProtocol struct {
	Round            int        `json:"round"` // from 1; 0 if no round is valid, so that it must acquire everything
	Cost             float64    `json:"cost"`
	Coverage         float64    `json:"coverage"` // the share of the test cases that meet the thresholds there
	CoverageInterval [2]float64 `json:"coverage_interval"`
	// Saving is what stopping itself earns: this protocol's cost minus the rule's, case by case.
	Saving Difference `json:"saving"`
	// Verdict says in a sentence whether stopping earns anything.
	Verdict string `json:"verdict"`
}

// AgainstFixed calibrates the fixed protocol, and compares it with a rule's results on the test cases.
//
// A case's score is the first round from which its truth always meets the thresholds. The protocol ends at the
// conformal quantile of those scores, so a new case meets the thresholds there with probability at least 1 − α.
func AgainstFixed(calibration, test Scores, spec Spec, results []Result) (FixedProtocol, error) {
	known, err := newDataset(calibration, spec)
	if err != nil {
		return FixedProtocol{}, err
	}
	unseen, err := newDataset(test, spec)
	if err != nil {
		return FixedProtocol{}, err
	}
	scores := make([]float64, len(known.examples))
	for i, e := range known.examples {
		scores[i] = float64(e.meetsFrom(spec.Targets))
	}
	round := int(min(spec.level().quantile(scores, known.groups), float64(known.rounds())))

	var fixed FixedProtocol
	cost := func(i int) float64 { return unseen.examples[i].FullCost }
	covered := func(int) bool { return true }
	if round < known.rounds() {
		fixed.Round = round + 1
		cost = func(i int) float64 { return unseen.examples[i].Cost[round] }
		covered = func(i int) bool { return unseen.examples[i].meets(round, spec.Targets) }
	}
	fixed.Cost = unseen.mean(cost)
	fixed.Coverage, fixed.CoverageInterval = unseen.groups.rate(covered), unseen.groups.interval(covered)
	savings := make([]float64, len(results))
	for i, result := range results {
		savings[i] = cost(i) - result.Cost
	}
	fixed.Saving = unseen.groups.paired(savings)
	oracle := unseen.mean(func(i int) float64 { return unseen.examples[i].oracleCost(spec.Targets) })
	fixed.Verdict = fixed.verdict(oracle)
	return fixed, nil
}

// meetsFrom is the first round from which the truth always meets the thresholds, else the number of rounds.
func (e example) meetsFrom(targets []Target) int {
	round := len(e.truth)
	for round > 0 && e.meets(round-1, targets) {
		round--
	}
	return round
}

// alikeBelow is the share that an oracle saves, below which the cases are called alike.
const alikeBelow = 0.1

func (f FixedProtocol) verdict(oracleCost float64) string {
	oracleSaves := max(1-oracleCost/f.Cost, 0)
	switch {
	case f.Saving.Interval[0] > 0:
		return fmt.Sprintf("Stopping saves %.0f %% of the cost of the cheapest valid fixed protocol.", 100*f.Saving.Mean/f.Cost)
	case oracleSaves < alikeBelow && f.Round == 0:
		return "Stopping earns nothing here: few cases meet the thresholds much before the end, so no fixed round is valid either."
	case oracleSaves < alikeBelow:
		return fmt.Sprintf("Stopping earns nothing here: the cases are so alike that even an oracle would save only %.0f %% on a fixed protocol.", 100*oracleSaves)
	case f.Saving.Mean > 0:
		return "Stopping earns nothing that these cases can show: its saving on a fixed protocol is within the noise."
	}
	return fmt.Sprintf("Stopping earns nothing here: a fixed protocol costs no more, although an oracle would save %.0f %%. "+
		"More calibration groups, or samples that tell hard cases from easy ones, would help.", 100*oracleSaves)
}
