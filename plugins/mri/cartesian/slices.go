package cartesian

import (
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// SliceLines is [Lines] for complete measurements, of which it also gives the lines. A 3-D scan is transformed along its
// partitions, and so becomes the scan of 2-D slices that has the same image.
func SliceLines(c plugin.Case, complete plugin.Measurements) (setup Setup, lines []int, kspace []complex64, err error) {
	means, err := Average(c, complete)
	if err != nil {
		return Setup{}, nil, nil, err
	}
	s, kspace, err := Lines(means.Case, means.Measured)
	if err != nil || !s.Is3D() {
		return s, means.Measured.Actions, kspace, err
	}
	phases, size := s.Phases(complete.Actions), s.Coils*s.Grid[0]
	grid := make([]complex64, phases.Len()*s.Depth()*size) // (phase, partition, coil, readout)
	for n, line := range complete.Actions {
		phase, partition := s.Point(line)
		// The centre goes to the middle, so that the slices have no linear phase between them.
		partition = (partition - s.Slab.Centre + s.Depth()/2 + s.Depth()) % s.Depth()
		copy(grid[((phase-phases[0])*s.Depth()+partition)*size:], kspace[n*size:][:size])
	}
	fourier.Inverse(grid, s.Depth(), size)
	kspace = grid[:0]
	for n := range phases.Len() {
		kspace = append(kspace, grid[(n*s.Depth()+s.FirstSlice())*size:][:s.Slices*size]...)
	}
	s.Slab, s.Echoes = Slab{}, nil
	return s, s.Actions(phases), kspace, nil
}
