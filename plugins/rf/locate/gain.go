package locate

import (
	"math"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
)

// levelBins is how finely a forecast reading is told apart.
const levelBins = 7

// An outcome is the probability of each bin of levels, and last of no reading.
type outcome [levelBins + 1]float32

// overlap is the probability that two outcomes fall in one bin.
func (o *outcome) overlap(other *outcome) (sum float64) {
	for bin, p := range o {
		sum += float64(p * other[bin])
	}
	return sum
}

// outcomes bins the forecasts of one sensor, over the range that they span.
func outcomes(forecasts []radiomap.Forecast) []outcome {
	low, high := forecasts[0].Level, forecasts[0].Level
	for _, f := range forecasts {
		low, high = min(low, f.Level-f.Spread/2), max(high, f.Level+f.Spread/2)
	}
	// Bins are narrow at the low end, where readings near the noise floor scatter little.
	var edges [levelBins - 1]float32
	for bin := range edges {
		t := float32(bin) / (levelBins - 2)
		edges[bin] = low + (high-low)*t*(1+t)/2
	}
	binned := make([]outcome, len(forecasts))
	for i, f := range forecasts {
		var below float32
		for bin, edge := range edges {
			upTo := f.Below(edge)
			binned[i][bin], below = f.Heard*(upTo-below), upTo
		}
		binned[i][levelBins-1], binned[i][levelBins] = f.Heard*(1-below), 1-f.Heard
	}
	return binned
}

// A gainFunc says what a reading is worth, from each particle's place, weight and outcome.
type gainFunc func(points []geo.Point, weights []float64, outcomes []outcome) float64

// information is the mean of two estimates of what the outcome tells about the position, in nats. The mutual information
// counts any difference between particles, however near they lie; the fall in the logarithm of the variance, which is the
// same thing for a Gaussian, counts only large ones. Together they choose better than either.
func information(points []geo.Point, weights []float64, outcomes []outcome) float64 {
	const resolution = 0.05 // of the variance: a few particles cannot show that it will fall further
	before, after := split(points, weights, outcomes)
	floor := resolution*before + 1e-12
	nats := 0.0
	for _, a := range after {
		nats += a.probability*math.Log((before+floor)/(a.variance+floor)) + float64(entropy(float32(a.probability)))
	}
	for i, w := range weights {
		var own float32
		for _, p := range &outcomes[i] {
			own += entropy(p)
		}
		nats -= w * float64(own)
	}
	return nats / 2
}

// entropy is an outcome's part of one. The offset outweighs round-off below 0.
func entropy(p float32) float32 { return -p * radiomap.Log(p+1e-6) }

// variance is the expected fall in the variance of the position.
func variance(points []geo.Point, weights []float64, outcomes []outcome) float64 {
	gain, after := split(points, weights, outcomes)
	for _, a := range after {
		gain -= a.probability * a.variance
	}
	return gain
}

// A branch is how likely an outcome is, and the variance of the position after it.
type branch struct{ probability, variance float64 }

// split returns the variance of the position now, and what each outcome would make of it.
func split(points []geo.Point, weights []float64, outcomes []outcome) (before float64, after [len(outcome{})]branch) {
	var mean geo.Point
	for i, w := range weights {
		mean.X, mean.Y = mean.X+w*points[i].X, mean.Y+w*points[i].Y
	}
	var mass, x, y, squares [len(outcome{})]float64
	for i, w := range weights {
		dx, dy := points[i].X-mean.X, points[i].Y-mean.Y
		square := dx*dx + dy*dy
		before += w * square
		for bin, p := range &outcomes[i] {
			share := w * float64(p)
			mass[bin] += share
			x[bin] += share * dx
			y[bin] += share * dy
			squares[bin] += share * square
		}
	}
	for bin, p := range mass {
		if p > 1e-12 {
			after[bin] = branch{p, max(0, squares[bin]/p-(x[bin]*x[bin]+y[bin]*y[bin])/(p*p))}
		}
	}
	return before, after
}
