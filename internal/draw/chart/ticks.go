package chart

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// roundTicks are at most seven multiples of 1, 2 or 5 times a power of ten, with every digit that tells them apart.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 7
	least := (high - low) / (most - 1)
	power := math.Floor(math.Log10(least))
	step := math.Pow(10, power+1)
	for _, multiple := range []float64{5, 2, 1} {
		if candidate := multiple * math.Pow(10, power); candidate >= least {
			step = candidate
		}
	}
	for i := range most {
		value := (math.Ceil(low/step) + float64(i)) * step
		if value <= high {
			ticks = append(ticks, plot.Tick{Value: value, Label: tickLabel(value)})
		}
	}
	return ticks
}

func tickLabel(value float64) string {
	if value == 0 {
		return "0" // of either sign
	}
	return strconv.FormatFloat(value, 'g', 12, 64)
}

// Include widens the axes to some values that no series has.
func (c *Chart) Include(xs, ys []float64) { c.Add(series{xs: xs, ys: ys}) }

// Pad leaves a share of each axis free at both its ends. Call it after the last series.
func (c *Chart) Pad(x, y float64) {
	pad(&c.X, x)
	pad(&c.Y, y)
}

func pad(axis *plot.Axis, share float64) {
	if axis.Min > axis.Max { // no value is finite
		axis.Min, axis.Max = 0, 1
	}
	span, size := axis.Max-axis.Min, max(math.Abs(axis.Min), math.Abs(axis.Max))
	room := share * span
	if span <= max(1e-9*size, 1e-300) {
		room = max(0.05*size, 1e-3)
	}
	axis.Min, axis.Max = axis.Min-room, axis.Max+room
}
