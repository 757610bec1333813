package fourier_test

import (
	"math/cmplx"
	"testing"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

func TestAPlaneTurnsAnImpulseIntoAWave(t *testing.T) {
	for _, p := range []fourier.Plane{{Width: 90, Depth: 24}, {Width: 7, Depth: 22}, {Width: 103, Depth: 5}, {Width: 4, Depth: 101}} {
		const column, row = 3, 2
		plan, x := p.Plan(), make([]kernel.Block, p.Width*p.Depth)
		x[row*p.Width+column] = kernel.Splat(1)
		plan.Forward(x, plan.Scratch())
		for k := range x {
			along, across := p.Split(k)
			want := fourier.Root(column*along, p.Width) * fourier.Root(row*across, p.Depth)
			if got := x[plan.Slot(p.Frequency(along, across))].At(0); cmplx.Abs(complex128(got-want)) > 1e-4 {
				t.Fatalf("%v has %v at %d/%d, want %v", p, got, along, across, want)
			}
		}
	}
}
