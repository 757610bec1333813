package ismrmrd

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

var errSlabs = errors.New("it is a 3-D scan of several slabs, and only one is supported")

// setSlab lays out the partitions, if the header declares any, as the lines are laid out.
func (l *Layout) setSlab(h Header) error {
	e, s := h.Encodings[0], &l.Setup
	limit := e.Limits.Partition
	if limit.Count() == 1 {
		return nil
	}
	if s.Slices > 1 {
		return errSlabs
	}
	l.partitions = cartesian.Span{int(limit.Minimum), int(limit.Maximum) + 1}
	sampled := e.Encoded.Matrix.Z
	if sampled <= 1 {
		sampled = l.partitions[1]
	}
	view := e.Encoded.Voxel()[2] * float64(max(e.Encoded.Matrix.Z, 1))
	s.Slices = e.Recon.Matrix.Z
	if s.Slices <= 1 { // the header leaves the image open
		s.Slices, s.Voxel[2] = sampled, view/float64(sampled)
	}
	s.Slab.Grid, s.Voxel[2] = zeroFill(max(sampled, s.Slices), view, s.Voxel[2])
	if l.partitions.Len() >= 2*s.Slab.Grid {
		return fmt.Errorf("the header's encoding limits have %d partitions, but its matrix only %d", l.partitions.Len(), s.Slab.Grid)
	}
	centre := h.centreStep(l.first.Index.User[6], limit, e.Encoded.Matrix.Z, l.partitions)
	s.Slab.FirstStep, s.Slab.Partitions = placeSteps(l.partitions, s.Slab.Grid, centre)
	s.Slab.Centre = centre - s.Slab.FirstStep
	return nil
}

// Slices gives a head for each slice of the image that an acquisition belongs to: its own, unless the scan is 3-D.
// Those of a slab claim no place unless the direction and the distance between them are known.
func (h Header) Slices(s cartesian.Setup, head Head) []Head {
	if !s.Is3D() {
		return []Head{head}
	}
	step := r3.Scale(s.Voxel[2], vector(head.SliceDirection))
	if h.isSiemens() { // see [Header.Place]
		step = r3.Scale(-1, step)
	}
	if r3.Norm(step) == 0 {
		head.ReadDirection, head.PhaseDirection = [3]float32{}, [3]float32{}
	}
	heads := make([]Head, s.Slices)
	for slice := range heads {
		heads[slice] = head
		heads[slice].Position = Triple(r3.Add(vector(head.Position), r3.Scale(float64(slice-s.CentreSlice()), step)))
		heads[slice].Index.Slice = uint16(slice)
	}
	return heads
}

// SlabLine reads a line of one frame of a 3-D scan, as (coil, readout) on the grid. It is zero if it was not acquired.
func (c *Catalogue) SlabLine(frame, line int) ([]complex64, error) {
	return c.mean(c.linesOf(frame)[line])
}

// checkOwnCentre refuses a 3-D scan that leaves the centre of k-space to a separate reference scan.
func (c *Catalogue) checkOwnCentre() error {
	s, lines := c.Setup, c.linesOf(0)
	for _, step := range [][2]int{{0, 0}, {-1, 0}, {0, -1}} {
		if len(c.reference) > 0 && lines[s.Line(s.Centre[1]+step[0], s.Slab.Centre+step[1])] == nil {
			return errors.New("it is an undersampled 3-D scan with a separate reference scan (flag 20), which is not supported; integrate the reference lines")
		}
	}
	return nil
}
