package locate

import (
	"math"

	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

// levelBins is how finely a forecast reading is told apart.
const levelBins = 9

// An outcome is the probability of each bin of levels, and last of no reading.
type outcome [levelBins + 1]float64

// outcomes bins the forecasts of one sensor, over the range that they span.
func outcomes(forecasts []radiomap.Forecast) []outcome {
	low, high := math.Inf(1), math.Inf(-1)
	for _, f := range forecasts {
		low, high = min(low, f.Level-f.Spread/2), max(high, f.Level+f.Spread/2)
	}
	binned := make([]outcome, len(forecasts))
	for i, f := range forecasts {
		below := 0.0
		for bin := range levelBins - 1 {
			// Bins are narrow at the low end, where readings near the noise floor scatter little.
			t := float64(bin) / (levelBins - 2)
			upTo := studentCDF((low + (high-low)*t*(1+t)/2 - f.Level) / f.Spread)
			binned[i][bin], below = f.Heard*(upTo-below), upTo
		}
		binned[i][levelBins-1], binned[i][levelBins] = f.Heard*(1-below), 1-f.Heard
	}
	return binned
}

// studentCDF is the distribution function of Student's t with four degrees of freedom, which needs only a square root.
func studentCDF(t float64) float64 {
	s := t / math.Sqrt(4*radiomap.Knob("sc", 1)+t*t)
	return 0.5 + s*(3-s*s)/4
}

// A gainFunc says what a reading is worth, from each particle's place, weight and outcome.
type gainFunc func(points []rss.Point, weights []float64, outcomes []outcome) float64

// information is the mutual information H(outcome) − E H(outcome | position).
func information(_ []rss.Point, weights []float64, outcomes []outcome) float64 {
	var marginal outcome
	conditional := 0.0
	for i, w := range weights {
		for bin, p := range &outcomes[i] {
			marginal[bin] += w * p
		}
		conditional += w * entropy(&outcomes[i])
	}
	return entropy(&marginal) - conditional
}

func entropy(o *outcome) (nats float64) {
	for _, p := range o {
		if p > 1e-4 {
			nats -= p * math.Log(p)
		}
	}
	return nats
}

// variance is the variance of the posterior mean over the outcomes, which is what the posterior's variance loses.
func variance(points []rss.Point, weights []float64, outcomes []outcome) (gain float64) {
	var mean rss.Point
	for i, w := range weights {
		mean.X, mean.Y = mean.X+w*points[i].X, mean.Y+w*points[i].Y
	}
	var mass, x, y outcome
	for i, w := range weights {
		for bin, p := range &outcomes[i] {
			mass[bin] += w * p
			x[bin] += w * p * (points[i].X - mean.X)
			y[bin] += w * p * (points[i].Y - mean.Y)
		}
	}
	for bin, p := range mass {
		if p > 0 {
			gain += (x[bin]*x[bin] + y[bin]*y[bin]) / p
		}
	}
	return gain
}

func experiment(points []rss.Point, weights []float64, outcomes []outcome) (gain float64) {
	var mass, x, y, q outcome
	var X, Y, Q float64
	for i, w := range weights {
		P := points[i]
		r := P.X*P.X + P.Y*P.Y
		X, Y, Q = X+w*P.X, Y+w*P.Y, Q+w*r
		for bin, p := range &outcomes[i] {
			mass[bin] += w * p
			x[bin] += w * p * P.X
			y[bin] += w * p * P.Y
			q[bin] += w * p * r
		}
	}
	V := Q - X*X - Y*Y
	e := radiomap.Knob("eps", 0.05)*V + 1e-9
	for bin, p := range mass {
		if p > 0 {
			v := q[bin]/p - (x[bin]*x[bin]+y[bin]*y[bin])/p/p
			gain += p * math.Log((V+e)/(v+e))
		}
	}
	return gain
}
