package field

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// A filter follows the shared factors as readings come in: they have a mean f and the covariance s²TᵀT.
// It is Potter's square-root filter, so a reading takes a time that does not depend on the number of sensors.
type filter struct {
	model   *model
	factors []float64     // f
	root    kernel.Matrix // T
	count   int
	misfit  float64 // the sum of the readings' squared innovations, each over its variance
}

func (m *model) newFilter() *filter {
	factors := m.loadings.Cols
	f := &filter{model: m, factors: make([]float64, factors), root: kernel.NewMatrix(factors, factors)}
	for k := range factors {
		f.root.Row(k)[k] = 1
	}
	return f
}

// observe takes in the reading x of sensor j, and returns what was expected of its z.
func (f *filter) observe(j int, x float64) (forecast distuv.StudentsT) {
	loadings, own := f.model.loadings.Row(j), f.model.own[j]
	shared := times(f.root, loadings)
	mean, variance := f.model.mean[j]+kernel.Dot64(loadings, f.factors), kernel.Dot64(shared, shared)+own
	forecast = f.studentsT(mean, variance)

	innovation := f.model.warp.forward(x) - mean
	f.misfit += innovation * innovation / variance
	f.count++
	covariance := transposedTimes(f.root, shared) // of each factor with this sensor
	kernel.AddScaled(f.factors, innovation/variance, covariance)
	shrink := 1 / (variance + math.Sqrt(variance*own))
	for k, weight := range shared {
		kernel.AddScaled(f.root.Row(k), -shrink*weight, covariance)
	}
	return forecast
}

// scale is the typical s.
func (f *filter) scale() float64 { return math.Sqrt((nu + f.misfit) / (nu + float64(f.count))) }

// studentsT is the distribution of a z that has this variance for s = 1.
func (f *filter) studentsT(mean, variance float64) distuv.StudentsT {
	return distuv.StudentsT{Mu: mean, Sigma: f.scale() * math.Sqrt(variance), Nu: nu + float64(f.count)}
}

// products is XYᵀ.
func products(x, y kernel.Matrix) kernel.Matrix {
	result := kernel.NewMatrix(x.Rows, y.Rows)
	kernel.AddProducts(result, 1, x, y)
	return result
}

// times is Mx.
func times(m kernel.Matrix, x []float64) []float64 { return products(kernel.RowVector(x), m).Data }

// transposedTimes is Mᵀx.
func transposedTimes(m kernel.Matrix, x []float64) []float64 {
	result := make([]float64, m.Cols)
	kernel.AddCombinations(kernel.RowVector(result), kernel.RowVector(x), m)
	return result
}
