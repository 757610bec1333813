package radiomap

import (
	"math"

	"github.com/suffice-acq/suffice/plugins/geo"
)

// A law is log-distance path loss into a noise floor. At a distance d on the ground from the sensor,
//
//	signal = power − 10·exponent·log₁₀ √(d² + height²)
//	level  = 10·log₁₀(10^(signal/10) + 10^(floor/10))
//
// with lengths in units of Scale.
type law struct {
	Scale      float64
	Parameters parameters
	// Covariance is that of the parameters, by Laplace's approximation. It is large for a sensor beyond the survey.
	Covariance [parameterCount]parameters
}

type parameters [parameterCount]float64

// The parameters of a law.
const (
	east = iota
	north
	power
	exponent
	floor
	logHeight
	parameterCount
)

// decibel is 10 / ln 10.
const decibel = 10 / math.Ln10

func (l *law) position() geo.Point {
	return geo.Point{X: l.Parameters[east] * l.Scale, Y: l.Parameters[north] * l.Scale}
}

// at returns the level at a point, and its derivative by each parameter.
func (l *law) at(point geo.Point) (level float64, gradient parameters) {
	p := &l.Parameters
	dx, dy, height2 := point.X/l.Scale-p[east], point.Y/l.Scale-p[north], math.Exp(2*p[logHeight])
	distance2 := dx*dx + dy*dy + height2
	loss := decibel / 2 * math.Log(distance2)
	ratio := math.Exp(min((p[power]-p[exponent]*loss-p[floor])/decibel, 100)) // of signal to noise
	share := ratio / (1 + ratio)
	slope := share * p[exponent] * decibel / distance2
	return p[floor] + decibel*math.Log(1+ratio), parameters{slope * dx, slope * dy, share, -share * loss, 1 - share, -slope * height2}
}

// variance is that of the level at a point with this gradient.
func (l *law) variance(gradient *parameters) (variance float64) {
	for a, g := range gradient {
		variance += g * dot(l.Covariance[a][:], gradient[:])
	}
	return variance
}

// A spot is a place with the mean level that a sensor read from it.
type spot struct {
	point geo.Point
	level float64
}

const (
	// Shadows are wider than the spots are apart, so a survey counts as at most independentSpots, each with an error of shadowing dB.
	independentSpots = 25
	shadowing        = 6
)

// A lawFit is a penalised least-squares problem. The prior holds what the spots leave open, such as the distance to a
// sensor that only the edge of the survey reaches.
type lawFit struct {
	spots         []spot
	weight        float64
	centre, width parameters // of the prior
}

// fitLaw finds the law of one sensor, by the method of Levenberg and Marquardt. It starts from the loudest places.
func fitLaw(spots []spot, scale float64) law {
	levels := make([]float64, len(spots))
	for i, s := range spots {
		levels[i] = s.level
	}
	quiet, loudest := quantile(levels, 0.05), quantile(levels, 1)
	var source geo.Point
	total := 0.0
	for _, s := range spots {
		w := math.Exp((s.level - loudest) / decibel)
		source.X, source.Y, total = source.X+w*s.point.X, source.Y+w*s.point.Y, total+w
	}
	const usualExponent, usualHeight = 4, 0.06
	nearestLoss := usualExponent * decibel * math.Log(2*usualHeight)
	f := lawFit{
		spots: spots, weight: min(1, independentSpots/float64(len(spots))) / (shadowing * shadowing),
		centre: parameters{source.X / total / scale, source.Y / total / scale, loudest + nearestLoss, usualExponent, quiet, math.Log(usualHeight)},
		width:  parameters{0.6, 0.6, 30, 0.8, 3, 0.8},
	}
	l := law{Scale: scale, Parameters: f.centre}
	cost, slope, curvature := f.expand(&l)
	damping := 0.1
	for range 30 {
		damped, next := curvature, l
		for a := range parameterCount {
			damped[a*parameterCount+a] *= 1 + damping
		}
		for a, step := range solve(damped[:], slope[:]) {
			next.Parameters[a] += step
		}
		nextCost, nextSlope, nextCurvature := f.expand(&next)
		if !(nextCost <= cost) {
			damping *= 8
			continue
		}
		gain := cost - nextCost
		l, cost, slope, curvature, damping = next, nextCost, nextSlope, nextCurvature, damping/4
		if gain < 0.02 {
			break
		}
	}
	for a := range l.Covariance {
		var unit parameters
		unit[a] = 1
		l.Covariance[a] = parameters(solve(curvature[:], unit[:]))
	}
	return l
}

// expand returns the cost of a law, the direction in which it falls, and the lower triangle of its Gauss–Newton curvature.
func (f *lawFit) expand(l *law) (cost float64, slope parameters, curvature [parameterCount * parameterCount]float64) {
	for _, s := range f.spots {
		level, gradient := l.at(s.point)
		miss := s.level - level
		cost += f.weight * miss * miss
		for a, g := range gradient {
			slope[a] += f.weight * g * miss
			for b, h := range gradient[:a+1] {
				curvature[a*parameterCount+b] += f.weight * g * h
			}
		}
	}
	for a, width := range f.width {
		miss := (f.centre[a] - l.Parameters[a]) / width
		cost += miss * miss
		slope[a] += miss / width
		curvature[a*parameterCount+a] += 1 / (width * width)
	}
	return cost, slope, curvature
}
