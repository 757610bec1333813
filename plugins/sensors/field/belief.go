package field

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A belief is the model given some readings: z of the other sensors has the covariance s²(BBᵀ + D).
// Readings are taken in one by one, by Potter's square-root filter, in time linear in the number of sensors.
type belief struct {
	model   *model
	mean    []float64
	root    *mat.Dense // B
	reading []float64  // NaN for a sensor that has not been read
	count   int
	misfit  float64 // the sum of the readings' squared innovations, each over its variance
}

func (m *model) prior() *belief {
	b := &belief{model: m, mean: slices.Clone(m.mean), root: mat.DenseCopyOf(m.loadings), reading: make([]float64, len(m.mean))}
	floats.AddConst(math.NaN(), b.reading)
	return b
}

func (m *model) given(sensors []int, readings []float64) *belief {
	b := m.prior()
	for i, j := range sensors {
		b.observe(j, readings[i])
	}
	return b
}

func (b *belief) isRead(j int) bool { return !math.IsNaN(b.reading[j]) }

// variance is that of sensor j's z, for s = 1.
func (b *belief) variance(j int) float64 {
	shared := b.root.RawRowView(j)
	return floats.Dot(shared, shared) + b.model.own[j]
}

// forecast is the distribution of sensor j's z.
func (b *belief) forecast(j int) distuv.StudentsT {
	return distuv.StudentsT{Mu: b.mean[j], Sigma: b.scale() * math.Sqrt(b.variance(j)), Nu: nu + float64(b.count)}
}

// scale is the typical s.
func (b *belief) scale() float64 { return math.Sqrt((nu + b.misfit) / (nu + float64(b.count))) }

func (b *belief) observe(j int, x float64) {
	innovation := b.model.warp.forward(x) - b.mean[j]
	b.misfit += innovation * innovation / b.variance(j)
	b.count++
	b.reading[j] = x
	b.condition(j, innovation)
}

// condition updates the mean and the root for a reading of sensor j that lies this far from its mean.
func (b *belief) condition(j int, innovation float64) {
	variance, asked := b.variance(j), slices.Clone(b.root.RawRowView(j))
	shrink := 1 / (variance + math.Sqrt(variance*b.model.own[j]))
	for i := range b.mean {
		row := b.root.RawRowView(i)
		covariance := floats.Dot(row, asked)
		b.mean[i] += covariance / variance * innovation
		floats.AddScaled(row, -shrink*covariance, asked)
	}
}

// surprise is how far a reading lies from what all the other readings predict, in standard deviations.
func (b *belief) surprise(j int) float64 {
	shared := b.root.RawRowView(j)
	variance := max(b.model.own[j]-floats.Dot(shared, shared), 1e-12*b.model.own[j])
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
	sensors, factors := b.root.Dims()
	chiSquared := distuv.ChiSquared{K: nu + float64(b.count), Src: random}
	normals, x := make([]float64, factors), make([]float64, 0, samples*sensors)
	for range samples {
		s := math.Sqrt((nu + b.misfit) / chiSquared.Rand())
		for k := range normals {
			normals[k] = random.NormFloat64()
		}
		for j, value := range b.reading {
			if !b.isRead(j) {
				deviation := floats.Dot(b.root.RawRowView(j), normals) + math.Sqrt(b.model.own[j])*random.NormFloat64()
				value = b.model.warp.inverse(b.mean[j] + s*deviation)
			}
			x = append(x, value)
		}
	}
	return x
}
