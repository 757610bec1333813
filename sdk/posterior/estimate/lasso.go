package estimate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
)

// tolerance is how closely the conditions for the minimum hold, relative to each penalty.
const tolerance = 1e-5

// Lasso moves x to the minimum of ½‖Ax − y‖² + Σ penalties[j]·|xⱼ|. Pass the last frame's x as a warm start, or zeros.
//
// It solves on a working set of columns, and then looks once through all the others for any that should join.
func (d *Dictionary) Lasso(ctx context.Context, x, y, penalties []float64) error {
	if err := errors.Join(d.check(x, y), d.checkPenalties(penalties)); err != nil {
		return err
	}
	if floats.Sum(x)*0 != 0 {
		return input.Errorf("the warm start holds a value that is not finite")
	}
	z, err := d.cover(x)
	for err == nil {
		d.subtract(y, z)
		if err = d.descend(ctx, z, d.slope(), penalties); err != nil {
			break
		}
		d.subtract(y, z)
		joining := d.violators(penalties)
		if len(joining) == 0 {
			d.scatter(x, z)
			break
		}
		for _, j := range joining {
			err = cmp.Or(err, d.admit(j))
		}
		z = append(z, make([]float64, len(joining)*d.parts)...)
	}
	return err
}

func (d *Dictionary) checkPenalties(penalties []float64) error {
	if len(penalties) != len(d.norms) {
		return input.Errorf("there are %d penalties for %d unknowns", len(penalties), len(d.norms))
	}
	for j, p := range penalties {
		if !(p > 0 && p <= math.MaxFloat64) && d.norms[j] > 0 {
			return input.Errorf("penalty %d must be positive and finite, not %v", j, p)
		}
	}
	return nil
}

// violators lists the unknowns outside the working set that most need to be in it.
func (d *Dictionary) violators(penalties []float64) (found []int) {
	d.a.Adjoint(d.correlation, d.residual)
	excess := func(j int) float64 { return modulus(d.of(d.correlation, j)) / penalties[j] }
	for j, held := range d.holds {
		if !held && d.norms[j] > 0 && excess(j) > 1+tolerance {
			found = append(found, j)
		}
	}
	slices.SortFunc(found, func(a, b int) int { return cmp.Compare(excess(b), excess(a)) })
	found = found[:min(len(found), 16+len(d.members)/2)]
	// Much weaker ones are mostly sidelobes of the strongest, and vanish once that has joined.
	if weak := slices.IndexFunc(found, func(j int) bool { return excess(j) < excess(found[0])/2 }); weak > 0 {
		found = found[:weak]
	}
	return found
}

// descend minimises over the working set, one unknown at a time, and keeps slope = Aᴴ(y − Ax) up to date.
// Between nearly parallel columns that crawls, so now and then it takes a Newton step.
func (d *Dictionary) descend(ctx context.Context, z, slope, penalties []float64) error {
	const sweeps = 100_000
	for sweep := 1; sweep <= sweeps; sweep++ {
		if err := ctx.Err(); err != nil || d.sweep(z, slope, penalties) {
			return err
		}
		if sweep%(10+len(z)/8) == 0 {
			for tries := 0; tries < 8 && d.newton(z, slope, penalties); tries++ {
			}
		}
	}
	return errors.New("LASSO did not converge, because columns are nearly parallel; raise the penalty")
}

// sweep reports whether nothing moved by more than the tolerance, or than round-off.
func (d *Dictionary) sweep(z, slope, penalties []float64) (settled bool) {
	settled = true
	var pair [2]float64
	pull := pair[:d.parts]
	for i, j := range d.members {
		curvature, first := d.norms[j]*d.norms[j], i*d.parts
		for k := range pull {
			pull[k] = curvature*z[first+k] + slope[first+k]
		}
		size, shrink := modulus(pull), 0.0
		if size > penalties[j] && curvature > 0 {
			shrink = (1 - penalties[j]/size) / curvature
		}
		for k, v := range pull {
			if change := shrink*v - z[first+k]; change != 0 {
				z[first+k] = shrink * v
				kernel.AddScaled(slope, -change, d.gram[first+k])
				settled = settled && math.Abs(change)*curvature <= tolerance*penalties[j]+1e-14*size
			}
		}
	}
	return settled
}

// newton steps towards the minimum on the support, as far as the first unknown that would pass through zero.
// It reports whether it dropped one, so that another step may gain more.
func (d *Dictionary) newton(z, slope, penalties []float64) (dropped bool) {
	active, hessian := d.hessian(z, penalties)
	step := make([]float64, len(active))
	for r, k := range active {
		i := k / d.parts
		step[r] = slope[k] - penalties[d.members[i]]*z[k]/modulus(d.of(z, i))
		hessian.Row(r)[r] *= 1 + 1e-12 // more columns than rows make it singular
	}
	factor, ok := dense.Cholesky(hessian, 0)
	if !ok {
		return false
	}
	factor.Solve(step)
	factor.SolveTransposed(step)
	direction, length, first := make([]float64, len(z)), 1.0, -1
	for r, k := range active {
		direction[k] = step[r]
	}
	for i := range d.members {
		v := d.of(z, i)
		if towards := -floats.Dot(v, d.of(direction, i)); towards*length > floats.Dot(v, v) {
			length, first = floats.Dot(v, v)/towards, i
		}
	}
	for range 10 {
		change := floats.ScaleTo(make([]float64, len(z)), length, direction)
		if first >= 0 {
			floats.ScaleTo(d.of(change, first), -1, d.of(z, first))
		}
		if d.improve(z, slope, penalties, change) {
			return first >= 0
		}
		length, first = length/2, -1
	}
	return false
}

// improve adds change to z if that lowers the objective.
func (d *Dictionary) improve(z, slope, penalties, change []float64) bool {
	moved, bend := floats.AddTo(make([]float64, len(z)), z, change), make([]float64, len(z))
	for k, row := range d.gram {
		bend[k] = kernel.Dot64(row, change)
	}
	rise := kernel.Dot64(change, bend)/2 - kernel.Dot64(change, slope)
	for i, j := range d.members {
		rise += penalties[j] * (modulus(d.of(moved, i)) - modulus(d.of(z, i)))
	}
	if rise < 0 {
		copy(z, moved)
		floats.Sub(slope, bend)
	}
	return rise < 0
}
