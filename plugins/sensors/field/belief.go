package field

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// A belief is the model given some readings: z of the other sensors has the covariance s²(BBᵀ + D), with B = WTᵀ.
type belief struct {
	*filter
	mean     []float64
	loadings kernel.Matrix // B
	shared   []float64     // the diagonal of BBᵀ
	reading  []float64     // NaN for a sensor that has not been read
}

func (m *model) given(sensors []int, readings []float64) *belief {
	b := &belief{filter: m.newFilter(), reading: slices.Repeat([]float64{math.NaN()}, len(m.mean))}
	for i, j := range sensors {
		b.observe(j, readings[i])
		b.reading[j] = readings[i]
	}
	b.mean = times(m.loadings, b.factors)
	floats.Add(b.mean, m.mean)
	b.loadings, b.shared = products(m.loadings, b.root), make([]float64, len(m.mean))
	for j := range b.shared {
		b.shared[j] = kernel.Dot64(b.loadings.Row(j), b.loadings.Row(j))
	}
	return b
}

func (b *belief) isRead(j int) bool { return !math.IsNaN(b.reading[j]) }

// variance is that of sensor j's z, for s = 1.
func (b *belief) variance(j int) float64 { return b.shared[j] + b.model.own[j] }

// forecast is the distribution of sensor j's z.
func (b *belief) forecast(j int) distuv.StudentsT { return b.studentsT(b.mean[j], b.variance(j)) }

// surprise is how far a reading lies from what all the other readings predict, in standard deviations.
func (b *belief) surprise(j int) float64 {
	variance := max(b.model.own[j]-b.shared[j], 1e-12*b.model.own[j])
	return (b.model.warp.forward(b.reading[j]) - b.mean[j]) / (b.scale() * math.Sqrt(variance))
}

// estimate is the mean of every sensor's x, by two-point Gauss-Hermite quadrature.
func (b *belief) estimate() []float64 {
	x := slices.Clone(b.reading)
	for j := range x {
		if !b.isRead(j) {
			z := b.forecast(j)
			x[j] = (b.model.warp.inverse(z.Mu-z.Sigma) + b.model.warp.inverse(z.Mu+z.Sigma)) / 2
		}
	}
	return x
}

// draw returns samples of x, one after another.
func (b *belief) draw(samples int, random *rand.Rand) []float64 {
	var unread []int
	ownSD := make([]float64, len(b.mean))
	for j, own := range b.model.own {
		if !b.isRead(j) {
			unread, ownSD[j] = append(unread, j), math.Sqrt(own)
		}
	}
	chiSquared := distuv.ChiSquared{K: nu + float64(b.count), Src: random}
	factors, deviations := kernel.NewMatrix(samples, b.loadings.Cols), kernel.NewMatrix(samples, len(b.mean))
	for i := range samples {
		s := math.Sqrt((nu + b.misfit) / chiSquared.Rand())
		shared, own := factors.Row(i), deviations.Row(i)
		for k := range shared {
			shared[k] = s * random.NormFloat64()
		}
		for _, j := range unread {
			own[j] = s * ownSD[j] * random.NormFloat64()
		}
	}
	kernel.AddProducts(deviations, 1, factors, b.loadings)
	for x := range slices.Chunk(deviations.Data, len(b.mean)) {
		for j, value := range b.reading {
			if !b.isRead(j) {
				value = b.model.warp.inverse(b.mean[j] + x[j])
			}
			x[j] = value
		}
	}
	return deviations.Data
}
