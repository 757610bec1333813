package ismrmrd

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// Describe gives the header from which [NewLayout] makes this setup again, for playing a recording as a scanner would.
func Describe(s cartesian.Setup, lines cartesian.Span) Header {
	space := func(size [2]int, depth int) Space {
		view := XYZ[float64]{s.Voxel[0] * float64(size[0]), s.Voxel[1] * float64(size[1]), s.Voxel[2] * float64(depth)}
		return Space{XYZ[int]{size[0], size[1], depth}, view}
	}
	limit := func(firstStep int, span cartesian.Span, centre int) *Limit {
		return &Limit{uint16(firstStep + span[0]), uint16(firstStep + span[1] - 1), uint16(firstStep + centre)}
	}
	h := Header{Encodings: []Encoding{{
		Encoded: space(s.Grid, s.Depth()), Recon: space(s.Image, s.Slices/s.Slabs()), Trajectory: "cartesian",
		Limits: Limits{Line: limit(s.FirstStep, lines, s.Centre[1]), Slice: &Limit{Maximum: uint16(s.Slabs() - 1)}},
	}}}
	if s.Is3D() {
		h.Encodings[0].Limits.Partition = limit(s.Slab.FirstStep, s.Slab.Partitions, s.Slab.Centre)
	}
	if s.Averages > 0 {
		h.Encodings[0].Limits.Average = &Limit{Maximum: uint16(s.Averages - 1)}
	}
	if s.Train > 0 {
		h.Encodings[0].TrainLength = &s.Train
	}
	if s.Simulated {
		h.Switches = []Parameter{simulated}
	}
	return h
}

// Record is the inverse of [Layout.Line]: the acquisition of a line that is given as (coil, readout) on the grid.
func Record(s cartesian.Setup, slice, line int, values []complex64) Acquisition {
	step1, step2 := s.Counters(line)
	_, average := s.Split(line)
	a := Acquisition{Head: Head{
		Version: 1, Samples: uint16(s.Echo[1] - s.Echo[0]), CentreSample: uint16(s.Centre[0] - s.Echo[0]),
		Channels: uint16(s.Coils), AvailableChannels: uint16(s.Coils),
		Index: Counters{Line: uint16(step1), Partition: uint16(step2), Average: uint16(average), Slice: uint16(slice)},
	}}
	if s.Placed() {
		p, across := s.Places[slice], s.Places[slice].Normal()
		if s.Is3D() && s.Slices > 1 {
			p, across = s.Places[s.CentreSlice()], r3.Unit(r3.Sub(s.Places[s.Slices-1].Centre, p.Centre))
		}
		a.Head.Position, a.Head.SliceDirection = Triple(p.Centre), Triple(across)
		a.Head.ReadDirection, a.Head.PhaseDirection = Triple(p.Readout), Triple(p.Phase)
	}
	for coil := range s.Coils {
		a.Data = append(a.Data, values[coil*s.Grid[0]:][s.Echo[0]:s.Echo[1]]...)
	}
	return a
}
