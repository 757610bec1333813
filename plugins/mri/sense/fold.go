package sense

import (
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// marginShare is how far beyond either edge of the field of view the model reaches, once tissue folds over.
const marginShare = 0.2

// foldsOver reports whether the model needs margins: tissue touches the edges, and the maps explain the data poorly,
// there or everywhere. One coil cannot tell folded tissue from the rest, and has no need to.
func (m *model) foldsOver() bool {
	// Tissue that merely reaches an edge raises the misfit there a little, and margins then cost time and up to 3 dB.
	const poorFit, poorEdges = 1.15, 1.25
	if m.Margin > 0 || m.Depth > 0 || !m.op.Whole() || len(m.data) == 1 {
		return false
	}
	// Maps without margins may show dim tissue at one end only. So do the ghosts of flow, but in few rows.
	both, either := m.touchingRows()
	if len(both) <= m.Rows/20 && len(either) <= m.Rows/8 {
		return false
	}
	return m.misfit > poorFit*m.thermal || m.edgeMisfit(either) > poorEdges
}

// touchingRows lists the rows that are bright at both ends, and those that hold tissue at either. A bright object
// that stops just short of an edge rings into the last column, but only with a small share of its energy.
func (m *model) touchingRows() (both, either []int) {
	const bright, dim, ringing = 0.25 * 0.25, 0.15 * 0.15, 0.05
	energy := squares(m.Plane(), m.x)
	blurred := slices.Clone(energy)
	m.blur(blurred, 2)
	last, inset := (m.Cols-1)*m.Stride(), min(2, m.Cols-1)*m.Stride()
	tissue := func(edge, within int) bool { return energy[edge] > max(dim, ringing*energy[within]) }
	for row := range m.Rows {
		atBoth := min(blurred[row], blurred[last+row]) > bright
		if atBoth {
			both = append(both, row)
		}
		if atBoth || tissue(row, inset+row) || tissue(last+row, last-inset+row) {
			either = append(either, row)
		}
	}
	return both, either
}

// edgeMisfit is the squared residual in the outer tenth of some rows, over that in the whole of them.
func (m *model) edgeMisfit(rows []int) float64 {
	energy, width := m.residualEnergy(m.spare), 1+m.Cols/20
	var edge, whole float64
	for col := range m.Cols {
		for _, row := range rows {
			v := float64(energy[col*m.Stride()+row])
			whole += v / float64(m.Cols)
			if min(col, m.Cols-1-col) < width {
				edge += v / float64(2*width)
			}
		}
	}
	return edge / (whole + tiny)
}

// trim clears so many columns on either side.
func trim(l encoding.Layout, x encoding.Tiles, columns int) {
	for strip := range slices.Chunk(x, l.Cols) {
		clear(strip[:columns])
		clear(strip[l.Cols-columns:])
	}
}
