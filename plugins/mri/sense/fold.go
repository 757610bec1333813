package sense

import (
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// marginShare is how far beyond either edge of the field of view the model reaches, once tissue folds over.
const marginShare = 0.2

// foldsOver reports whether the model needs margins: tissue touches both edges, and the maps explain the data poorly,
// there or everywhere. One coil cannot tell folded tissue from the rest, and has no need to.
func (m *model) foldsOver() bool {
	const fewRows, poorFit, poorEdges = 20, 1.2, 1.1
	if m.Margin > 0 || !m.op.Whole() || len(m.data) == 1 {
		return false
	}
	rows := m.touchingRows()
	return len(rows) > m.Rows/fewRows && (m.misfit > poorFit*m.thermal || m.edgeMisfit(rows) > poorEdges)
}

// touchingRows lists the rows that are bright at both ends.
func (m *model) touchingRows() (rows []int) {
	const bright = 0.25 * 0.25
	energy := squares(m.Plane(), m.x)
	m.blur(energy, 2)
	for row, last := range energy[(m.Cols-1)*m.Stride():][:m.Rows] {
		if min(energy[row], last) > bright {
			rows = append(rows, row)
		}
	}
	return rows
}

// edgeMisfit is the squared residual in the outer tenth of some rows, over that in the whole of them.
func (m *model) edgeMisfit(rows []int) float64 {
	x, sum, d := m.Gather(m.left, m.x, 0), m.right, m.crew[0]
	clear(sum)
	for coil := range m.data {
		m.residual(d, coil, x)
		kernel.ConjProductAdd(sum, d.left, d.left)
	}
	energy, width := m.ScatterRe(m.spare, sum), 1+m.Cols/20
	var edge, whole float64
	for col := range m.Cols {
		for _, row := range rows {
			v := float64(energy[col*m.Stride()+row])
			if whole += v / float64(m.Cols); min(col, m.Cols-1-col) < width {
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
