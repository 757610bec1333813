package cartesian

import (
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A Slab is the second phase axis of a 3-D scan, whose points are called partitions. It is zero for a scan of 2-D slices.
type Slab struct {
	Grid       int  // the size of k-space, with oversampling and padding
	Centre     int  // the partition at zero frequency
	Partitions Span // those that the scan can take
	FirstStep  int  // the scanner's number for partition 0
	// Elliptical is set if the scan leaves out the corners of the two phase axes.
	Elliptical bool
	// Corners has those lines in ascending order, as far as an instrument knows them. Others see the case's actions.
	Corners []int
}

// MaxVolumeBytes limits the k-space of a 3-D scan.
const MaxVolumeBytes = 8 << 30

// Is3D reports whether the slices are encoded together, and not excited one by one.
func (s Setup) Is3D() bool { return s.Slab.Grid > 0 }

// Slabs is how many readouts make up a line: one for each slice, or one in all if the scan is 3-D.
func (s Setup) Slabs() int {
	if s.Is3D() {
		return 1
	}
	return s.Slices
}

// Depth is the number of partitions of the grid. A 2-D scan has one.
func (s Setup) Depth() int { return max(s.Slab.Grid, 1) }

// Points is the number of lines of the grid, in all partitions.
func (s Setup) Points() int { return s.Depth() * s.Grid[1] }

// Line is the number of the line at an index of the phase axis and a partition.
func (s Setup) Line(phase, partition int) int { return partition*s.Grid[1] + phase }

// Point is the inverse of [Setup.Line]. It also takes any average of the line.
func (s Setup) Point(line int) (phase, partition int) {
	return line % s.Grid[1], line / s.Grid[1] % s.Depth()
}

// Frequency is how far a line lies from the centre along the two phase axes.
func (s Setup) Frequency(line int) (phase, partition int) {
	phase, partition = s.Point(line)
	return phase - s.Centre[1], partition - s.Slab.Centre
}

// Partitions are those that the scan can take.
func (s Setup) Partitions() Span {
	if s.Is3D() {
		return s.Slab.Partitions
	}
	return Span{0, 1}
}

// Actions lists, in ascending order, the lines that a scan takes if it covers this span of the phase axis.
func (s Setup) Actions(phases Span) (lines []int) {
	for partition := s.Partitions()[0]; partition < s.Partitions()[1]; partition++ {
		for phase := phases[0]; phase < phases[1]; phase++ {
			line := s.Line(phase, partition)
			if _, leftOut := slices.BinarySearch(s.Slab.Corners, line); !leftOut {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Phases is the span of the phase axis that some lines cover.
func (s Setup) Phases(lines []int) Span {
	span := Span{s.Grid[1], 0}
	for _, line := range lines {
		phase, _ := s.Point(line)
		span = Span{min(span[0], phase), max(span[1], phase+1)}
	}
	return span
}

// InCorner reports whether elliptical scanning may leave out a line. Scanners round the ellipse in different ways,
// so the lines within a step of its rim count too.
func (s Setup) InCorner(line int, phases Span) bool {
	share := func(k, centre int, span Span) float64 {
		return float64(max(k, -k)+1) / float64(max(centre-span[0], span[1]-1-centre, 1))
	}
	phase, partition := s.Frequency(line)
	return math.Hypot(share(phase, s.Centre[1], phases), share(partition, s.Slab.Centre, s.Partitions())) > 1
}

// SlabOverPhase is the field of view along the partitions over that along the phase axis. Unknown voxels count as cubes.
//
// The shape of a voxel counts only to the nearest power of two. Orders of lines follow from this, and a scanner's order must
// stay the same when the field of view is fitted to a patient, or another converter rounds it.
func (s Setup) SlabOverPhase() float64 {
	ratio := float64(s.Depth()) / float64(s.Grid[1])
	if s.Voxel[1] > 0 && s.Voxel[2] > 0 {
		ratio *= math.Exp2(math.Round(math.Log2(s.Voxel[2] / s.Voxel[1])))
	}
	return ratio
}

// FirstSlice is the index on the grid of the image's first slice. Those before it are slice oversampling.
func (s Setup) FirstSlice() int { return (s.Slab.Grid - s.Slices) / 2 }

// CentreSlice is the slice of a 3-D image at which the transform has its origin.
func (s Setup) CentreSlice() int { return s.Slab.Grid/2 - s.FirstSlice() }

// slabName is that of the array in a case's setup.
const slabName = "partitions"

func (s Slab) array() array.Array {
	elliptical := 0
	if s.Elliptical {
		elliptical = 1
	}
	return array.Ints(s.Grid, s.Centre, s.Partitions[0], s.Partitions[1], s.FirstStep, elliptical)
}

const slabValues = 6

func parseSlab(v []int) Slab {
	return Slab{Grid: v[0], Centre: v[1], Partitions: Span{v[2], v[3]}, FirstStep: v[4], Elliptical: v[5] != 0}
}

func (s Setup) checkSlab() error {
	slab := s.Slab
	within := 0 <= slab.Partitions[0] && slab.Partitions.Len() > 0 && slab.Partitions[1] <= slab.Grid
	if s.Is3D() && (!within || s.Slices > slab.Grid || slab.Centre < 0 || slab.Centre >= slab.Grid) {
		return fmt.Errorf("%d slices, partitions %v and their centre %d do not lie within a grid of %d", s.Slices, slab.Partitions, slab.Centre, slab.Grid)
	}
	return nil
}
