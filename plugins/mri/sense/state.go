package sense

import (
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/sdk/array"
)

// A memory is what one slice hands to the next round: its coil images, as maps times an image.
type memory struct {
	frequency [2]int
	margin    int
	lines     int       // how many had been measured
	unit      float64   // of the maps
	maps      []float32 // coefficients, for each of the scan's coils
	image     encoding.Image
}

func stateName(name string, slice int) string { return fmt.Sprint(name, slice) }

func (m *slice) remember() memory {
	return memory{m.scan.frequency, m.Margin, len(m.scan.measured), m.scan.unit, slices.Concat(m.back.combine(m.smooth)...), m.unnormalised()}
}

// unnormalised is the image that goes with the smooth maps, as adopt takes it.
func (m *model) unnormalised() encoding.Image {
	image := m.whole(m.Image())
	scale(kernel.Div, image, m.gain)
	return image
}

func (r memory) store(state array.Bundle, slice int) {
	state[stateName("sizes", slice)] = array.Ints(r.frequency[0], r.frequency[1], r.margin, r.lines)
	state[stateName("unit", slice)] = array.New([]float64{r.unit})
	state[stateName("maps", slice)] = array.New(r.maps)
	state[stateName("image", slice)] = array.New([]float32(r.image))
}

// recall returns a slice's memory, or nil if the state holds none that suits its lines, or they call for a fresh start.
func recall(state array.Bundle, slice int, d lines) *memory {
	sizes, noSizes := array.Get[int64](state, stateName("sizes", slice), 4)
	unit, noUnit := array.Get[float64](state, stateName("unit", slice), 1)
	if noSizes != nil || noUnit != nil || unit[0] == 0 || d.unit == 0 || int(sizes[3]) > len(d.measured) || d.peakGrew(int(sizes[3])) {
		return nil
	}
	d.margin = int(sizes[2])
	maps, noMaps := array.Get[float32](state, stateName("maps", slice), d.Coils*coefficientCount)
	image, noImage := array.Get[float32](state, stateName("image", slice), 2*d.layout().Size())
	if noMaps != nil || noImage != nil {
		return nil
	}
	return &memory{[2]int{int(sizes[0]), int(sizes[1])}, d.margin, int(sizes[3]), unit[0], maps, image}
}

// resume starts from the previous round.
func (m *slice) resume(r *memory) {
	const steps = 2
	m.smooth = m.to.scaled(r.unit / m.scan.unit).combine(slices.Collect(slices.Chunk(r.maps, coefficientCount)))
	m.adopt(slices.Clone(r.image))
	m.noise = max(m.thermal, leastModelNoise)
	m.improve(steps, 0)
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
