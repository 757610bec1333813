package encoding

import (
	"slices"

	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/internal/parallel"
)

// An Operator takes an image to the zero-filled images of the coils. Its mask must hold only zeros and ones.
type Operator struct {
	*Mask
	Maps []Tiles // zero in the padding
}

// Forward sets dst to what one coil sees of x: FᴴMF·S·x.
func (o Operator) Forward(dst Tiles, coil int, x Tiles, w *Workspace) {
	kernel.Product(dst, o.Maps[coil], x)
	o.Project(dst, w)
}

// Adjoint sets dst = Σ conj(S)·y, for coil images y that hold measured frequencies only.
func (o Operator) Adjoint(dst Image, y []Tiles) {
	sum := o.Tiles()
	for coil, s := range o.Maps {
		kernel.ConjProductAdd(sum, s, y[coil])
	}
	o.Scatter(dst, sum, 0)
}

// Normal sets dst = AᴴA·x, with a goroutine for each workspace. Their number does not change the result.
func (o Operator) Normal(dst, x Image, workspaces ...*Workspace) {
	bands := o.Strips() / o.band()
	if len(workspaces) == 1 || bands == 1 {
		o.normal(dst, x, 0, bands, workspaces[0])
		return
	}
	work := slices.Clone(workspaces) // so that the argument does not escape to the heap in the case above
	parallel.For(len(work), func(i int) { o.normal(dst, x, i*bands/len(work), (i+1)*bands/len(work), work[i]) })
}

// normal takes one band through all coils before the next, so that it stays in the cache.
func (o Operator) normal(dst, x Image, from, to int, w *Workspace) {
	for band := from; band < to; band++ {
		first := band * o.band()
		o.Gather(w.in, x, first)
		clear(w.image)
		for _, s := range o.Maps {
			s = s[first*o.Cols:]
			kernel.Product(w.coil, s, w.in)
			o.Project(w.coil, w)
			kernel.ConjProductAdd(w.image, s, w.coil)
		}
		o.Scatter(dst, w.image, first)
	}
}
