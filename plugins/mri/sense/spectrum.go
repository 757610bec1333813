package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

// lineEnergies is the energy that x gives each line of the virtual coils, by action.
func (m *slice) lineEnergies(x, spare encoding.Tiles) []float64 {
	plan, sums := m.Phases().Plan(), make(encoding.Tiles, m.Lines())
	scratch, sum := plan.Scratch(), kernel.Floats(sums)
	for _, s := range m.op.Maps {
		kernel.Product(spare, s, x)
		for strip := range slices.Chunk(spare, m.Cols) {
			strip = m.Fold(strip)
			plan.Forward(strip, scratch)
			kernel.MulAdd(sum, kernel.Floats(strip), kernel.Floats(strip))
		}
	}
	energies := make([]float64, m.Lines())
	for action := range energies {
		for _, v := range kernel.Floats(sums[plan.Slot(m.scan.offset(1, action)):][:1]) {
			energies[action] += float64(v) / float64(m.Lines())
		}
	}
	return energies
}

// measuredLines is the k-space of the virtual coils in some lines, each as (coil, readout).
func (m *slice) measuredLines(actions []int) [][]complex64 {
	return m.kspace(actions, func(s *scratch, coil int) { copy(s.left, m.data[coil]) })
}

// residualLines is likewise the data less the model.
func (m *slice) residualLines(actions []int) [][]complex64 {
	x := m.Gather(m.left, m.x, 0)
	return m.kspace(actions, func(s *scratch, coil int) { m.residual(s, coil, x) })
}

// kspace transforms the image that fill leaves in s.left for each coil.
func (m *slice) kspace(actions []int, fill func(s *scratch, coil int)) [][]complex64 {
	size := len(m.data) * m.Rows
	values, plan := make([]complex64, len(actions)*size), m.Phases().Plan()
	slots, unitary := make([]int, len(actions)), float32(1/math.Sqrt(float64(m.Lines())))
	for i, action := range actions {
		slots[i] = plan.Slot(m.scan.offset(1, action))
	}
	m.workers.each(len(m.data), func(s *scratch, coil int) {
		fill(s, coil)
		spare := plan.Scratch()
		for first := 0; first < m.Rows; first += kernel.Lanes {
			strip := s.left[first/kernel.Lanes*m.Cols+m.Margin:]
			plan.Forward(strip, spare)
			for i, slot := range slots {
				block, rows := &strip[slot], values[i*size+coil*m.Rows:][first:min(first+kernel.Lanes, m.Rows)]
				for lane := range rows {
					rows[lane] = complex(unitary*block.Re[lane], unitary*block.Im[lane])
				}
			}
		}
	})
	fourier.Forward(values, m.Rows, 1)
	return slices.Collect(slices.Chunk(values, size))
}

func energy(values []complex64) (sum float64) {
	for _, v := range values {
		sum += float64(power(v))
	}
	return sum
}
