package fourier

import "slices"

// A Plane is the size of a transform along two axes, whose blocks lie row by row. Its frequencies have one number each:
// Width times that across the rows, plus that along them. Both count from zero at the centre, and may be negative.
type Plane struct{ Width, Depth int }

// Frequency gives a frequency its number.
func (p Plane) Frequency(along, across int) int {
	return signed(across, p.Depth)*p.Width + signed(along, p.Width)
}

// Split is the inverse of [Plane.Frequency]. It wraps round.
func (p Plane) Split(k int) (along, across int) {
	along = signed(k, p.Width)
	return along, signed((k-along)/p.Width, p.Depth)
}

func signed(k, n int) int { return wrap(k+n/2, n) - n/2 }

// Plan returns the plan for both axes.
func (p Plane) Plan() *Plan {
	if p.Depth == 1 {
		return For(p.Width)
	}
	if plan, ok := plans.Load(p); ok {
		return plan.(*Plan)
	}
	along, across := newDirect(p.Width, 1), newDirect(p.Depth, p.Width)
	plan := &Plan{slices.Concat(across.stages, along.stages), make([]int, p.Width*p.Depth), max(along.scratch, across.scratch)}
	for k := range plan.slots {
		column, row := p.Split(k)
		plan.slots[k] = across.Slot(row)*p.Width + along.Slot(column)
	}
	plans.Store(p, plan)
	return plan
}
