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
	frequency      [2]int
	margin         int
	lines          int       // how many had been measured
	unit           float64   // of the maps
	maps           []float32 // coefficients, for each of the scan's coils
	image          encoding.Image
	validation     validation
	thermal, noise float64 // as the model had them, over the assumed noise
	floor          float64
	variances      []float64 // of the error of each line, by action
}

func stateName(name string, slice int) string { return fmt.Sprint(name, slice) }

func (m *slice) remember(variances []float64) memory {
	return memory{
		frequency: m.scan.frequency, margin: m.Margin, lines: len(m.scan.measured), unit: m.scan.unit,
		maps: slices.Concat(m.back.combine(m.smooth)...), image: m.unnormalised(), validation: m.validation, variances: slices.Clone(variances),
		thermal: m.thermal / m.assumed, noise: m.noise / m.assumed, floor: m.floor,
	}
}

// unnormalised is the image that goes with the smooth maps, as adopt takes it.
func (m *model) unnormalised() encoding.Image {
	image := m.whole(m.Image())
	scale(kernel.Div, image, m.gain)
	return image
}

// restore goes back to the coefficients of all maps, and an image that goes with them.
func (m *model) restore(maps []float32, image encoding.Image) {
	m.smooth, m.fitted = slices.Collect(slices.Chunk(slices.Clone(maps), coefficientCount(m.Layout))), nil
	m.adopt(slices.Clone(image))
}

func (r memory) store(state array.Bundle, slice int) {
	state[stateName("sizes", slice)] = array.Ints(r.frequency[0], r.frequency[1], r.margin, r.lines)
	state[stateName("unit", slice)] = array.New([]float64{r.unit})
	state[stateName("validation", slice)] = array.New([]float64{r.validation.logRatios, r.validation.weight, r.thermal, r.noise, r.floor})
	state[stateName("variances", slice)] = array.New(r.variances)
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
	maps, noMaps := array.Get[float32](state, stateName("maps", slice), d.Coils*coefficientCount(d.layout()))
	image, noImage := array.Get[float32](state, stateName("image", slice), 2*d.layout().Size())
	v, noValidation := array.Get[float64](state, stateName("validation", slice), 5)
	variances, noVariances := array.Get[float64](state, stateName("variances", slice), d.Points())
	if noMaps != nil || noImage != nil || noValidation != nil || noVariances != nil {
		return nil
	}
	return &memory{
		frequency: [2]int{int(sizes[0]), int(sizes[1])}, margin: d.margin, lines: int(sizes[3]), unit: unit[0],
		maps: maps, image: image, validation: validation{v[0], v[1]}, thermal: v[2], noise: v[3], floor: v[4], variances: variances,
	}
}

// resume starts from the previous round, whose model it first tests on the new lines. If that model fitted and few
// lines are new, the steps of the denoiser are enough to take them in.
func (m *slice) resume(r *memory) {
	const steps, fewNew = 2, 0.3
	m.resumed, m.floor = true, r.floor
	m.smooth = m.to.scaled(r.unit / m.scan.unit).combine(slices.Collect(slices.Chunk(r.maps, coefficientCount(m.Layout))))
	m.adopt(slices.Clone(r.image))
	m.validation, m.thermal = r.validation, min(m.thermal, r.thermal*m.assumed)
	m.noise = max(m.thermal, r.noise*m.assumed, leastModelNoise)
	if m.method.uses(validating) && !m.scan.gaps {
		m.score(m.predict(m.scan.measured[r.lines:]), r.variances)
	}
	fitsPoorly, manyNew := m.noise > m.thermal, float64(len(m.scan.measured)-r.lines) > fewNew*float64(r.lines)
	if fitsPoorly || manyNew || !m.method.uses(learning) {
		m.improve(steps, maxSteps, 0)
	}
}

// combine is apply for the coefficients of maps.
func (m matrix) combine(coils []coefficients) (out []coefficients) {
	l, tiles := encoding.Layout{Rows: harmonics, Cols: len(coils[0]) / (2 * harmonics)}, make([]encoding.Tiles, len(coils))
	for i, c := range coils {
		tiles[i] = l.Gather(l.Tiles(), c, 0)
	}
	for _, t := range m.apply(tiles) {
		out = append(out, l.Scatter(l.Image(), t, 0))
	}
	return out
}
