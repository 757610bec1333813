package sense

import (
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/sdk/array"
)

// A memory is what one slice hands to the next round: the coil images, as maps times an image.
type memory struct {
	frequency [2]int
	lines     int       // how many had been measured
	unit      float64   // of the maps
	maps      []float32 // coefficients, for each of the scan's coils
	image     encoding.Image
	variance  []float64 // of each line, in the file's units
}

// stateName is the key of one of a slice's arrays.
func stateName(name string, slice int) string { return fmt.Sprintf("%s%d", name, slice) }

func (m *model) remember(variance []float64) memory {
	image := m.whole()
	scale(kernel.Div, image, m.gain)
	maps := slices.Concat(m.back.applyToCoefficients(m.smooth)...)
	return memory{m.scan.frequency, len(m.scan.measured), m.scan.unit, maps, image, variance}
}

func (r memory) store(state array.Bundle, slice int) {
	state[stateName("sizes", slice)] = array.New([]float64{float64(r.frequency[0]), float64(r.frequency[1]), float64(r.lines), r.unit})
	state[stateName("maps", slice)] = array.New(r.maps)
	state[stateName("image", slice)] = array.New([]float32(r.image))
	state[stateName("variance", slice)] = array.New(r.variance)
}

// recall returns a slice's memory, if the state holds one that suits the scan.
func recall(state array.Bundle, slice int, s *scan) (r memory, ok bool) {
	sizes, noSizes := array.Get[float64](state, stateName("sizes", slice), 4)
	maps, noMaps := array.Get[float32](state, stateName("maps", slice), s.Coils*coefficientCount)
	image, noImage := array.Get[float32](state, stateName("image", slice), 2*s.Size())
	variance, noVariance := array.Get[float64](state, stateName("variance", slice), s.Cols)
	if noSizes != nil || noMaps != nil || noImage != nil || noVariance != nil {
		return memory{}, false
	}
	r = memory{[2]int{int(sizes[0]), int(sizes[1])}, int(sizes[2]), sizes[3], maps, image, variance}
	return r, r.frequency == s.frequency && r.lines < len(s.measured)
}

// resume starts from the previous round.
func (m *model) resume(r memory) {
	m.smooth = m.to.scaled(r.unit / m.scan.unit).applyToCoefficients(slices.Collect(slices.Chunk(r.maps, coefficientCount)))
	m.adopt(slices.Clone(r.image))
	m.noise = m.thermal
}

// surprise is the log of the error of the previous round's prediction for the lines measured since, over the error that
// it expected, with the noise of those lines in both. The model must be as resume left it.
func (m *model) surprise(r memory) (surprise, error float64) {
	fresh, expected := make([]bool, m.Cols), 0.0
	for _, action := range m.scan.measured[r.lines:] {
		fresh[action] = true
		expected += r.variance[action] + m.thermal*float64(len(m.data)*m.Rows)
	}
	mask := encoding.LineMask(m.Layout, func(k int) float32 { return bit(fresh[m.scan.index(1, k)]) })
	x, work, found := m.Gather(m.right, m.x, 0), mask.Workspace(), 0.0
	for coil, data := range m.data {
		residual := kernel.Floats(m.left)
		m.op.Forward(m.left, coil, x, m.work[0])
		kernel.Combine(residual, 1, residual, -1, kernel.Floats(data), 0)
		mask.Project(m.left, work)
		found += kernel.Dot(residual, residual)
	}
	return math.Log((found + tiny) / (expected + tiny)), math.Log((found + tiny) / float64((len(m.scan.measured)-r.lines)*m.Rows))
}

func (m matrix) applyToCoefficients(coils []coefficients) []coefficients {
	l, tiles := encoding.Layout{Rows: harmonics, Cols: harmonics}, make([]encoding.Tiles, len(coils))
	for i, c := range coils {
		tiles[i] = l.Gather(l.Tiles(), c, 0)
	}
	var out []coefficients
	for _, t := range m.apply(tiles) {
		out = append(out, l.Scatter(l.Image(), t, 0))
	}
	return out
}
