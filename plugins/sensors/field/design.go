package field

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// A design is a [policy.Design]. With the covariance C = S + D and weights g, reading sensor j removes Σᵢ gᵢCᵢⱼ²/Cⱼⱼ.
// Planning a sensor takes some uuᵀ from S, so S = BBᵀ − Σ uuᵀ, and the sums follow in time linear in the number of sensors.
type design struct {
	own      []float64     // the diagonal of D
	loadings kernel.Matrix // B
	planned  [][]float64   // each u
	weights  []float64     // g; zero for a sensor that is read or planned
	shared   []float64     // Sⱼⱼ
	squares  []float64     // Σᵢ gᵢSᵢⱼ²
}

func newDesign(b *belief, weights []float64) *design {
	d := &design{own: b.model.own, loadings: b.loadings, weights: weights, shared: slices.Clone(b.shared), squares: make([]float64, len(weights))}
	scaled := kernel.NewMatrix(d.loadings.Cols, d.loadings.Rows) // (√G B)ᵀ
	for j, weight := range weights {
		root := math.Sqrt(weight)
		for k, loading := range d.loadings.Row(j) {
			scaled.Data[k*scaled.Stride+j] = root * loading
		}
	}
	weighted := products(d.loadings, products(scaled, scaled)) // B(BᵀGB)
	for j := range d.squares {
		d.squares[j] = kernel.Dot64(weighted.Row(j), d.loadings.Row(j))
	}
	return d
}

// sharedTimes is Sx.
func (d *design) sharedTimes(x []float64) []float64 {
	result := times(d.loadings, transposedTimes(d.loadings, x))
	for _, u := range d.planned {
		kernel.AddScaled(result, -kernel.Dot64(u, x), u)
	}
	return result
}

func (d *design) Gain(j int) float64 {
	variance := d.shared[j] + d.own[j]
	removed := d.squares[j] + d.weights[j]*(variance*variance-d.shared[j]*d.shared[j])
	return max(removed, 0) / variance
}

func (d *design) Plan(j int) {
	variance, sensors := d.shared[j]+d.own[j], len(d.weights)
	unit := make([]float64, sensors)
	unit[j] = 1
	column := d.sharedTimes(unit)
	for i, covariance := range column {
		d.squares[i] -= d.weights[j] * covariance * covariance
	}
	d.weights[j] = 0

	u := floats.ScaleTo(make([]float64, sensors), 1/math.Sqrt(variance), column)
	gu := floats.MulTo(make([]float64, sensors), d.weights, u)
	sgu, ugu := d.sharedTimes(gu), kernel.Dot64(u, gu)
	for i := range u {
		d.squares[i] += u[i]*u[i]*ugu - 2*u[i]*sgu[i]
		d.shared[i] -= u[i] * u[i]
	}
	d.planned = append(d.planned, u)
}
