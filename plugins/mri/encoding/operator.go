package encoding

import (
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
)

// An Operator takes an image to the zero-filled images of the coils. A mask with other weights than 0 and 1
// weighs least squares, if the coil images that go to Adjoint have been through it too.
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
// Here and in Normal each workspace gets a goroutine. Their number does not change the result.
func (o Operator) Adjoint(dst Image, y []Tiles, workspaces ...*Workspace) {
	parallel.For(len(workspaces), func(i int) {
		w := workspaces[i]
		for first := range o.Bands(i, len(workspaces)) {
			clear(w.image)
			for coil, s := range o.Maps {
				kernel.ConjProductAdd(w.image, s[first*o.Cols:], y[coil][first*o.Cols:])
			}
			o.Scatter(dst, w.image, first)
		}
	})
}

// Normal sets dst = AᴴA·x.
func (o Operator) Normal(dst, x Image, workspaces ...*Workspace) {
	if len(workspaces) == 1 || !o.Whole() {
		o.normal(dst, x, 0, 1, workspaces[0])
		return
	}
	work := slices.Clone(workspaces) // so that the argument does not escape to the heap in the case above
	parallel.For(len(work), func(i int) { o.normal(dst, x, i, len(work), work[i]) })
}

// normal takes one band through all coils before the next, so that it stays in the cache.
func (o Operator) normal(dst, x Image, part, among int, w *Workspace) {
	for first := range o.Bands(part, among) {
		o.Gather(w.in, x, first)
		clear(w.image)
		for coil, s := range o.Maps {
			s = s[first*o.Cols:]
			kernel.Product(w.coil, s, w.in)
			o.project(w.coil, w, o.after(first, coil))
			kernel.ConjProductAdd(w.image, s, w.coil)
		}
		o.Scatter(dst, w.image, first)
	}
}

// after is the strip of a map that normal reads after the given one.
func (o Operator) after(strip, coil int) Tiles {
	next := (strip*len(o.Maps) + coil + 1) % (o.Strips() * len(o.Maps))
	return o.Maps[next%len(o.Maps)][next/len(o.Maps)*o.Cols:][:o.Cols]
}
