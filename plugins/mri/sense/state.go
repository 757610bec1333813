package sense

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/sdk/array"
)

// A memory is what one slice hands to the next round: its coil images, as maps times an image.
type memory struct {
	frequency [2]int
	lines     int       // how many had been measured
	unit      float64   // of the maps
	maps      []float32 // coefficients, for each of the scan's coils
	image     encoding.Image
	variance  []float64 // of each line, in the virtual coils
}

func stateName(name string, slice int) string { return fmt.Sprint(name, slice) }

func (m *slice) remember() memory {
	image := m.whole()
	scale(kernel.Div, image, m.gain)
	return memory{m.scan.frequency, len(m.scan.measured), m.scan.unit, slices.Concat(m.back.combine(m.smooth)...), image, nil}
}

func (r memory) store(state array.Bundle, slice int) {
	state[stateName("sizes", slice)] = array.New([]float64{float64(r.frequency[0]), float64(r.frequency[1]), float64(r.lines), r.unit})
	state[stateName("maps", slice)] = array.New(r.maps)
	state[stateName("image", slice)] = array.New([]float32(r.image))
	state[stateName("variance", slice)] = array.New(r.variance)
}

// recall returns a slice's memory, or nil if the state holds none that suits its lines.
func recall(state array.Bundle, slice int, d *lines) *memory {
	sizes, noSizes := array.Get[float64](state, stateName("sizes", slice), 4)
	maps, noMaps := array.Get[float32](state, stateName("maps", slice), d.Coils*coefficientCount)
	image, noImage := array.Get[float32](state, stateName("image", slice), 2*d.layout().Size())
	variance, noVariance := array.Get[float64](state, stateName("variance", slice), d.Grid[1])
	if cmp.Or(noSizes, noMaps, noImage, noVariance) != nil {
		return nil
	}
	r := &memory{[2]int{int(sizes[0]), int(sizes[1])}, int(sizes[2]), sizes[3], maps, image, variance}
	if r.lines < 1 || r.lines >= len(d.measured) || r.unit == 0 || d.unit == 0 {
		return nil
	}
	return r
}

// resume starts from the previous round.
func (m *slice) resume(r *memory) {
	m.smooth = m.to.scaled(r.unit / m.scan.unit).combine(slices.Collect(slices.Chunk(r.maps, coefficientCount)))
	m.adopt(slices.Clone(r.image))
	m.noise = max(m.thermal, leastModelNoise)
}

// surprise says how well the previous round foresaw the lines measured since: the log of their squared error over
// what it expected, and over their number. The model must be as resume left it.
func (m *slice) surprise(r *memory) (relative, absolute float64) {
	fresh, expected, found := m.scan.measured[r.lines:], tiny, tiny
	for _, action := range fresh {
		expected += r.variance[action] + m.thermal*float64(len(m.data)*m.Rows)
	}
	mask, _ := m.scan.lineMasks(m.Layout, fresh)
	x := m.Gather(m.right, m.x, 0)
	for coil := range m.data {
		residual := m.residual(m.left, coil, x, m.op.Mask, m.data)
		mask.Project(m.left, m.work[0])
		found += kernel.Dot(residual, residual)
	}
	return math.Log(found / expected), math.Log(found / float64(len(fresh)*m.Rows))
}

// combine is apply for the coefficients of maps.
func (m matrix) combine(coils []coefficients) (out []coefficients) {
	l, tiles := encoding.Layout{Rows: harmonics, Cols: harmonics}, make([]encoding.Tiles, len(coils))
	for i, c := range coils {
		tiles[i] = l.Gather(l.Tiles(), c, 0)
	}
	for _, t := range m.apply(tiles) {
		out = append(out, l.Scatter(l.Image(), t, 0))
	}
	return out
}
