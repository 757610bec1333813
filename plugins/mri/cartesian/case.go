package cartesian

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Span is the lines that a scan can take: from the first index up to, but without, the second.
type Span [2]int

// Has reports whether a line is in the span.
func (l Span) Has(line int) bool { return l[0] <= line && line < l[1] }

// Len is the number of lines.
func (l Span) Len() int { return l[1] - l[0] }

// toEdges takes in the first and the last line of an axis, if they are all that the span lacks at that end. An ellipse may miss them
// altogether, which a recording shows and the header of a live scan does not.
func (l Span) toEdges(length int) Span {
	if l[0] == 1 {
		l[0] = 0
	}
	if l[1] == length-1 {
		l[1] = length
	}
	return l
}

// Case describes a scan with this setup. Every instrument uses it, so that a calibration by replay serves a live scan.
func (s Setup) Case(lines Span) plugin.Case {
	var actions []plugin.Action
	for _, line := range s.InEveryPass(s.Actions(lines)) {
		actions = append(actions, plugin.Action{ID: line, Cost: 1})
	}
	c := plugin.Case{Model: Model, Geometry: s.geometry(lines), Unit: "lines", Actions: actions, Shape: s.Shape(), Setup: s.Bundle()}
	c.Spacing, c.SecondsPerCost = s.spacing(), s.SecondsPerCost
	c.Setup[plugin.Flexible] = array.New([]string{"coil", "simulated coil", "slice"})
	if s.Train > 0 {
		c.Unit = plugin.ShotUnit
	}
	if s.Simulated {
		c.Caveats = []string{"coils, phase and noise are simulated from magnitude images"}
	}
	if s.Averages > 0 {
		c.Caveats = append(c.Caveats, fmt.Sprintf("the truth stands in for a second scan with all %d averages, whose noise the estimate does not share", s.Averages))
	}
	return c
}

// spacing is the millimetres along each axis of an estimate, or nil if any is unknown.
func (s Setup) spacing() []float64 {
	spacing := []float64{s.Voxel[0], s.Voxel[1]}
	if s.Volume {
		spacing = []float64{cmp.Or(s.Voxel[2], s.Voxel[0]), s.Voxel[0], s.Voxel[1]}
	}
	if slices.Min(spacing) > 0 {
		return spacing
	}
	return nil
}

// geometry leaves out what is usual: a centre in the middle, a whole echo and every line.
func (s Setup) geometry(lines Span) string {
	count := func(n int, noun string) string {
		if n == 1 {
			return ", 1 " + noun
		}
		return fmt.Sprintf(", %d %ss", n, noun)
	}
	coil := "coil"
	if s.Simulated { // so that a calibration on simulated scans never serves a scanner's
		coil = "simulated coil"
	}
	axes := func(separator string, inPlane [2]int, across int) string {
		text := fmt.Sprint(inPlane[0], separator, inPlane[1])
		if s.Is3D() {
			text += fmt.Sprint(separator, across)
		}
		return text
	}
	image, grid := axes("x", s.Image, s.Slices), axes("x", s.Grid, s.Slab.Grid)
	text := image + count(s.Coils, coil)
	if s.Volume && !s.Is3D() {
		text += count(s.Slices, "slice")
	}
	if grid != image {
		text += ", k-space " + grid
	}
	if s.Centre != [2]int{s.Grid[0] / 2, s.Grid[1] / 2} || s.Slab.Centre != s.Slab.Grid/2 {
		text += ", centre at " + axes("/", s.Centre, s.Slab.Centre)
	}
	if s.Echo != [2]int{0, s.Grid[0]} {
		text += fmt.Sprintf(", samples %d-%d", s.Echo[0], s.Echo[1]-1)
	}
	partitions := s.Slab.Partitions
	if s.Slab.Elliptical {
		lines, partitions = lines.toEdges(s.Grid[1]), partitions.toEdges(s.Slab.Grid)
	}
	if lines.Len() != s.Grid[1] {
		text += fmt.Sprintf(", lines %d-%d", lines[0], lines[1]-1)
	}
	if partitions.Len() != s.Slab.Grid {
		text += fmt.Sprintf(", partitions %d-%d", partitions[0], partitions[1]-1)
	}
	if s.Slab.Elliptical {
		text += ", elliptical"
	}
	if s.Averages > 0 {
		text += count(s.Averages, "average")
	}
	if s.Train > 0 {
		text += fmt.Sprintf(", trains of %d", s.Train)
	}
	if !s.Reference.IsZero() {
		text += count(len(s.ReferenceLines), "reference line")
	}
	if !s.Noise.IsZero() { // samplers use it, so it changes their errors
		text += ", with noise"
	}
	return text
}

// The largest scan that instruments accept.
const (
	MaxLength     = 8192 // of either axis
	MaxCoils      = 512
	MaxSlices     = 4096
	MaxSliceBytes = 512 << 20
)

// CheckSize refuses a setup that is empty or beyond the limits, before anything is allocated for it.
func (s Setup) CheckSize() error {
	if max(s.Grid[0], s.Grid[1]) > MaxLength || s.Coils > MaxCoils || s.Slices > MaxSlices ||
		8*s.Grid[0]*s.Grid[1]*s.Coils > MaxSliceBytes {
		return fmt.Errorf("its k-space of shape (%d, %d, %d, %d) is over the limits: %d slices, %d coils, %d points on an axis, %d MiB a slice",
			s.Slices, s.Coils, s.Grid[0], s.Grid[1], MaxSlices, MaxCoils, MaxLength, MaxSliceBytes>>20)
	}
	if s.Is3D() && (s.Slab.Grid > MaxSlices || 8*s.Grid[0]*s.Points()*s.Coils > MaxVolumeBytes) {
		return fmt.Errorf("its 3-D k-space of %dx%dx%d points and %d coils is over the limits: %d partitions, %d GiB",
			s.Grid[0], s.Grid[1], s.Slab.Grid, s.Coils, MaxSlices, MaxVolumeBytes>>30)
	}
	return s.check()
}
