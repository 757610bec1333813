package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// averages says how often each line has been measured, where a run may stop on that. The zero value is any other scan.
//
// The mean of n averages weighs n in the fit. The complete scan's line is n/A of that mean, and 1 − n/A of the signal with
// the noise of the A − n averages to come.
type averages struct {
	counts     []int   // by line of the grid
	most, full float32 // the greatest count, to which noise refers, and A
}

func newAverages(setup cartesian.Setup, means cartesian.Means) averages {
	if means.Averages == 1 {
		return averages{}
	}
	a := averages{counts: make([]int, setup.Points()), most: float32(slices.Max(means.Counts)), full: float32(means.Averages)}
	for i, line := range means.Measured.Actions {
		a.counts[line] = means.Counts[i]
	}
	return a
}

func (a averages) averaged() bool { return a.counts != nil }

// weight is that of a measured line in the fit.
func (a averages) weight(line int) float32 {
	if !a.averaged() {
		return 1
	}
	return float32(a.counts[line]) / a.most
}

// taken is the share of its averages that a measured line has.
func (a averages) taken(line int) float32 {
	if !a.averaged() {
		return 1
	}
	return float32(a.counts[line]) / a.full
}

// completeNoise is the variance of a line with all its averages, over that of a line with the most so far.
func (a averages) completeNoise() float64 {
	if !a.averaged() {
		return 1
	}
	return float64(a.most / a.full)
}

// averagedNoise is the covariance in a line with the most averages. It is found from lines that are scaled to the noise
// of one average, which is also that of a noise scan.
func (d *lines) averagedNoise() matrix {
	even := *d
	even.values = slices.Clone(d.values)
	for i, values := range slices.Collect(slices.Chunk(even.values, d.Coils*d.Grid[0])) {
		gain := complex(float32(math.Sqrt(float64(d.counts[d.measured[i]]))), 0)
		for j := range values {
			values[j] *= gain
		}
	}
	return even.noiseCovariance(even.hybrid()).scaled(1 / float64(d.most))
}

// weighAverages gives the virtual coils the weights of the fit, and leaves of the scan's own what the complete scan keeps.
func (s *scan) weighAverages(coils virtual) {
	project := func(mask *encoding.Mask, images []encoding.Tiles) {
		work := mask.Workspace()
		for _, image := range images {
			trim(s.Layout, image, s.Margin)
			mask.Project(image, work)
		}
	}
	project(s.mask, coils.data)
	project(encoding.LineMask(s.Layout, func(k int) float32 { return s.taken(s.index(1, k)) }), s.seen)
}

// secondScanSD is that of the noise which the truth of a scan with averages has besides. For a coil vector c and the
// complete scan's noise Ψ its variance is ν = cᴴΨc/|c|², times (r² + tr Ψ)/(r² + 1.5 tr Ψ) where the signal r is faint.
// The spread's along must hold cᴴΨc, and its length |c|.
func (s *spread) secondScanSD(complete matrix, missing float64) []float32 {
	sd, floor := s.Plane(), float32(complete.trace())
	for i, length := range s.length {
		power := length*length + float32(missing)*floor // r² + tr Ψ
		sd[i] = s.along[i] / (length * length) * power / (power + floor/2)
	}
	kernel.Root(sd, sd)
	return sd
}
