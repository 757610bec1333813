package simulator

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// Faults are what goes wrong in a scanner. The zero Faults changes nothing.
type Faults struct {
	// After is the number of lines that are taken before anything does.
	After int
	// Shift is how far the subject then moves, in millimetres, or in pixels if their size is unknown. The coils move too.
	Shift float64
	// Angle is the direction of the shift, in degrees from the phase axis towards the readout.
	Angle float64
	// Tilt turns that direction towards the partitions of a 3-D scan, in degrees.
	Tilt float64
	// Spike is the height of one bad sample in the next line, over that of the greatest sample of the scan.
	Spike float64
	// DeadCoils, counted from 0, give nothing but noise from then on.
	DeadCoils []int
}

// A player turns the lines of a recording into those of a scan.
type player struct {
	Faults
	setup    cartesian.Setup
	greatest float64 // of the magnitudes of all samples
	noise    func() complex64
}

// take changes the values of a line, which are (slice, coil, readout), as the nth line of the scan.
// A line that is taken again gets new noise on top of that in the recording.
func (p player) take(values []complex64, line, n int, again bool) {
	s := p.setup
	for row, samples := range slices.Collect(slices.Chunk(values, s.Grid[0])) {
		dead := n >= p.After && slices.Contains(p.DeadCoils, row%s.Coils)
		for i := s.Echo[0]; i < s.Echo[1]; i++ {
			if n >= p.After && p.Shift != 0 {
				samples[i] *= p.turn(i, line)
			}
			if dead {
				samples[i] = 0
			}
			if dead || again {
				samples[i] += p.noise()
			}
		}
		if n == p.After && p.Spike != 0 {
			samples[(3*s.Echo[0]+s.Echo[1])/4] += complex(float32(p.Spike*p.greatest), 0)
		}
	}
}

// turn is the factor exp(−2πi k·shift) by which a shift changes the sample at frequency k.
func (p player) turn(sample, line int) complex64 {
	s, cycles := p.setup, 0.0
	alongReadout, alongPhase := math.Sincos(p.Angle * math.Pi / 180)
	across, inPlane := math.Sincos(p.Tilt * math.Pi / 180)
	phase, partition := s.Frequency(line)
	direction := [3]float64{inPlane * alongReadout, inPlane * alongPhase, across}
	grid := [3]int{s.Grid[0], s.Grid[1], s.Depth()}
	for axis, k := range [3]int{sample - s.Centre[0], phase, partition} {
		cycles += p.Shift * direction[axis] * float64(k) / (cmp.Or(s.Voxel[axis], 1) * float64(grid[axis]))
	}
	return complex64(cmplx.Rect(1, -2*math.Pi*cycles))
}

// levels gives the greatest magnitude of any sample, and the noise's standard deviation in a real or imaginary part.
// Most of k-space is nearly all noise, and a quarter of such magnitudes lie below √(−2 ln ¾) deviations.
func levels(kspace []complex64) (greatest, deviation float64) {
	const most = 1 << 16
	var magnitudes []float64
	stride := len(kspace)/most | 1
	for i, v := range kspace {
		magnitude := cmplx.Abs(complex128(v))
		greatest = max(greatest, magnitude)
		if i%stride == 0 && v != 0 {
			magnitudes = append(magnitudes, magnitude)
		}
	}
	if len(magnitudes) == 0 {
		return greatest, 0
	}
	slices.Sort(magnitudes)
	return greatest, magnitudes[len(magnitudes)/4] / math.Sqrt(-2*math.Log(0.75))
}
