package conformal

import "slices"

// Widen lowers the reading of a round, counted from 0, so that its bounds are those of [Rule.Corrected] for δ. It is for
// a case that is known to differ a little from the calibration's. A rule that cannot be corrected finds it unusual.
func (r *Rule) Widen(reading Reading, round int, delta float64) Reading {
	if delta == 0 {
		return reading
	}
	wider, err := r.Corrected(delta)
	if err != nil {
		reading.Unusual = err.Error()
		return reading
	}
	usual := r.stored.Stop.Within(reading.Stratum).Offsets[round]
	reading.Estimates = slices.Clone(reading.Estimates)
	for k, offset := range wider.Within(reading.Stratum).Offsets[round] {
		reading.Estimates[k].Raw -= reading.Estimates[k].Spread * Number(offset.Lambda-usual[k].Lambda)
	}
	return reading
}

// widen is [Rule.Widen] for every round of a case. It reports whether the rule can do that.
func (s stored) widen(f forecast, c *Case) (forecast, bool) {
	if c.Widening == 0 {
		return f, true
	}
	rule, widened := Rule{s}, make(forecast, len(f))
	for round, estimates := range f {
		reading := rule.Widen(Reading{Estimates: estimates, Stratum: c.Stratum}, round, c.Widening)
		if reading.Unusual != "" {
			return f, false
		}
		widened[round] = reading.Estimates
	}
	return widened, true
}
