package radiomap

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

// maxParents is how many earlier readings a sensor's error is conditioned on: those most correlated with it.
// This is Vecchia's approximation, and keeps the work linear in the number of readings.
const maxParents = 5

// A link predicts one sensor's error as a weighted sum of some earlier ones.
type link struct {
	parents []int // indices among the earlier readings
	weights []float64
	spread  float64 // of what the sum leaves unexplained
}

// link conditions a sensor on readings, none of them missing.
func (m *Map) link(sensor int, earlier []rss.Reading) link {
	with := m.correlation[sensor*m.sensors:]
	parents := upTo(len(earlier))
	slices.SortStableFunc(parents, func(a, b int) int {
		return cmp.Compare(math.Abs(with[earlier[b].Sensor]), math.Abs(with[earlier[a].Sensor]))
	})
	n := min(len(parents), maxParents)
	among, cross := make([]float64, n*n), make([]float64, n)
	for a, p := range parents[:n] {
		cross[a] = with[earlier[p].Sensor]
		for b, q := range parents[:a+1] {
			among[a*n+b] = m.correlation[earlier[p].Sensor*m.sensors+earlier[q].Sensor]
		}
	}
	weights := solve(among, cross, 1<<n-1)
	return link{parents[:n], weights, math.Sqrt(with[sensor] - dot(weights, cross))}
}

// evidence is the log likelihood of each cell, in two parts: the levels, and which sensors heard.
type evidence struct {
	parts  [2][]float64
	counts [2]int
}

func (m *Map) weigh(readings []rss.Reading) evidence {
	cells := len(m.points)
	levels, hearing := make([]float64, cells), make([]float64, cells)
	heard := withLevels(readings)
	for _, r := range readings {
		logs := m.logHeard
		if r.Missing {
			logs = m.logMissed
		}
		for cell, v := range m.of(logs, r.Sensor) {
			hearing[cell] += float64(v)
		}
	}
	// The Student-t terms 1 + u²/(ν−2) are multiplied up, so that one logarithm serves many readings.
	const termsPerLog, wildest = 16, 1e12
	errors, expected, product := make([]float64, len(heard)*cells), make([]float64, cells), slices.Repeat([]float64{1}, cells)
	for i, r := range heard {
		l := m.link(r.Sensor, heard[:i])
		clear(expected)
		for p, parent := range l.parents {
			floats.AddScaled(expected, l.weights[p], errors[parent*cells:][:cells])
		}
		mean, spread, logSpread, own := m.of(m.mean, r.Sensor), m.of(m.spread, r.Sensor), m.of(m.logSpread, r.Sensor), errors[i*cells:][:cells]
		scale, level := 1/(l.spread*l.spread*(m.freedom-2)), max(-wildest, min(r.Level, wildest))
		for cell := range own {
			e := (level - float64(mean[cell])) / float64(spread[cell])
			u := e - expected[cell]
			own[cell], levels[cell] = clip(e), levels[cell]-float64(logSpread[cell])
			product[cell] *= 1 + u*u*scale
		}
		if (i+1)%termsPerLog == 0 || i == len(heard)-1 {
			for cell, p := range product {
				levels[cell], product[cell] = levels[cell]-(m.freedom+1)/2*math.Log(min(p, math.MaxFloat64)), 1
			}
		}
	}
	return evidence{[2][]float64{levels, hearing}, [2]int{len(heard), len(readings)}}
}

func withLevels(readings []rss.Reading) []rss.Reading {
	return slices.DeleteFunc(slices.Clone(readings), func(r rss.Reading) bool { return r.Missing })
}

// A Posterior is the probability of each cell of a map.
type Posterior struct {
	Weights []float64
	// Entropy is that of the weights, in nats.
	Entropy float64
	// Support is the expected log prior: low if the transmitter seems to be where the survey was not.
	Support float64
}

// Posterior says where the transmitter may be. With no readings it is the prior.
func (m *Map) Posterior(readings []rss.Reading) Posterior {
	return m.posterior(m.weigh(readings), m.overlap)
}

func (m *Map) posterior(e evidence, overlap [2]float64) Posterior {
	p := Posterior{Weights: slices.Clone(m.prior)}
	for i, part := range e.parts {
		floats.AddScaled(p.Weights, 1/(1+overlap[i]*float64(max(e.counts[i]-1, 0))), part)
	}
	const negligible = -16
	peak, total := floats.Max(p.Weights), 0.0
	for cell, logWeight := range p.Weights {
		w := 0.0
		if logWeight-peak > negligible {
			w = math.Exp(logWeight - peak)
		}
		p.Weights[cell], total = w, total+w
		p.Entropy, p.Support = p.Entropy-w*(logWeight-peak), p.Support+w*m.prior[cell]
	}
	floats.Scale(1/total, p.Weights)
	p.Entropy, p.Support = p.Entropy/total+math.Log(total), p.Support/total
	return p
}

// Scatter draws a point from around that of a cell.
func (m *Map) Scatter(cell int, rng *rand.Rand) rss.Point {
	p := m.points[cell]
	return rss.Point{X: p.X + m.blur*(2*rng.Float64()-1), Y: p.Y + m.blur*(2*rng.Float64()-1)}
}
