package scan

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/sdk/array"
)

// A Slice is the k-space of one slice. What was not acquired is zero.
type Slice struct {
	Setup cartesian.Setup
	Lines cartesian.Span // those that the header declares
	// Values is (coil, readout, phase) on the setup's grid. It is read-only.
	Values []complex64
}

// CopyLines copies each of the lines that was acquired into its own values, as (coil, readout), and reports which those are.
// It looks at no other line, and refuses samples that are not finite.
func (s Slice) CopyLines(values [][]complex64, lines []int) (acquired []bool, err error) {
	// A line runs across the rows, so all lines take their part of a few rows while those are in the cache.
	const rows = 16
	width, acquired := s.Setup.Grid[1], make([]bool, len(lines))
	for part := range slices.Chunk(s.Values, rows*width) {
		for n, line := range lines {
			acquired[n] = acquired[n] || holds(part, width, line)
		}
	}
	for first := 0; first*width < len(s.Values); first += rows {
		for n, line := range lines {
			for row := first; acquired[n] && row < min(first+rows, len(values[n])); row++ {
				values[n][row] = s.Values[row*width+line]
			}
		}
	}
	for n, line := range lines {
		if acquired[n] && array.New(values[n]).NonFinite() >= 0 {
			return nil, errNotFinite(line)
		}
	}
	return acquired, nil
}

func errNotFinite(line int) error {
	return fmt.Errorf("line %d holds NaN or infinite samples; export the scan again, or leave it out", line)
}

func nonZero(v complex64) bool { return v != 0 }

// IsBlank reports whether the slice is all zeros, as fastMRI's are where they would show a face.
func (s Slice) IsBlank() bool { return !slices.ContainsFunc(s.Values, nonZero) }

func (s Slice) holds(line int) bool { return holds(s.Values, s.Setup.Grid[1], line) }

// holds reports whether a line is not zero in some rows of the given width.
func holds(rows []complex64, width, line int) bool {
	for i := line; i < len(rows); i += width {
		if rows[i] != 0 {
			return true
		}
	}
	return false
}

// Unpadded is the declared lines without any zero padding that the header failed to declare.
//
// Outer lines of zeros are padding only if the rest is one block, without gaps, of over half the declared lines.
// Anything else is undersampling, which must not change what a case is.
func (s Slice) Unpadded() cartesian.Span {
	block := heldBlock(s.Lines, s.holds)
	if block == s.Lines || !s.fills(block) {
		return s.Lines
	}
	return block
}

// heldBlock leaves out the outer lines that hold nothing, unless they are half of the lines or more.
func heldBlock(lines cartesian.Span, holds func(line int) bool) cartesian.Span {
	block := lines
	for block.Len() > 0 && !holds(block[0]) {
		block[0]++
	}
	for block.Len() > 0 && !holds(block[1]-1) {
		block[1]--
	}
	if 2*block.Len() <= lines.Len() {
		return lines
	}
	return block
}

// fills reports whether the lines are completely sampled. That allows for a quarter of the points being zero:
// an elliptical window leaves out 21 %, and integer samples are now and then zero by chance.
func (s Slice) fills(lines cartesian.Span) bool {
	for line := lines[0]; line < lines[1]; line++ {
		if !s.holds(line) {
			return false
		}
	}
	return s.density(lines) >= 0.75
}

// checkComplete says why the slice cannot give a true image, if it cannot.
func (s Slice) checkComplete() error {
	if i := array.New(s.Values).NonFinite(); i >= 0 {
		return errNotFinite(i % s.Setup.Grid[1])
	}
	if !s.fills(s.Unpadded()) {
		return errUndersampled
	}
	return nil
}

var errUndersampled = errors.New("it is undersampled and has no reference image, so its truth is unknown; " +
	"calibrate and evaluate on complete scans, and read this one with `suffice reconstruct`")

// density is the share of points that hold data, in those readout positions that hold any.
func (s Slice) density(lines cartesian.Span) float64 {
	rows, columns := s.Setup.Grid[0], s.Setup.Grid[1]
	held, points := 0, 0
	for row := range rows {
		inRow := 0
		for line := lines[0]; line < lines[1]; line++ {
			for i := row*columns + line; i < len(s.Values); i += rows * columns {
				if s.Values[i] != 0 {
					inRow++
					break
				}
			}
		}
		held, points = held+inRow, points+min(inRow, 1)*lines.Len()
	}
	return float64(held) / float64(points)
}

// Image is the root sum of squares over coils of the inverse transform, cropped to the image's size.
// The crop starts at (grid − image) / 2, rounded down, as in fastMRI and ISMRMRD's own reconstruction.
func (s Slice) Image() []float32 {
	grid, size := s.Setup.Grid, s.Setup.Image
	top, left := (grid[0]-size[0])/2, (grid[1]-size[1])/2
	power, coil := make([]float64, size[0]*size[1]), make([]complex64, grid[0]*grid[1])
	for kspace := range slices.Chunk(s.Values, len(coil)) {
		copy(coil, kspace)
		fourier.Inverse2(coil, grid[0], grid[1])
		for row := range size[0] {
			for column, v := range coil[(top+row)*grid[1]+left:][:size[1]] {
				re, im := float64(real(v)), float64(imag(v))
				power[row*size[1]+column] += re*re + im*im
			}
		}
	}
	image := make([]float32, len(power))
	for i, p := range power {
		image[i] = float32(math.Sqrt(p))
	}
	return image
}
