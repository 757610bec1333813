// Package field learns how the sensors of a network vary together, and infers them all from a few.
//
// The readings x of one time are warped to z, which is normal with the mean μ and the covariance s²(WWᵀ + D):
// W holds the factors that sensors share, and the diagonal D what is each sensor's own. The scale s differs from time
// to time, with ν/s² distributed as χ² of ν degrees, so that a calm day's own readings show that it is calm.
package field

import (
	"cmp"
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// nu is ν. The stations that a run needs hardly change between 5 and 20.
const nu = 8

type model struct {
	warp     warp
	mean     []float64     // μ
	loadings kernel.Matrix // W, a row for each sensor
	own      []float64     // D
}

func (m *model) bundle() array.Bundle {
	return array.Bundle{
		"warp": array.New([]float64{m.warp.power, m.warp.level}), "mean": array.New(m.mean),
		"loadings": array.New(m.loadings.Data, m.loadings.Rows, m.loadings.Cols), "own": array.New(m.own),
	}
}

// modelOf reads what was learned. It gives nil if nothing was.
func modelOf(learned array.Bundle) (*model, error) {
	if len(learned) == 0 {
		return nil, nil
	}
	sensors := learned["mean"].Size()
	w, warpErr := array.Get[float64](learned, "warp", 2)
	mean, meanErr := array.Get[float64](learned, "mean", sensors)
	own, ownErr := array.Get[float64](learned, "own", sensors)
	loadings, loadingsErr := array.Get[float64](learned, "loadings")
	if err := cmp.Or(warpErr, meanErr, ownErr, loadingsErr); err != nil {
		return nil, err
	}
	factors := len(loadings) / sensors
	return &model{warp{w[0], w[1]}, mean, kernel.Matrix{Data: loadings, Rows: sensors, Cols: factors, Stride: factors}, own}, nil
}

func (m *model) check(sensors int) error {
	if m == nil {
		return input.Errorf("how the sensors vary together is learned from past readings: calibrate the protocol first")
	}
	if sensors != len(m.mean) {
		return input.Errorf("the case has %d sensors, and the calibration had %d", sensors, len(m.mean))
	}
	return nil
}

// A warp is the Box-Cox transform z = (uᵖ − 1)/p of u = x/level + offset. A power p below 1 suits concentrations,
// which vary most where they are high. Below x = 0 it goes on in a straight line, so any reading has a z.
// 1/p is a whole number, since the inverse is most of the time of a draw.
type warp struct{ power, level float64 }

const offset = 0.05

func (w warp) forward(x float64) float64 {
	u := max(x, 0)/w.level + offset
	return (math.Pow(u, w.power)-1)/w.power + min(x, 0)/w.slope(0)
}

func (w warp) inverse(z float64) float64 {
	if w.power == 1 {
		return (z + 1 - offset) * w.level
	}
	u, base := 1.0, max(w.power*z+1, 0)
	for range int(math.Round(1 / w.power)) {
		u *= base
	}
	if u < offset {
		return (z - w.forward(0)) * w.slope(0)
	}
	return (u - offset) * w.level
}

// slope is dx/dz at x.
func (w warp) slope(x float64) float64 {
	return w.level * math.Pow(max(x, 0)/w.level+offset, 1-w.power)
}
