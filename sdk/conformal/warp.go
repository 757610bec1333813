package conformal

import "math"

// A Warp is an increasing map of the whole line, asinh((x − Origin)/Unit), under which a metric's errors are closer
// to additive. Far from the origin it is a logarithm. The zero Warp changes nothing.
type Warp struct {
	Origin float64 `json:"origin,omitempty"`
	Unit   float64 `json:"unit,omitempty"`
}

func (w Warp) apply(x float64) float64 {
	if w.Unit == 0 {
		return x
	}
	u := (x - w.Origin) / w.Unit
	return math.Copysign(math.Log(math.Abs(u)+math.Sqrt(u*u+1)), u) // half the time of math.Asinh
}

func (w Warp) invert(y float64) float64 {
	if w.Unit == 0 {
		return y
	}
	return w.Origin + w.Unit*math.Sinh(y)
}

// metricWarp stretches an error that spans a wide range near 0, or a similarity that does so near 1.
func metricWarp(sorted []float64) Warp {
	if len(sorted) == 0 {
		return Warp{}
	}
	low, high := interpolate(sorted, 0.05), interpolate(sorted, 0.95)
	switch {
	case sorted[len(sorted)-1] <= 1 && interpolate(sorted, 0.5) > 0.5 && 1-low > 3*(1-high):
		return Warp{Origin: 1, Unit: 1 - interpolate(sorted, 0.75)}
	case sorted[0] >= 0 && high > 3*low:
		return Warp{Unit: interpolate(sorted, 0.5)}
	}
	return Warp{}
}

// featureWarp is nearly a logarithm for a number that is never negative.
func featureWarp(sorted []float64) Warp {
	if len(sorted) == 0 || sorted[0] < 0 {
		return Warp{}
	}
	return Warp{Unit: interpolate(sorted, 0.1) / 4}
}
