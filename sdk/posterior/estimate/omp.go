package estimate

import (
	"context"
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
)

// OMP sets x by orthogonal matching pursuit. It adds the column that best matches the residual and fits all chosen
// columns again, until no |aⱼᴴr|/‖aⱼ‖ is above the threshold, or it has the given number of them.
func (d *Dictionary) OMP(ctx context.Context, x, y []float64, threshold float64, most int) error {
	if err := d.check(x, y); err != nil {
		return err
	}
	d.forget()
	size := min(max(most, 0)*d.parts, len(x), len(y), MostSupport)
	factor, z := kernel.NewMatrix(size, size), []float64{}
	for len(z) < size {
		if err := ctx.Err(); err != nil {
			return err
		}
		d.subtract(y, z)
		best := d.bestMatch(threshold)
		if best < 0 {
			break
		}
		if err := d.admit(best); err != nil {
			return err
		}
		if !d.extend(factor, len(z)) {
			d.forget()
			break
		}
		z = append(z, make([]float64, d.parts)...)
		step, l := d.slope(), dense.Triangle{Matrix: factor.Block(0, 0, len(z), len(z))}
		l.Solve(step)
		l.SolveTransposed(step)
		kernel.AddScaled(z, 1, step)
		d.scatter(x, z)
	}
	if len(z) == 0 {
		clear(x)
	}
	return nil
}

// bestMatch is −1 if no column passes the threshold.
func (d *Dictionary) bestMatch(threshold float64) int {
	d.a.Adjoint(d.correlation, d.residual)
	best := -1
	for j, norm := range d.norms {
		if match := modulus(d.of(d.correlation, j)) / norm; !d.holds[j] && match > threshold {
			best, threshold = j, match
		}
	}
	return best
}

// extend adds the newest columns to the Cholesky factor of the others. It reports false if they lie in their span.
func (d *Dictionary) extend(factor kernel.Matrix, from int) bool {
	for k := from; k < len(d.gram); k++ {
		row := factor.Row(k)[:k]
		copy(row, d.gram[k])
		dense.Triangle{Matrix: factor.Block(0, 0, k, k)}.Solve(row)
		pivot := d.gram[k][k] - kernel.Dot64(row, row)
		if !(pivot > 1e-12*d.gram[k][k]) {
			return false
		}
		factor.Row(k)[k] = math.Sqrt(pivot)
	}
	return true
}
