package scan

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

func (s Slice) centreLine() int { return centreOf(s.linePower(), s.Unpadded(), s.Setup.Centre[1]) }

// centreOf finds zero frequency, given the power along a phase axis: at the declared line, unless the data plainly
// show another. Converters of partial Fourier scans often declare the middle of the lines, or of the matrix.
func centreOf(power []float64, lines cartesian.Span, declared int) int {
	const fewestLines = 16
	if lines.Len() < fewestLines {
		return declared
	}
	strongest := strongestLine(power)
	around := func(line, reach int) float64 {
		return floats.Sum(power[max(line-reach, 0):min(line+reach+1, len(power))])
	}
	// A field gradient moves the echo of a complete scan by a line or two, and differently in each subject.
	leeway := 1
	if lines.Len() == len(power) {
		leeway = max(2, lines.Len()/16-1)
	}
	far := max(strongest-declared, declared-strongest) > leeway
	isEcho := around(strongest, max(2, lines.Len()/16)) > floats.Sum(power)/2 && power[strongest] > 3*around(declared, 0)
	if !far || !isEcho {
		return declared
	}
	// So that every subject gets the same geometry, a usual centre is taken if it is within a line.
	taken := float64(lines.Len())
	for _, whole := range []float64{float64(len(power)), taken * 8 / 6, taken * 8 / 7, taken * 8 / 5, taken} {
		half := int(math.Round(whole / 2))
		for _, usual := range []int{lines[1] - half, lines[0] + half} {
			if max(usual-strongest, strongest-usual) <= 1 && lines.Has(usual) {
				return usual
			}
		}
	}
	return strongest
}

func (s Slice) linePower() []float64 {
	power := make([]float64, s.Setup.Grid[1])
	for row := range slices.Chunk(s.Values, len(power)) {
		for line, v := range row {
			power[line] += float64(real(v))*float64(real(v)) + float64(imag(v))*float64(imag(v))
		}
	}
	return power
}

// strongestLine passes over a spike, whose neighbours are weak.
func strongestLine(power []float64) int {
	const reach = 2
	supported := make([]float64, len(power))
	for line, own := range power {
		neighbours := floats.Sum(power[max(line-reach, 0):line]) + floats.Sum(power[line+1:min(line+reach+1, len(power))])
		supported[line] = min(own, 30*neighbours)
	}
	return floats.MaxIdx(supported)
}
