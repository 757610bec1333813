package ismrmrd

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// IsLine reports whether an acquisition is a line of the image, and not a noise scan, a navigator, a separate
// reference scan or the like.
func (h Header) IsLine(head Head) bool {
	mode := given(h.Encodings[0].Calibration)
	separate := mode == "separate" || mode == "external"
	reference := head.Flags.Has(Calibration) && !head.Flags.Has(CalibrationAndImaging)
	return !head.Flags.Has(notImaging) && head.EncodingSpace == 0 && (!separate || !reference)
}

// A Layout places acquisitions on the grid of a scan. A line's index on it is its own kspace_encode_step_1:
// moving all of k-space changes no magnitude, so zero-filling and partial Fourier only move the centre.
type Layout struct {
	Setup    cartesian.Setup // for all of the header's slices, with Volume unset
	Lines    cartesian.Span
	Averages int // how often the header says that each line is taken
}

// NewLayout needs only what a scanner has sent by its first line: the header, that line's head, and the noise scans
// before it.
func NewLayout(h Header, first Head, noise []Acquisition) (Layout, error) {
	e := h.Encodings[0]
	if e.Limits.Partition.Count() > 1 {
		return Layout{}, errThreeDimensional
	}
	if first.kept() < 1 || first.Channels == 0 {
		return Layout{}, fmt.Errorf("the first line has %d channels and %d samples to keep", first.Channels, first.kept())
	}
	l := Layout{Lines: cartesian.Span{0, e.Encoded.Matrix.Y}, Averages: e.Limits.Average.Count()}
	s := cartesian.Setup{Coils: int(first.Channels), Slices: e.Limits.Slice.Count(), Voxel: e.Recon.Voxel()}
	s.Centre[1], s.Simulated = e.Encoded.Matrix.Y/2, slices.Contains(h.Parameters, simulated)
	if limit := e.Limits.Line; limit.Count() > 1 {
		l.Lines, s.Centre[1] = cartesian.Span{int(limit.Minimum), int(limit.Maximum) + 1}, cmp.Or(int(limit.Centre), s.Centre[1])
	}
	encoded, pixel := e.Encoded.Matrix, e.Encoded.Voxel()
	sampled := [2]int{readoutLength(encoded.X, first), max(encoded.Y, l.Lines[1])}
	view := [2]float64{pixel[0] * float64(encoded.X), pixel[1] * float64(encoded.Y)}
	if sampled[0] != encoded.X { // a header that is wrong about the samples is not asked what they cover
		view[0] = 0
	}
	for axis, image := range [2]int{e.Recon.Matrix.X, e.Recon.Matrix.Y} {
		s.Image[axis] = cmp.Or(image, sampled[axis])
		s.Grid[axis] = max(sampled[axis], s.Image[axis])
		// Finer pixels than were encoded come from zero-filling: field of view = grid × pixel.
		if view[axis] > 0 && s.Voxel[axis] > 0 {
			// Within 1 % they are the same pixels, with phase oversampling rounded to an even number of lines.
			if filled := int(min(math.Round(view[axis]/s.Voxel[axis]), math.MaxInt32)); filled > s.Grid[axis]+s.Grid[axis]/100 {
				s.Grid[axis] = filled
			}
			s.Voxel[axis] = view[axis] / float64(s.Grid[axis])
		}
	}
	start := max(0, min(s.Grid[0]/2-first.centre(), s.Grid[0]-first.kept()))
	s.Echo, s.Centre[0] = [2]int{start, start + first.kept()}, start+first.centre()
	err := s.CheckSize()
	if err == nil && l.Lines.Len() < 1 {
		err = fmt.Errorf("the header declares %d lines", l.Lines.Len())
	}
	if err == nil {
		s.Noise, err = joinNoise(noise, first, l.Averages, given(h.NoiseBandwidth))
	}
	l.Setup = s
	return l, err
}

var errThreeDimensional = errors.New("3-D Cartesian encoding (kspace_encoding_step_2) is not supported, only 2-D slices")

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
	s := l.Setup
	kept, centre := s.Echo[1]-s.Echo[0], s.Centre[0]-s.Echo[0]
	switch {
	case h.Index.Partition != 0:
		return errThreeDimensional
	case !l.Lines.Has(int(h.Index.Line)):
		return fmt.Errorf("line %d is outside the header's encoding limits, %d to %d", h.Index.Line, l.Lines[0], l.Lines[1]-1)
	case int(h.Channels) != s.Coils || h.kept() != kept:
		return fmt.Errorf("line %d has %d channels of %d samples, but the first line has %d of %d", h.Index.Line, h.Channels, h.kept(), s.Coils, kept)
	case h.centre() != centre && h.centre() != kept-1-centre: // a reversed readout may count from its own start
		return fmt.Errorf("line %d has its echo at sample %d, but the first line at %d", h.Index.Line, h.centre(), centre)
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
		if err := cmp.Or(l.Check(a.Head), a.check()); err != nil {
			return nil, err
		}
		for coil := range s.Coils {
			echo, samples := line[coil*s.Grid[0]:][s.Echo[0]:s.Echo[1]], a.channel(coil)
			if a.Head.Flags.Has(Reversed) {
				samples = slices.Clone(samples)
				slices.Reverse(samples)
			}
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
