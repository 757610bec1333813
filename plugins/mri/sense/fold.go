package sense

import (
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// marginShare is how far beyond either edge of the field of view the model reaches, once tissue folds over.
const marginShare = 0.2

// foldsOver reports whether the model needs margins: tissue touches both edges in a tenth of the rows, and the maps
// cannot explain the data. One coil cannot tell folded tissue from the rest, and has no need to.
func (m *model) foldsOver() bool {
	const bright, poorFit = 0.25 * 0.25, 1.2
	if m.Margin > 0 || !m.op.Whole() || len(m.data) == 1 || m.misfit < poorFit*m.thermal {
		return false
	}
	energy, touching := squares(m.Plane(), m.x), 0
	m.blur(energy, 2)
	for row, last := range energy[(m.Cols-1)*m.Stride():][:m.Rows] {
		if min(energy[row], last) > bright {
			touching++
		}
	}
	return 10*touching >= m.Rows
}

// trim clears so many columns on either side.
func trim(l encoding.Layout, x encoding.Tiles, columns int) {
	for strip := range slices.Chunk(x, l.Cols) {
		clear(strip[:columns])
		clear(strip[l.Cols-columns:])
	}
}
