package ismrmrd

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// Place says where the image of an acquisition lies. Siemens' directions hold for a forward transform, so they are
// reversed for the inverse one that is used here.
func (h Header) Place(head Head) cartesian.Place {
	p := cartesian.Place{Centre: vector(head.Position), Readout: vector(head.ReadDirection), Phase: vector(head.PhaseDirection)}
	if h.isSiemens() {
		p.Readout, p.Phase = r3.Sub(r3.Vec{}, p.Readout), r3.Sub(r3.Vec{}, p.Phase)
	}
	return p
}

func vector(v [3]float32) r3.Vec { return r3.Vec{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])} }

// Triple is a vector as a head holds it.
func Triple(v r3.Vec) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

// Stack orders slices by position, given a head for each value of their counter. Siemens' counter follows the
// order of excitation, which is usually interleaved. Slices that are in a row already, or not parallel, stay in that order.
func Stack(places map[uint16]Head) []Head {
	heads := slices.SortedFunc(maps.Values(places), func(a, b Head) int { return cmp.Compare(a.Index.Slice, b.Index.Slice) })
	height := func(h Head) float64 { return r3.Dot(vector(h.Position), vector(h.SliceDirection)) }
	upwards := func(a, b Head) int { return cmp.Compare(height(a), height(b)) }
	downwards := func(a, b Head) int { return upwards(b, a) }
	tilted := func(h Head) bool { return apart(h.SliceDirection, heads[0].SliceDirection) > 0.001 }
	if slices.IsSortedFunc(heads, downwards) || slices.ContainsFunc(heads, tilted) {
		return heads
	}
	return slices.SortedStableFunc(slices.Values(heads), upwards)
}
