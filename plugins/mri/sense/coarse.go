package sense

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// coarsen returns the same slice at a lower resolution along the readout, or the slice itself if it has few rows.
//
// Whole lines alias along the phase axis only, and the maps are smooth. So a few dozen rows pose the same problem
// for the maps, and show the same error in unseen lines, for a fraction of the work.
func (m *slice) coarsen() *slice {
	const leastRows, shrinkage = 64, 4
	l := m.Layout
	l.Rows = max(leastRows, l.Rows/shrinkage)
	if !m.op.Whole() || 2*l.Rows > m.Rows {
		return m
	}
	coils, resample := m.virtual, newResampler(l, m.Layout)
	share := float64(l.Rows) / float64(m.Rows)
	coils.data, coils.thermal, coils.assumed = nil, share*m.thermal, share*m.assumed
	fine, coarse := m.Image(), l.Image()
	for _, coil := range m.data {
		resample.apply(coarse, m.Scatter(fine, coil, 0))
		coils.data = append(coils.data, l.Gather(l.Tiles(), coarse, 0))
	}
	mask, _ := m.scan.lineMasks(l, m.scan.measured)
	return &slice{model: newModel(newCanvas(l), coils, mask, m.method), scan: m.scan}
}

// sharpen takes over from a coarse copy of the slice, and finds the detail that it lacks.
func (m *slice) sharpen(coarse *slice) {
	const steps, softness = 2, 0.001
	image := m.Image()
	newResampler(m.Layout, coarse.Layout).apply(image, coarse.unnormalised())
	m.smooth, m.floor = coarse.smooth, coarse.floor
	m.validation, m.predictions = coarse.validation, coarse.predictions
	m.adopt(image)
	m.thermal = coarse.thermal * m.assumed / coarse.assumed
	m.noise = m.thermal + coarse.noise - coarse.thermal // fewer rows average the noise, but not the misfit
	m.improve(steps, steps, softness)
}

// A resampler changes the number of rows of an image. It keeps the cosines along the readout that both sizes can hold,
// so white noise stays white, and the cosines of the maps keep their places.
type resampler struct {
	to, from encoding.Layout
	weights  []float32 // (row before, row after)
}

func newResampler(to, from encoding.Layout) resampler {
	count := min(to.Rows, from.Rows)
	analysis, synthesis := make([]float32, from.Stride()*count), make([]float32, count*to.Stride())
	for k := range count {
		wave := func(row, rows int) float64 {
			return math.Cos(math.Pi * float64(k) * (float64(row) + 0.5) / float64(rows))
		}
		for row := range from.Rows {
			analysis[row*count+k] = float32(wave(row, from.Rows) * float64(min(k+1, 2)) / float64(from.Rows))
		}
		for row := range to.Rows {
			synthesis[k*to.Stride()+row] = float32(wave(row, to.Rows))
		}
	}
	r := resampler{to, from, make([]float32, from.Stride()*to.Stride())}
	kernel.Mix(kernel.Dense(r.weights, from.Stride()), analysis, synthesis, kernel.Offsets(count, to.Stride()))
	return r
}

func (r resampler) apply(dst, x encoding.Image) {
	kernel.Mix(kernel.Dense(dst, 2*r.to.Cols), x, r.weights, kernel.Offsets(r.from.Stride(), r.to.Stride()))
}
