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
	return math.Asinh((x - w.Origin) / w.Unit)
}

func (w Warp) invert(y float64) float64 {
	if w.Unit == 0 {
		return y
	}
	return w.Origin + w.Unit*math.Sinh(y)
}
