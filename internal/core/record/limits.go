package record

import "github.com/suffice-acq/suffice/sdk/conformal"

// Limits is all that a certificate claims of each metric: its bounds, or else the thresholds that it cleared.
func Limits(c Certificate) map[string]conformal.Number {
	if c.Guarantee == conformal.Bounds || c.Outcome != Cleared {
		return c.Bounds
	}
	limits := map[string]conformal.Number{}
	for _, target := range c.Targets {
		limits[target.Metric] = conformal.Number(target.Threshold)
	}
	return limits
}
