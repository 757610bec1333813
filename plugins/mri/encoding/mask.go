package encoding

import (
	"iter"
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

// A Mask weights the frequencies of an image. Frequencies count from zero at the centre, and may be negative.
type Mask struct {
	Layout
	// Share is the mean weight.
	Share float64
	// Graded is set if any weight is neither 0 nor 1.
	Graded bool

	// If weights depend on the line alone:
	lines  []float32
	filter fourier.Filter
	// Otherwise:
	phase, readout *fourier.Plan
	points         []Tiles // for each eight slots of the phase axis
}

// LineMask gives each line a weight.
func LineMask(l Layout, weight func(line int) float32) *Mask {
	m := &Mask{Layout: l, lines: make([]float32, l.Lines())}
	for i := range m.lines {
		m.lines[i] = weight(i - l.Lines()/2)
		m.Share += float64(m.lines[i]) / float64(l.Lines())
		m.Graded = m.Graded || isGraded(m.lines[i])
	}
	if l.Depth > 0 {
		m.filter = l.Phases().Plan().Filter(m.lines)
	} else {
		m.filter = fourier.NewFilter(m.lines)
	}
	return m
}

// PointMask gives each point a weight. It costs two to three times as much to apply as a [LineMask].
func PointMask(l Layout, weight func(readout, line int) float32) *Mask {
	m := &Mask{Layout: l, phase: fourier.For(l.Cols), readout: fourier.For(l.Rows)}
	for range (l.Cols + kernel.Lanes - 1) / kernel.Lanes {
		m.points = append(m.points, make(Tiles, l.Stride()))
	}
	for k := -l.Cols / 2; k < l.Cols-l.Cols/2; k++ {
		slot := m.phase.Slot(k)
		for r := -l.Rows / 2; r < l.Rows-l.Rows/2; r++ {
			w := weight(r, k)
			m.Graded = m.Graded || isGraded(w)
			w /= float32(l.Rows * l.Cols)
			m.points[slot/kernel.Lanes][m.readout.Slot(r)].Set(slot%kernel.Lanes, complex(w, w))
			m.Share += float64(w)
		}
	}
	return m
}

func isGraded(weight float32) bool { return weight != 0 && weight != 1 }

// Raised is the mask with each weight but zero raised to a power.
func (m *Mask) Raised(power float64) *Mask {
	if !m.Graded {
		return m
	}
	raised := func(readout, line int) float32 {
		if !m.Holds(readout, line) {
			return 0
		}
		return float32(math.Pow(float64(m.weight(readout, line)), power))
	}
	if m.Whole() {
		return LineMask(m.Layout, func(line int) float32 { return raised(0, line) })
	}
	return PointMask(m.Layout, raised)
}

// Whole reports whether the weights depend on the line alone.
func (m *Mask) Whole() bool { return m.readout == nil }

// Holds reports whether a point has any weight.
func (m *Mask) Holds(readout, line int) bool { return m.weight(readout, line) != 0 }

func (m *Mask) weight(readout, line int) float32 {
	if n := len(m.lines); m.Whole() {
		return m.lines[(line%n+n+n/2)%n]
	}
	slot := m.phase.Slot(line)
	return m.points[slot/kernel.Lanes][m.readout.Slot(readout)].Re[slot%kernel.Lanes] * float32(m.Rows*m.Cols)
}

// A Workspace is the memory with which one goroutine applies a mask or an operator.
type Workspace struct {
	phase, readout  Tiles // for the transforms
	columns, edge   Tiles
	image, coil, in Tiles // a band each
}

// Workspace allocates working memory, which also serves other masks of the same kind and layout.
func (m *Mask) Workspace() *Workspace {
	band := m.Band() * m.Cols
	w := &Workspace{image: make(Tiles, band), coil: make(Tiles, band), in: make(Tiles, band)}
	if m.Whole() {
		w.phase = m.filter.Scratch()
	} else {
		w.phase, w.readout = m.phase.Scratch(), m.readout.Scratch()
		w.columns, w.edge = make(Tiles, m.Stride()), make(Tiles, kernel.Lanes)
	}
	return w
}

// Band is the number of strips that must be projected together.
func (m *Mask) Band() int {
	if !m.Whole() {
		return m.Strips()
	}
	return 1
}

// Bands yields the first strip of each band that falls to one among several goroutines.
func (m *Mask) Bands(part, among int) iter.Seq[int] {
	return func(yield func(int) bool) {
		bands := m.Strips() / m.Band()
		for i := part * bands / among; i < (part+1)*bands/among; i++ {
			if !yield(i * m.Band()) {
				return
			}
		}
	}
}

// Project replaces x by FᴴMF·x.
func (m *Mask) Project(x Tiles, w *Workspace) { m.project(x, w, nil) }

// project meanwhile fetches a strip ahead into the cache.
func (m *Mask) project(x Tiles, w *Workspace, ahead Tiles) {
	if !m.Whole() {
		m.projectPoints(x, w)
		return
	}
	for at := 0; at < len(x); at += m.Cols {
		m.filter.ApplyAhead(m.Fold(x[at:]), w.phase, ahead)
		m.Unfold(x[at:])
	}
}

func (m *Mask) projectPoints(x Tiles, w *Workspace) {
	for at := 0; at < len(x); at += m.Cols {
		m.phase.Forward(x[at:], w.phase)
	}
	for group, weights := range m.points {
		m.exchange(x, group, w, false)
		m.readout.Forward(w.columns, w.readout)
		kernel.Mul(kernel.Floats(w.columns), kernel.Floats(w.columns), kernel.Floats(weights))
		m.readout.Inverse(w.columns, w.readout)
		m.exchange(x, group, w, true)
	}
	for at := 0; at < len(x); at += m.Cols {
		m.phase.Inverse(x[at:], w.phase)
	}
}

// exchange moves a group of eight columns from x into the lanes of the workspace, or back.
func (m *Mask) exchange(x Tiles, group int, w *Workspace, back bool) {
	for s := range m.Strips() {
		square, columns := x[s*m.Cols : (s+1)*m.Cols][group*kernel.Lanes:], w.columns[s*kernel.Lanes:]
		switch whole := len(square) >= kernel.Lanes; {
		case whole && back:
			kernel.Flip(square, columns)
		case whole:
			kernel.Flip(columns, square)
		case back:
			kernel.Flip(w.edge, columns)
			copy(square, w.edge)
		default:
			copy(w.edge, square)
			kernel.Flip(columns, w.edge)
		}
	}
}
