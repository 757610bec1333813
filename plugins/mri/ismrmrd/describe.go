package ismrmrd

import (
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// Describe gives the header from which [NewLayout] makes this setup again, for playing a recording as a scanner would.
func Describe(s cartesian.Setup, lines cartesian.Span) Header {
	space := func(size [2]int) Space {
		view := XYZ[float64]{s.Voxel[0] * float64(size[0]), s.Voxel[1] * float64(size[1]), s.Voxel[2]}
		return Space{XYZ[int]{size[0], size[1], 1}, view}
	}
	h := Header{Encodings: []Encoding{{
		Encoded: space(s.Grid), Recon: space(s.Image), Trajectory: "cartesian",
		Limits: Limits{
			Line:  &Limit{uint16(s.FirstStep + lines[0]), uint16(s.FirstStep + lines[1] - 1), uint16(s.FirstStep + s.Centre[1])},
			Slice: &Limit{Maximum: uint16(s.Slices - 1)},
		},
	}}}
	if s.Simulated {
		h.Switches = []Parameter{simulated}
	}
	return h
}

// Record is the inverse of [Layout.Line]: the acquisition of a line that is given as (coil, readout) on the grid.
func Record(s cartesian.Setup, slice, line int, values []complex64) Acquisition {
	a := Acquisition{Head: Head{
		Version: 1, Samples: uint16(s.Echo[1] - s.Echo[0]), CentreSample: uint16(s.Centre[0] - s.Echo[0]),
		Channels: uint16(s.Coils), AvailableChannels: uint16(s.Coils), Index: Counters{Line: uint16(s.FirstStep + line), Slice: uint16(slice)},
	}}
	if s.Placed() {
		p := s.Places[slice]
		a.Head.Position, a.Head.SliceDirection = Triple(p.Centre), Triple(p.Normal())
		a.Head.ReadDirection, a.Head.PhaseDirection = Triple(p.Readout), Triple(p.Phase)
	}
	for coil := range s.Coils {
		a.Data = append(a.Data, values[coil*s.Grid[0]:][s.Echo[0]:s.Echo[1]]...)
	}
	return a
}
