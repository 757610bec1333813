package estimate_test

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/estimate"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// random has neighbouring columns with the given correlation.
func random(rng *rand.Rand, rows, cols, parts int, correlation float64) operator.Operator {
	elements := dense.Normal(make([]float64, rows*cols*parts), rng)
	for k := parts; k < len(elements); k++ {
		elements[k] = correlation*elements[k-parts] + math.Sqrt(1-correlation*correlation)*elements[k]
	}
	if floats.Scale(1/math.Sqrt(float64(rows*parts)), elements); parts == 2 {
		return fixture.Must(operator.Dense(rows, cols, operator.Complexes(elements)))
	}
	return fixture.Must(operator.Dense(rows, cols, elements))
}

// At the minimum, aⱼᴴr is penalty·xⱼ/|xⱼ| on the support, and no larger than the penalty off it.
func TestLassoMeetsTheConditionsForItsMinimum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 60 {
		rows, cols, parts := 1+rng.IntN(30), 1+rng.IntN(90), 1+trial%2
		a := random(rng, rows, cols, parts, []float64{0, 0.9, 0.9999}[trial%3])
		d, x, residual, pull := estimate.NewDictionary(a), make([]float64, cols*parts), make([]float64, rows*parts), make([]float64, cols*parts)
		for range 3 { // each frame starts from the last
			y, penalties := dense.Normal(make([]float64, rows*parts), rng), d.Penalties(math.Pow(10, -3*rng.Float64()))
			if err := d.Lasso(t.Context(), x, y, penalties); err != nil {
				t.Fatalf("trial %d: %v", trial, err)
			}
			a.Apply(residual, x)
			a.Adjoint(pull, floats.SubTo(residual, y, residual))
			for j, penalty := range penalties {
				xj, pj := x[j*parts:][:parts], pull[j*parts:][:parts]
				miss := floats.Norm(pj, 2) - penalty
				if size := floats.Norm(xj, 2); size > 0 {
					floats.AddScaled(pj, -penalty/size, xj)
					miss = floats.Norm(pj, 2)
				}
				if !(miss < 1e-3*penalty) {
					t.Fatalf("trial %d: unknown %d misses its condition by %v penalties", trial, j, miss/penalty)
				}
			}
		}
	}
}

func TestOMPAndTheMatchedFilterAreExactWithoutNoise(t *testing.T) {
	a := random(rand.New(rand.NewPCG(2, 2)), 30, 100, 2, 0)
	d, truth, y, x := estimate.NewDictionary(a), make([]complex128, 100), make([]float64, 60), make([]float64, 200)
	truth[7] = 1 - 2i
	a.Apply(y, operator.Reals(truth))
	if fixture.Must(0, d.Matched(x, y)); cmplx.Abs(operator.Complexes(x)[7]-truth[7]) > 1e-12 {
		t.Errorf("the matched filter gives %v", x[14:16])
	}
	truth[40], truth[99] = 2i, -1
	a.Apply(y, operator.Reals(truth))
	if fixture.Must(0, d.OMP(t.Context(), x, y, 1e-9, 100)); !floats.EqualApprox(x, operator.Reals(truth), 1e-12) {
		t.Errorf("OMP gives %v", x)
	}
	if err := d.Lasso(t.Context(), x, y[1:], d.Penalties(1)); !input.IsError(err) {
		t.Errorf("a short y gave %v", err)
	}
}

// For ½|x − 3|² + |x| the minimum is 2, with curvature 1 along the real axis and 1 + ½ across it.
func TestTheCovarianceOnTheSupport(t *testing.T) {
	d, x := estimate.NewDictionary(fixture.Must(operator.Dense(2, 2, []complex128{1, 0, 0, 1}))), make([]float64, 4)
	fixture.Must(0, d.Lasso(t.Context(), x, []float64{3, 0, 0.5, 0.5}, []float64{1, 1}))
	if got := fixture.Must(d.Support(x, []float64{1, 1}, 2)).Variance(); !floats.EqualApprox(got, []float64{2, 2 / 1.5, 0, 0}, 1e-9) {
		t.Errorf("at %v the variances are %v", x, got)
	}
}

func ExampleDictionary_Lasso() {
	d := estimate.NewDictionary(operator.Diagonal{1, 1, 1})
	x, penalties := make([]float64, 3), d.Penalties(0.5)
	for _, frame := range [][]float64{{2, 0.1, -0.3}, {2.1, -0.2, -1}} {
		err := d.Lasso(context.Background(), x, frame, penalties)
		fmt.Printf("%.1f %v\n", x, err)
	}
	// Output:
	// [1.5 0.0 0.0] <nil>
	// [1.6 0.0 -0.5] <nil>
}

// BenchmarkFrame follows 20 scatterers at 26 dB, whose phases turn; in each frame one moves to a new cell.
func BenchmarkFrame(b *testing.B) {
	const rows, cols, noise = 256, 1024, 0.05
	rng := rand.New(rand.NewPCG(3, 3))
	a, cells, frames := random(rng, rows, cols, 2, 0), rng.Perm(cols)[:20], make([][]float64, 1000)
	for f := range frames {
		scene := make([]complex128, cols)
		cells[f%len(cells)] = rng.IntN(cols)
		for k, cell := range cells {
			scene[cell] = cmplx.Rect(1, float64(k)+0.1*float64(f))
		}
		frames[f] = make([]float64, 2*rows)
		a.Apply(frames[f], operator.Reals(scene))
		floats.AddScaled(frames[f], noise/math.Sqrt2, dense.Normal(make([]float64, 2*rows), rng))
	}
	d, x := estimate.NewDictionary(a), make([]float64, 2*cols)
	penalties := d.Penalties(noise * math.Sqrt(2*math.Log(cols)))
	b.Run("matched", func(b *testing.B) {
		for f := 0; b.Loop(); f++ {
			fixture.Must(0, d.Matched(x, frames[f%len(frames)]))
		}
	})
	b.Run("lasso", func(b *testing.B) {
		clear(x)
		for f := 0; b.Loop(); f++ {
			fixture.Must(0, d.Lasso(b.Context(), x, frames[f%len(frames)], penalties))
		}
	})
}
