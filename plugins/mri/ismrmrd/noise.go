package ismrmrd

import (
	"errors"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// MaxNoiseScans is how many of the noise scans before the first line are used. Later ones need not be kept.
const MaxNoiseScans = 256

// maxNoiseSamples, per coil, fixes a variance to 1 %.
const maxNoiseSamples = 1 << 14

// joinNoise lays noise scans end to end as (coil, sample), at the level of the noise in an averaged line:
// variance is proportional to 1 / (dwell time × averages). The image lies in the flat middle of the receiver's band,
// where the variance is that of the samples over the relative noise bandwidth.
// Scans of other coils, and blank ones, are left out.
func joinNoise(scans []Acquisition, line Head, averages int, bandwidth float64) (array.Array, error) {
	if !(bandwidth > 0.1 && bandwidth < 10) { // unknown
		bandwidth = 1
	}
	coils := make([][]complex64, line.Channels)
	for _, a := range scans[:min(len(scans), MaxNoiseScans)] {
		if err := a.Check(); err != nil {
			return array.Array{}, err
		}
		blank := !slices.ContainsFunc(a.Data, func(v complex64) bool { return v != 0 })
		if a.Head.Channels != line.Channels || a.Head.kept() < 1 || blank {
			continue
		}
		ratio := 1.0
		if a.Head.SampleTime > 0 && line.SampleTime > 0 {
			ratio = float64(a.Head.SampleTime) / float64(line.SampleTime)
		}
		for c, have := range coils {
			coils[c] = append(have, a.channel(c)[:min(a.Head.kept(), maxNoiseSamples-len(have))]...)
			scale(coils[c][len(have):], float32(math.Sqrt(ratio/float64(averages)/bandwidth)))
		}
	}
	if len(coils[0]) == 0 {
		return array.Array{}, nil
	}
	noise := array.New(slices.Concat(coils...), len(coils), len(coils[0]))
	if noise.NonFinite() >= 0 {
		return array.Array{}, errors.New("a noise scan holds NaN or infinite samples")
	}
	return noise, nil
}
