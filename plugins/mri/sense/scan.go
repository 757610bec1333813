package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

// A scan is one slice, ready for the solver.
type scan struct {
	encoding.Layout
	*lines
	top, left     int              // where the image starts in the layout
	seen          []encoding.Tiles // the zero-filled image of each coil
	mask, missing *encoding.Mask   // what was measured, and what else the complete scan holds
	noise         matrix           // between coils, in one point of the layout's k-space
	signal        matrix           // between coils, in the central lines
}

// layout drops the rows outside the image if lines are whole, since that leaves the rows independent.
func (d *lines) layout() encoding.Layout {
	if d.gaps {
		return encoding.Layout{Rows: d.Grid[0], Cols: d.Grid[1]}
	}
	return encoding.Layout{Rows: d.Image[0], Cols: d.Points() + 2*d.margin, Margin: d.margin, Depth: d.Slab.Grid}
}

func newScan(d *lines) *scan {
	l := d.layout()
	s := &scan{Layout: l, lines: d, top: (l.Rows - d.Image[0]) / 2, left: (l.Width() - d.Image[1]) / 2}
	if d.Is3D() {
		s.left += d.FirstSlice() * l.Width()
	}
	first, hybrid := (d.Grid[0]-l.Rows)/2, d.hybrid()
	s.signal = d.signalCovariance(hybrid, first, s.Rows)
	if d.averaged() {
		s.noise = d.averagedNoise()
	} else {
		s.noise = d.noiseCovariance(hybrid)
	}
	s.setMasks()
	phases := s.Phases()
	plan := phases.Plan()
	scratch := plan.Scratch()
	for coil := range d.Coils {
		image := s.Tiles()
		for line, action := range d.measured {
			// The turn moves the origin from the middle column and slice to the first.
			k := d.offset(1, action)
			along, across := phases.Split(k)
			turn := fourier.Root(phases.Width/2*along, phases.Width) * fourier.Root(phases.Depth/2*across, phases.Depth)
			slot, factor := s.Margin+plan.Slot(k), turn*complex(float32(1/math.Sqrt(float64(s.Lines()))), 0)
			for row, v := range hybrid[(line*d.Coils+coil)*d.Grid[0]+first:][:s.Rows] {
				image[row/kernel.Lanes*s.Cols+slot].Set(row%kernel.Lanes, v*factor)
			}
		}
		for strip := range slices.Chunk(image, s.Cols) {
			plan.Inverse(strip[s.Margin:], scratch)
			s.Unfold(strip)
		}
		s.seen = append(s.seen, image)
	}
	return s
}

// lineMasks returns the masks of the given lines, and of the other actions.
func (d *lines) lineMasks(l encoding.Layout, measured []int) (mask, missing *encoding.Mask) {
	given, possible := d.marks(measured), d.marks(d.actions)
	mask = encoding.LineMask(l, func(k int) float32 {
		line := d.index(1, k)
		return bit(given[line]) * d.weight(line)
	})
	return mask, encoding.LineMask(l, func(k int) float32 {
		line := d.index(1, k)
		return bit(possible[line]) * (1 - bit(given[line])*d.taken(line))
	})
}

func (s *scan) setMasks() {
	s.mask, s.missing = s.lineMasks(s.Layout, s.measured)
	if !s.gaps {
		return
	}
	taken, untaken, lineOf := s.mask, s.missing, make([]int, s.Cols)
	for line, action := range s.measured {
		lineOf[action] = line
	}
	s.mask = encoding.PointMask(s.Layout, func(r, k int) float32 {
		return bit(taken.Holds(r, k) && s.present[lineOf[s.index(1, k)]*s.Rows+s.index(0, r)]) * s.weight(s.index(1, k))
	})
	s.missing = encoding.PointMask(s.Layout, func(r, k int) float32 {
		inEcho := s.index(0, r) >= s.Echo[0] && s.index(0, r) < s.Echo[1]
		if s.mask.Holds(r, k) {
			return 1 - s.taken(s.index(1, k))
		}
		return bit(inEcho && (untaken.Holds(r, k) || taken.Holds(r, k)))
	})
}

// complete reports whether every point has been measured.
func (s *scan) complete() bool { return s.missing.Share == 0 }

func bit(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

func power(v complex64) float32 { return real(v)*real(v) + imag(v)*imag(v) }

func wrap(k, n int) int { return (k%n + n) % n }
