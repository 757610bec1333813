package conformal

import "math"

// A Stop is the table that decides when a run ends. It is small, and safe to send as JSON.
type Stop struct {
	Targets   []Target   `json:"targets"`
	Guarantee Guarantee  `json:"guarantee"`
	Warps     []Warp     `json:"warps"`   // by target
	Offsets   [][]Offset `json:"offsets"` // by round and target
	// ClearedConfidence, if not 0, is the confidence with which the calibration proves that at most α of the runs
	// whose bounds clear are wrong.
	ClearedConfidence float64 `json:"cleared_confidence,omitempty"`
	// Strata replace those two for the cases that name them.
	Strata map[string]Stratum `json:"strata,omitempty"`
}

// An Offset says how many spreads below the raw bound the bound lies.
type Offset struct {
	// Lambda decides whether the target clears.
	Lambda float64 `json:"lambda"`
	// Reserve spends α unevenly. A bound is lowered further by half its distance from the threshold, up to Reserve.
	// That changes no verdict, and makes far bounds rarely wrong, which leaves α for the near ones that decide the cost.
	Reserve float64 `json:"reserve,omitempty"`
}

// A Reading is what a rule makes of a run's latest round. It is small, and safe to send as JSON.
type Reading struct {
	Estimates []Estimate `json:"estimates"`         // by target
	Unusual   string     `json:"unusual,omitempty"` // why the case lies outside the calibration data, if it does
	Drift     float64    `json:"drift"`             // how far the rounds so far lie from the tuning cases; see [Rule.Drift]
	Stratum   string     `json:"stratum,omitempty"`
}

// A Verdict is the result of one round. Only that of the round at which the run stops is covered by the guarantee.
type Verdict struct {
	Cleared bool              `json:"cleared"`
	Bounds  map[string]Number `json:"bounds,omitempty"`  // in the metric's own sign; nil under [Thresholds]
	Margins map[string]Number `json:"margins,omitempty"` // in the metric's unit; positive where the target clears
}

// Check gives the verdict for a round, counted from 0. An unusual reading, or one that does not belong to this
// table, gets the zero Verdict, which claims nothing.
func (s Stop) Check(round int, r Reading) Verdict {
	s = s.Within(r.Stratum)
	if r.Unusual != "" || round < 0 || round >= len(s.Offsets) || len(r.Estimates) != len(s.Targets) {
		return Verdict{}
	}
	v := Verdict{Cleared: s.clears(round, r.Estimates), Margins: map[string]Number{}}
	if s.Guarantee == Bounds {
		v.Bounds = map[string]Number{}
	}
	for k, t := range s.Targets {
		bound := s.bound(round, k, r.Estimates[k])
		v.Margins[t.Metric] = Number(t.sign() * (bound - t.Threshold))
		if v.Bounds != nil {
			v.Bounds[t.Metric] = Number(bound)
		}
	}
	return v
}

// warped puts a value of target k's metric on the scale of its estimates.
func (s Stop) warped(k int, value float64) float64 {
	return s.Targets[k].sign() * s.Warps[k].apply(value)
}

func (s Stop) thresholds() []float64 {
	warped := make([]float64, len(s.Targets))
	for k, t := range s.Targets {
		warped[k] = s.warped(k, t.Threshold)
	}
	return warped
}

// room is by how many spreads target k clears.
func (s Stop) room(round, k int, e Estimate) float64 {
	return e.score(s.warped(k, s.Targets[k].Threshold)) - s.Offsets[round][k].Lambda
}

// clears compares strictly: tied scores can put a bound exactly on its threshold, and those ties may all be wrong.
func (s Stop) clears(round int, estimates []Estimate) bool {
	for k, e := range estimates {
		if !(s.room(round, k, e) > 0) {
			return false
		}
	}
	return true
}

// bound is in the metric's own sign.
func (s Stop) bound(round, k int, e Estimate) float64 {
	t, offset, room := s.Targets[k], s.Offsets[round][k], s.room(round, k, e)
	spreads := offset.Lambda + min(math.Abs(room)/2, offset.Reserve)
	bound := s.Warps[k].invert(t.sign() * (float64(e.Raw) - float64(e.Spread)*spreads))
	if math.IsNaN(bound) {
		return -t.sign() * math.Inf(1)
	}
	if room > 0 && !t.Met(bound) {
		return t.Threshold // round-off alone can leave it short
	}
	return bound
}

// breaking is the λ below which the bound is wrong, given the scores of the truth and of the threshold.
// It solves truth = λ + min(|threshold − λ|/2, Reserve), whose right side rises with λ.
func (o Offset) breaking(truth, threshold float64) float64 {
	return truth - min(max(threshold-truth, (truth-threshold)/3), o.Reserve)
}
