package split

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Holes are parts of the ground that a plugin is fitted without. A case that is played with such a fit meets ground that
// the fit has never seen, as cases will in use.
//
// The holes follow from the training places alone, and come in several sizes. A fit is told nothing of its hole: it
// merely gets fewer cases, and cannot tell the hole from any other ground that its cases left out.
type Holes struct{ divisions []division }

// A division cuts the ground into the regions nearest to some centres, and deals those out to holes in turn.
type division struct {
	centres      [][]float64
	first, holes int
}

// holeSizes has, for each division, the numbers of its regions and of its holes.
var holeSizes = [][2]int{{3, 3}, {4, 4}, {6, 6}, {12, 2}}

// NewHoles lays holes over the places of the training cases.
func NewHoles(places [][]float64) Holes {
	var h Holes
	for i, size := range holeSizes {
		rng := rand.New(rand.NewPCG(uint64(i), 0))
		h.divisions = append(h.divisions, division{cluster(places, size[0], rng), h.Count(), size[1]})
	}
	return h
}

// Count is the number of holes. They are numbered from 0.
func (h Holes) Count() (count int) {
	for _, d := range h.divisions {
		count += d.holes
	}
	return count
}

// Around lists the holes that hold a place: one of each division.
func (h Holes) Around(place []float64) []int {
	holes := make([]int, len(h.divisions))
	for i, d := range h.divisions {
		holes[i] = d.first + nearest(d.centres, place)%d.holes
	}
	return holes
}

// NoHole stands for the fit to all the training cases.
const NoHole = -1

// Pick draws one of the holes around a place, or NoHole, with equal probability. The draw follows from the name alone.
func (h Holes) Pick(place []float64, name string) int {
	choices, sum := append(h.Around(place), NoHole), sha256.Sum256([]byte("hole "+name))
	return choices[binary.LittleEndian.Uint64(sum[:])%uint64(len(choices))]
}

// cluster runs a few steps of k-means from random places, which makes regions compact.
func cluster(places [][]float64, count int, rng *rand.Rand) (centres [][]float64) {
	const steps = 5
	for _, i := range rng.Perm(len(places))[:min(count, len(places))] {
		centres = append(centres, slices.Clone(places[i]))
	}
	for range steps {
		members := make([][][]float64, len(centres))
		for _, place := range places {
			at := nearest(centres, place)
			members[at] = append(members[at], place)
		}
		for i, own := range members {
			if len(own) > 0 {
				clear(centres[i])
			}
			for _, place := range own {
				floats.AddScaled(centres[i], 1/float64(len(own)), place)
			}
		}
	}
	return centres
}

func nearest(centres [][]float64, place []float64) int {
	distances := make([]float64, len(centres))
	for i, centre := range centres {
		distances[i] = floats.Distance(centre, place, 2)
	}
	return floats.MinIdx(distances)
}
