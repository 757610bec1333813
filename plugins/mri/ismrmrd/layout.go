package ismrmrd

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Layout places acquisitions on the grid of a scan. A line's index on it is its kspace_encode_step_1, less the setup's
// FirstStep: moving all of k-space changes no magnitude, so zero-filling and partial Fourier only move the centre.
type Layout struct {
	Setup    cartesian.Setup // for all of the header's slices, with Volume unset
	Lines    cartesian.Span
	Averages int // how many acquisitions of each slice make up an action

	steps, partitions cartesian.Span // that the header declares
	first             Head
}

// NewLayout needs only what a scanner has sent by its first line: the header, that line's head, and the noise scans
// before it.
func NewLayout(h Header, first Head, noise []Acquisition, selection Selection) (Layout, error) {
	e := h.Encodings[0]
	if err := e.Check(); err != nil {
		return Layout{}, err
	}
	if first.kept() < 1 || first.Channels == 0 {
		return Layout{}, fmt.Errorf("the first line has %d channels and %d samples to keep", first.Channels, first.kept())
	}
	l := Layout{Averages: h.averages(), steps: cartesian.Span{0, e.Encoded.Matrix.Y}, partitions: cartesian.Span{0, 1}, first: first}
	if limit := e.Limits.Line; limit.Count() > 1 {
		l.steps = cartesian.Span{int(limit.Minimum), int(limit.Maximum) + 1}
	}
	if l.steps.Len() < 1 {
		return Layout{}, fmt.Errorf("the header declares %d lines", l.steps.Len())
	}
	s := &l.Setup
	s.Coils, s.Slices, s.Simulated = int(first.Channels), e.Limits.Slice.Count(), slices.Contains(h.Switches, simulated)
	l.setGrid(e)
	if l.steps.Len() >= 2*s.Grid[1] {
		return Layout{}, fmt.Errorf("the header's encoding limits have %d lines, but its matrix only %d", l.steps.Len(), s.Grid[1])
	}
	start := max(0, min(s.Grid[0]/2-first.centre(), s.Grid[0]-first.kept()))
	s.Echo, s.Centre[0] = [2]int{start, start + first.kept()}, start+first.centre()
	centre := h.centreStep(first.Index.User[5], e.Limits.Line, e.Encoded.Matrix.Y, l.steps)
	s.FirstStep, l.Lines = placeSteps(l.steps, s.Grid[1], centre)
	s.Centre[1] = centre - s.FirstStep
	if err := l.setSlab(h); err != nil {
		return Layout{}, err
	}
	if selection.Averages == EachAverage && l.Averages > 1 {
		if s.Is3D() {
			return Layout{}, errors.New("a 3-D scan cannot stop on averages; remove averages: each from the instrument")
		}
		s.Averages, l.Averages = l.Averages, 1
	}
	if err := s.CheckSize(); err != nil {
		return Layout{}, err
	}
	if selection.Unit == plugin.ShotUnit {
		l.assumeTrains(h)
	}
	if h.hasTimedLines() {
		l.setTime(h.repetitionTime(), max(s.Train, h.trainLength()))
	}
	var err error
	s.Noise, err = joinNoise(noise, first, l.Averages, given(h.NoiseBandwidth))
	return l, err
}

// setGrid finds the grid whose transform has the pixels of the header's image.
func (l *Layout) setGrid(e Encoding) {
	s, encoded, pixel := &l.Setup, e.Encoded.Matrix, e.Encoded.Voxel()
	s.Voxel = e.Recon.Voxel()
	sampled := [2]int{readoutLength(encoded.X, l.first), encoded.Y}
	if encoded.Y <= 1 || e.Recon.Matrix.Y == 0 {
		sampled[1] = max(encoded.Y, l.steps[1])
	}
	view := [2]float64{pixel[0] * float64(encoded.X), pixel[1] * float64(encoded.Y)}
	if sampled[0] != encoded.X { // a header that is wrong about the samples is not asked what they cover
		view[0] = 0
	}
	for axis, image := range [2]int{e.Recon.Matrix.X, e.Recon.Matrix.Y} {
		s.Image[axis] = cmp.Or(image, sampled[axis])
		s.Grid[axis], s.Voxel[axis] = zeroFill(max(sampled[axis], s.Image[axis]), view[axis], s.Voxel[axis])
	}
}

// zeroFill gives the grid and the pixel along an axis. Finer pixels than were encoded come from zero-filling:
// field of view = grid × pixel.
func zeroFill(grid int, view, pixel float64) (int, float64) {
	if view <= 0 || pixel <= 0 {
		return grid, pixel
	}
	// Within 1 % they are the same pixels, with phase oversampling rounded to an even number of lines.
	if filled := int(min(math.Round(view/pixel), math.MaxInt32)); filled > grid+grid/100 {
		grid = filled
	}
	return grid, view / float64(grid)
}

// placeSteps puts the declared steps of a phase axis on the grid. Whole echo trains may give more than it holds. They are as far apart
// as the others, so the outer ones hold only detail that is finer than the image's pixels, and are left out.
func placeSteps(steps cartesian.Span, size, centreStep int) (firstStep int, onGrid cartesian.Span) {
	firstStep = max(0, steps[1]-size)
	if steps.Len() > size {
		firstStep = min(max(centreStep-size/2, steps[0]), steps[1]-size)
	}
	return firstStep, cartesian.Span{max(steps[0]-firstStep, 0), min(steps[1]-firstStep, size)}
}

// centreStep is the step at zero frequency. Siemens' converter keeps the scanner's own word for it in a user counter:
// user_5 for the lines, and user_6 for the partitions.
func (h Header) centreStep(scanners uint16, limit *Limit, matrix int, steps cartesian.Span) int {
	switch {
	case h.isSiemens() && scanners > 0 && steps.Has(int(scanners)):
		return int(scanners)
	case limit.Count() > 1 && limit.Centre > 0:
		return int(limit.Centre)
	}
	return max(matrix, steps[1]) / 2
}

func (l Layout) point(h Head) (phase, partition int) {
	return int(h.Index.Line) - l.Setup.FirstStep, int(h.Index.Partition) - l.Setup.Slab.FirstStep
}

// Holds reports whether an acquisition lies on the grid.
func (l Layout) Holds(h Head) bool {
	phase, partition := l.point(h)
	return l.Lines.Has(phase) && l.Setup.Partitions().Has(partition)
}

// Index is the line of the grid that an acquisition belongs to, if the layout holds it.
func (l Layout) Index(h Head) int { return l.Setup.Line(l.point(h)) }

// readoutLength is the length of a whole echo. More samples than declared are oversampling that the header left out.
func readoutLength(declared int, first Head) int {
	switch kept := first.kept(); {
	case kept <= declared:
		return declared
	case declared > 0 && kept%declared == 0:
		return kept
	default:
		return max(kept, 2*first.centre(), 2*(kept-first.centre())-kept%2)
	}
}

// Check says how a line differs from what the layout was made for, if it does.
func (l Layout) Check(h Head) error {
	line, kept, centre := h.Index.Line, l.first.kept(), l.first.centre()
	switch {
	case !l.partitions.Has(int(h.Index.Partition)):
		return fmt.Errorf("line %d has a kspace_encode_step_2 of %d, outside the header's encoding limits, %d to %d",
			line, h.Index.Partition, l.partitions[0], l.partitions[1]-1)
	case h.Flags.Has(Compressed):
		return fmt.Errorf("line %d is compressed (flag %d), which is not supported", line, (h.Flags & Compressed).lowest())
	case h.Flags.Has(undefinedFlags):
		return fmt.Errorf("line %d has flag %d, which ISMRMRD does not define", line, (h.Flags & undefinedFlags).lowest())
	case !l.steps.Has(int(line)):
		return fmt.Errorf("line %d is outside the header's encoding limits, %d to %d", line, l.steps[0], l.steps[1]-1)
	case h.Channels != l.first.Channels || h.kept() != kept:
		return fmt.Errorf("line %d has %d channels of %d samples, but the first line has %d of %d", line, h.Channels, h.kept(), l.first.Channels, kept)
	case h.centre() != centre && h.centre() != kept-1-centre: // a reversed readout may count from its own start
		return fmt.Errorf("line %d has its echo at sample %d, but the first line at %d", line, h.centre(), centre)
	case h.ChannelMask != l.first.ChannelMask:
		return fmt.Errorf("line %d has another channel_mask than the first line", line)
	case math.Abs(float64(h.SampleTime-l.first.SampleTime)) > 0.001*float64(l.first.SampleTime):
		return fmt.Errorf("line %d has a sample_time_us of %v, but the first line %v", line, h.SampleTime, l.first.SampleTime)
	}
	return nil
}

// Line is the mean of the acquisitions of one line of one slice, as (coil, readout) on the grid.
// Reversed readouts are turned round. The order in which the averages arrived does not change it.
func (l Layout) Line(averages []Acquisition) ([]complex64, error) {
	s := l.Setup
	line := make([]complex64, s.Coils*s.Grid[0])
	byAverage := func(a, b Acquisition) int { return cmp.Compare(a.Head.Index.Average, b.Head.Index.Average) }
	for n, a := range slices.SortedStableFunc(slices.Values(averages), byAverage) {
		if err := cmp.Or(l.Check(a.Head), a.Check(), SameImage(averages[0].Head, a.Head)); err != nil {
			return nil, err
		}
		for coil := range s.Coils {
			echo, samples := line[coil*s.Grid[0]:][s.Echo[0]:s.Echo[1]], a.forwards(coil)
			if n == 0 {
				copy(echo, samples)
				continue
			}
			for i, v := range samples {
				echo[i] += v
			}
		}
	}
	if len(averages) > 1 {
		scale(line, 1/float32(len(averages)))
	}
	return line, nil
}

func scale(values []complex64, factor float32) {
	for i, v := range values {
		values[i] = complex(real(v)*factor, imag(v)*factor)
	}
}
