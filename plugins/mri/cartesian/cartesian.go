// Package cartesian defines the model "mri.cartesian/v1", which MRI instruments, samplers and policies share.
//
// An action is a phase-encoding line, taken in every slice and coil of the case. Its ID is its index along the phase
// axis, and it costs 1. Measurements hold
//
//	kspace  complex64 (action, slice, coil, readout)
//
// in the file's units, where an element that is exactly zero in every coil was not measured. The truth of a slice is
// the root sum of squares over coils of the centred, unitary inverse transform of the whole grid (zero wherever no
// action reaches), cropped about the centre to the image size. It has shape (rows, columns), or
// (slice, rows, columns) if the case is a volume. Rows run along the readout. Truth.Extra holds the scalar "peak",
// the maximum of the file's whole volume.
//
// A 3-D scan has a second phase axis, its [Slab]. A line is then one readout, with the ID that [Setup.Line] gives, so
// the slice axis of kspace has length 1. The case is the volume, whose truth is transformed and cropped along all three axes.
//
// Where a run may stop on averages, an action is one average of a line: see [Setup.Action].
package cartesian

import (
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Model is the name of the layout.
const Model = "mri.cartesian/v1"

// Setup is what is known of a scan before its first line. Pairs are (readout, phase).
type Setup struct {
	Grid   [2]int // the size of k-space, padding included
	Centre [2]int // the index of zero frequency
	Echo   [2]int // the first readout index that a line can hold, and one past the last; the rest is padding
	Image  [2]int // at most Grid
	Coils  int
	Slices int
	Volume bool       // estimates keep their slice axis
	Voxel  [3]float64 // millimetres along readout, phase and slice; zeros if unknown
	// Noise is a noise scan, complex64 (coil, sample), scaled to the lines' bandwidth. It may be missing.
	Noise array.Array
	// Simulated is set if coils, phase and noise were added to magnitude images.
	Simulated bool
	// Reference is a separate scan of the centre of k-space, which an undersampled file may have for its coil maps.
	// It is complex64 (line, slice, coil, readout), in any contrast and scale. ReferenceLines has the lines' indices.
	Reference      array.Array
	ReferenceLines []int
	// Places has an entry for each slice, or none.
	Places []Place
	// Echoes has, for each line of the grid, its place in an echo train. It is nil if the scan has no trains.
	Echoes []int
	// FirstStep is the scanner's number for line 0 of the grid. It is 0 unless the scanner's numbers run beyond the grid.
	FirstStep int
	Slab      Slab
	// Averages is how often each line is taken, if each time is an action of its own. It is 0 if an action is their mean.
	Averages int
	// Train is the length of an echo train, if cost is counted in shots. It is 0 if cost is counted in lines.
	Train int
	// SecondsPerCost is the time of a line or a shot in every slice; 0 if it is unknown. It is not in the bundle.
	SecondsPerCost float64
}

// Bundle lays the setup out for [plugin.Case.Setup].
func (s Setup) Bundle() array.Bundle {
	b := array.Bundle{
		"grid": array.Ints(s.Grid[:]...), "centre": array.Ints(s.Centre[:]...), "echo": array.Ints(s.Echo[:]...),
		"shape": array.Ints(s.Shape()...), "coils": array.Ints(s.Coils), "voxel": array.New(s.Voxel[:]),
	}
	if !s.Noise.IsZero() {
		b["noise"] = s.Noise
	}
	if s.Simulated {
		b["simulated"] = array.Ints(1)
	}
	if !s.Reference.IsZero() {
		b["reference"], b["reference_lines"] = s.Reference, array.Ints(s.ReferenceLines...)
	}
	if s.Placed() {
		b["places"] = placesArray(s.Places)
	}
	if s.Echoes != nil {
		b[plugin.ShotPosition] = array.Ints(slices.Repeat(s.Echoes, s.Passes())...)
	}
	if s.Averages > 0 {
		b[averagesName] = array.Ints(s.Averages)
	}
	if s.Train > 0 {
		b["train"] = array.Ints(s.Train)
	}
	if s.FirstStep != 0 {
		b["first_step"] = array.Ints(s.FirstStep)
	}
	if s.Is3D() {
		b[slabName] = s.Slab.array()
	}
	return b
}

// Shape is the shape of an estimate.
func (s Setup) Shape() []int {
	if s.Volume {
		return []int{s.Slices, s.Image[0], s.Image[1]}
	}
	return s.Image[:]
}

// ParseSetup is the inverse of [Setup.Bundle].
func ParseSetup(b array.Bundle) (Setup, error) {
	var failure error
	ints := func(name string, length int) []int {
		values, err := array.Get[int64](b, name, length)
		out := make([]int, length)
		for i, v := range values {
			out[i] = int(v)
		}
		if err != nil {
			failure = err
		}
		return out
	}
	s := Setup{
		Grid: [2]int(ints("grid", 2)), Centre: [2]int(ints("centre", 2)), Echo: [2]int(ints("echo", 2)),
		Coils: ints("coils", 1)[0], Slices: 1, Volume: b["shape"].Len() == 3, Noise: b["noise"], Simulated: !b["simulated"].IsZero(),
	}
	if s.Volume {
		shape := ints("shape", 3)
		s.Slices, s.Image = shape[0], [2]int(shape[1:])
	} else {
		s.Image = [2]int(ints("shape", 2))
	}
	if voxel, err := array.Get[float64](b, "voxel", 3); err == nil {
		s.Voxel = [3]float64(voxel)
	}
	if places, err := array.Get[float64](b, "places", s.Slices, 3, 3); err == nil {
		s.Places = parsePlaces(places)
	}
	if !b[averagesName].IsZero() {
		s.Averages = ints(averagesName, 1)[0]
	}
	if !b["train"].IsZero() {
		s.Train = ints("train", 1)[0]
	}
	if positions := b[plugin.ShotPosition]; !positions.IsZero() {
		s.Echoes = ints(plugin.ShotPosition, positions.Len())[:positions.Len()/s.Passes()]
	}
	if !b["first_step"].IsZero() {
		s.FirstStep = ints("first_step", 1)[0]
	}
	if !b[slabName].IsZero() {
		s.Slab = parseSlab(ints(slabName, slabValues))
	}
	if !b["reference"].IsZero() {
		s.Reference, s.ReferenceLines = b["reference"], ints("reference_lines", b["reference"].Len())
	}
	if failure == nil {
		failure = s.check()
	}
	if failure != nil {
		return Setup{}, input.Errorf("the case's setup does not follow %s: %w", Model, failure)
	}
	return s, nil
}

func (s Setup) check() error {
	for axis := range 2 {
		if s.Image[axis] < 1 || s.Image[axis] > s.Grid[axis] || s.Centre[axis] < 0 || s.Centre[axis] >= s.Grid[axis] {
			return fmt.Errorf("image %v and centre %v do not lie within grid %v", s.Image, s.Centre, s.Grid)
		}
	}
	if s.Coils < 1 || s.Slices < 1 || s.Echo[0] < 0 || s.Echo[0] >= s.Echo[1] || s.Echo[1] > s.Grid[0] {
		return fmt.Errorf("%d coils, %d slices and echo %v hold no data", s.Coils, s.Slices, s.Echo)
	}
	if s.Reference.IsZero() {
		return s.checkSlab()
	}
	fits := !s.Is3D() && slices.Equal(s.Reference.Shape(), []int{len(s.ReferenceLines), s.Slices, s.Coils, s.Grid[0]})
	if !fits || slices.ContainsFunc(s.ReferenceLines, func(line int) bool { return line < 0 || line >= s.Grid[1] }) {
		return fmt.Errorf("the reference scan %v of lines %v does not lie on grid %v", s.Reference, s.ReferenceLines, s.Grid)
	}
	return nil
}
