// Package image holds the image metrics psnr, ssim and nmse, for slices and volumes, whole or within a mask.
//
// They are defined as in scikit-image, on single-precision pixels that are summed in double precision.
package image

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The metric plugins.
var (
	PSNR = define(formula{name: "psnr", summary: "peak signal-to-noise ratio, in dB", prepare: newPSNR})
	SSIM = define(formula{name: "ssim", summary: "structural similarity over 7 x 7 windows", prepare: newSSIM, margin: reach})
	NMSE = define(formula{name: "nmse", summary: "squared error over the squared reference", prepare: newNMSE, lowerIsBetter: true})
)

// A plane is one slice of the estimate, with what is needed to judge it.
type plane struct {
	pixels  []float32
	columns int
	region  region
	peak    float64 // the data range
}

type formula struct {
	name, summary string
	lowerIsBetter bool
	margin        int // pixels along the edge that get no score
	// prepare returns the function that scores a reference against one slice of the estimate.
	prepare func(estimate plane) func(reference []float32) float64
}

type metric struct {
	formula
	mask array.Array
	mean bool // of a volume's slices, instead of the worst
}

func define(f formula) plugin.Definition {
	return plugin.Definition{
		Info: plugin.Info{
			Name: f.name, Version: "1", Kind: plugin.KindMetric, Summary: f.summary,
			Models: []string{cartesian.Model}, LowerIsBetter: f.lowerIsBetter,
			Settings: []plugin.Setting{
				{Name: "mask", Type: plugin.Arrays, Summary: "judge only the pixels where this array is not zero"},
				{
					Name: "volume", Type: plugin.String, Default: "worst", Choices: []string{"worst", "mean"},
					Summary: "judge a volume by its worst slice or by the mean of its slices",
				},
			},
		},
		New: func(_ context.Context, config plugin.Config) (any, error) {
			mask, err := findMask(config.Arrays)
			return metric{f, mask, config.Settings["volume"] == "mean"}, err
		},
	}
}

// Score implements [plugin.Metric].
func (m metric) Score(_ context.Context, request plugin.ScoreRequest) ([]float64, error) {
	shape, batch := request.Estimate.Shape(), request.References.Shape()
	estimate, errEstimate := array.Values[float32](request.Estimate)
	references, errReferences := array.Values[float32](request.References)
	if errEstimate != nil || errReferences != nil || len(shape) < 2 || len(shape) > 3 || len(estimate) == 0 ||
		len(batch) == 0 || !slices.Equal(shape, batch[1:]) {
		return nil, input.Errorf("%s needs a magnitude image or volume, and a batch of references of its shape, not %v and %v",
			m.name, request.Estimate, request.References)
	}
	peak, err := dataRange(request.Extra, estimate, references)
	if err != nil {
		return nil, err
	}
	regions, err := m.regions(shape)
	if err != nil {
		return nil, err
	}
	planes, size := make([]plane, len(regions)), len(estimate)/len(regions)
	for s, r := range regions {
		planes[s] = plane{estimate[s*size:][:size], shape[len(shape)-1], r, peak}
	}
	return m.score(planes, references), nil
}

// dataRange is the truth's peak. For posterior samples that is unknown, and the estimate's own stands in.
func dataRange(extra array.Bundle, estimate, references []float32) (float64, error) {
	if !extra["peak"].IsZero() {
		peak, err := array.Get[float64](extra, "peak")
		if err != nil || len(peak) != 1 || !(peak[0] > 0) {
			return 0, input.Errorf("the truth's peak must be one positive number, not %v; leave blank scans out", peak)
		}
		return peak[0], nil
	}
	for _, pixels := range [][]float32{estimate, references} { // a blank estimate has no scale of its own
		var peak float32
		for _, v := range pixels {
			if v > peak {
				peak = v
			}
		}
		if peak > 0 {
			return float64(peak), nil
		}
	}
	return 0, input.Errorf("the estimate and its references are blank, so image quality has no meaning; leave this case out")
}

// score combines the scores of the slices that have a region, for each reference.
func (m metric) score(planes []plane, references []float32) []float64 {
	scores, judged := make([]float64, len(references)/len(planes)/len(planes[0].pixels)), 0
	for s, p := range planes {
		if len(p.region) == 0 {
			continue
		}
		judged++
		against, size := m.prepare(p), len(p.pixels)
		for i := range scores {
			value := against(references[(i*len(planes)+s)*size:][:size])
			switch {
			case judged == 1:
				scores[i] = value
			case m.mean:
				scores[i] += value
			case m.lowerIsBetter:
				scores[i] = max(scores[i], value)
			default:
				scores[i] = min(scores[i], value)
			}
		}
	}
	if m.mean {
		for i := range scores {
			scores[i] /= float64(judged)
		}
	}
	return scores
}
