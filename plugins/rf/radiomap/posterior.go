package radiomap

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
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
	const negligible = 0.08
	var parents []int
	var cross []float64
	for i, r := range earlier {
		correlation, at := float64(m.correlations[r.Sensor]()[sensor]), len(parents)
		for at > 0 && math.Abs(cross[at-1]) < math.Abs(correlation) {
			at--
		}
		if at < maxParents && math.Abs(correlation) > negligible {
			kept := min(len(parents), maxParents-1)
			parents, cross = slices.Insert(parents[:kept], at, i), slices.Insert(cross[:kept], at, correlation)
		}
	}
	n := len(parents)
	among := make([]float64, n*n)
	for a, p := range parents {
		for b, q := range parents[:a+1] {
			among[a*n+b] = float64(m.correlations[earlier[p].Sensor]()[earlier[q].Sensor])
		}
	}
	weights := solve(among, cross)
	return link{parents, weights, math.Sqrt(1 - dot(weights, cross))}
}

// wildest keeps any reading within the range of float32.
const wildest = 1e4

// telling returns the readings of sensors that the survey knows, parted into those with a level and those without.
func (m *Map) telling(readings []rss.Reading) (heard, silent []rss.Reading) {
	for _, r := range readings {
		switch {
		case m.Deaf(r.Sensor):
		case r.Missing:
			silent = append(silent, r)
		default:
			r.Level = max(-wildest, min(r.Level, wildest))
			heard = append(heard, r)
		}
	}
	return heard, silent
}

// logLikelihood is that of each cell, up to a constant.
//
// Readings share errors that the correlations miss, so n of them count as n / (1 + overlap·(n−1)). Silence counts for
// less than a level, since sensors also fall silent when they die.
func (m *Map) logLikelihood(readings []rss.Reading) []float32 {
	const levelOverlap, silenceOverlap, silenceWorth = 0.02, 0.15, 0.6
	heard, silent := m.telling(readings)
	sum := m.weighLevels(heard)
	kernel.Affine(sum, float32(worth(len(heard), levelOverlap)), sum, 0)
	weight := float32(silenceWorth * worth(len(silent), silenceOverlap))
	for _, r := range silent {
		logSilent, _ := m.fields[r.Sensor]().logs()
		kernel.Combine(sum, 1, sum, weight, logSilent, 0)
	}
	return sum
}

func worth(readings int, overlap float64) float64 {
	return 1 / (1 + overlap*float64(max(readings-1, 0)))
}

// freedom is that of the Student-t innovations.
const freedom = 6

func (m *Map) weighLevels(heard []rss.Reading) []float32 {
	cells := len(m.cells)
	sum, innovation, errors := make([]float32, cells), make([]float32, cells), make([]float32, len(heard)*cells)
	// The terms 1 + u²/(ν−2) are multiplied up, so that one logarithm serves as many readings as cannot overflow.
	const termsPerLog = 3
	product := slices.Repeat([]float32{1}, cells)
	for i, r := range heard {
		f, l, own := m.fields[r.Sensor](), m.link(r.Sensor, heard[:i]), errors[i*cells:][:cells]
		kernel.Affine(innovation, -1, f.level, float32(r.Level))
		kernel.Mul(innovation, innovation, f.precision)
		softClip(own, innovation)
		for p, parent := range l.parents {
			kernel.Combine(innovation, 1, innovation, -float32(l.weights[p]), errors[parent*cells:], 0)
		}
		kernel.Mul(innovation, innovation, innovation)
		kernel.Affine(innovation, float32(1/(l.spread*l.spread*(freedom-2))), innovation, 1)
		kernel.Mul(product, product, innovation)
		_, logHeard := f.logs()
		kernel.Combine(sum, 1, sum, 1, logHeard, 0)
		if (i+1)%termsPerLog == 0 || i == len(heard)-1 {
			const factor = (freedom + 1) / 2.0
			for cell, p := range product {
				sum[cell], product[cell] = sum[cell]-factor*Log(p), 1
			}
		}
	}
	return sum
}

// softClip is [clip] in a form that has no branches: it sets dst = x / √(1 + x²/16).
func softClip(dst, x []float32) {
	kernel.Mul(dst, x, x)
	kernel.Affine(dst, 1.0/16, dst, 1)
	kernel.Root(dst, dst)
	kernel.Div(dst, x, dst)
}

// Log is the natural logarithm of a positive number, to within 0.002. It is several times as fast as math.Log.
func Log(x float32) float32 {
	bits := math.Float32bits(x)
	m := math.Float32frombits(bits&(1<<23-1)|127<<23) - 1
	return float32(int32(bits>>23)-127)*math.Ln2 + m*(0.98623+m*(-0.40758+m*0.11450))
}

// A Posterior is the probability of each cell of a map.
type Posterior struct {
	Weights []float32
	// Entropy is that of the position, in nats, with the survey's extent as the unit of length.
	Entropy float64
	// Remoteness is 0 if the transmitter seems to be on surveyed ground, and 1 far from it.
	Remoteness float64
}

// Posterior says where the transmitter may be. It starts from [Map.Prior] or [Map.PriorAfter].
func (m *Map) Posterior(logPrior []float32, readings []rss.Reading) Posterior {
	p := Posterior{Weights: m.logLikelihood(readings)}
	kernel.Combine(p.Weights, 1, p.Weights, 1, logPrior, 0)
	const negligible = -12
	peak, total := float32(math.Inf(-1)), 0.0
	for _, logWeight := range p.Weights {
		if logWeight > peak {
			peak = logWeight
		}
	}
	for cell, logWeight := range p.Weights {
		p.Weights[cell] = 0
		if logWeight -= peak; logWeight > negligible {
			w := math.Exp(float64(logWeight))
			p.Weights[cell], total = float32(w), total+w
			p.Entropy += w * float64(2*Log(float32(m.cells[cell].side/m.Extent))-logWeight)
			p.Remoteness += w * m.stencils[cell].variance
		}
	}
	kernel.Affine(p.Weights, float32(1/total), p.Weights, 0)
	p.Entropy, p.Remoteness = p.Entropy/total+math.Log(total), p.Remoteness/total
	return p
}
