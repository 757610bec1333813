package scan

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A bare array does not say what it is. These checks catch the usual mix-ups on strong evidence only.

// checkAxes refuses (readout, phase, coil), which would pass for very many coils and very few lines.
func checkAxes(size [4]int) error {
	if coils, lines := size[1], size[3]; coils > 32 && coils > 2*lines {
		return fmt.Errorf("it would have %d coils and %d lines, so its axes are not (slice, coil, readout, phase); "+
			"if the coils come last, save numpy.moveaxis(kspace, -1, -3)", coils, lines)
	}
	return nil
}

// checkKSpace refuses an array whose power does not gather in the middle, as that of k-space does. Image is its transform.
// It looks at every line, so no run may depend on it.
func (s Slice) checkKSpace(image []float32) error {
	grid := s.Setup.Grid
	if min(grid[0], grid[1]) < 32 {
		return nil
	}
	stored, transformed := make([]float64, len(image)), make([]float64, len(image))
	for coil := range slices.Chunk(s.Values, len(image)) {
		for i, v := range coil {
			stored[i] += float64(real(v))*float64(real(v)) + float64(imag(v))*float64(imag(v))
		}
	}
	for i, v := range image {
		transformed[i] = float64(v) * float64(v)
	}
	centre, middle := max(0, slices.Index(stored, slices.Max(stored))), middleShare(stored, grid)
	switch {
	case middleShare(transformed, grid) > max(0.3, 4*middle):
		return errors.New("it holds images or coil maps, not k-space; move it out of the folder")
	// An asymmetric echo is off the middle along the readout alone, and the sampler finds its centre.
	case middle < 0.1 && 16*math.Abs(float64(centre%grid[1]-grid[1]/2)) > float64(grid[1]) && shareAround(stored, grid, centre/grid[1], centre%grid[1]) > 0.5:
		return fmt.Errorf("its zero frequency is at %d/%d, far from the middle of %dx%d; apply numpy.fft.fftshift, or pad partial Fourier with zeros",
			centre/grid[1], centre%grid[1], grid[0], grid[1])
	}
	return nil
}

func middleShare(power []float64, grid [2]int) float64 {
	return shareAround(power, grid, grid[0]/2, grid[1]/2)
}

// shareAround is the share of all power in a window that is an eighth as wide and high as the grid, and wraps round.
func shareAround(power []float64, grid [2]int, row, column int) float64 {
	var within, all float64
	for _, p := range power {
		all += p
	}
	for r := row - grid[0]/16; r <= row+grid[0]/16; r++ {
		for c := column - grid[1]/16; c <= column+grid[1]/16; c++ {
			within += power[(r+grid[0])%grid[0]*grid[1]+(c+grid[1])%grid[1]]
		}
	}
	return within / all
}
