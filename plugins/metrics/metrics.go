// Package metrics holds the image metrics psnr, ssim and nmse, for slices and volumes, whole or within a mask.
//
// They are defined as in scikit-image, and summed in double precision whatever the images' type.
package metrics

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
	PSNR = define(formula{
		name: "psnr", summary: "peak signal-to-noise ratio, in dB",
		single: newPSNR[float32], double: newPSNR[float64],
	})
	SSIM = define(formula{
		name: "ssim", summary: "structural similarity over 7 x 7 windows", margin: window / 2,
		single: newSSIM[float32], double: newSSIM[float64],
	})
	NMSE = define(formula{
		name: "nmse", summary: "squared error over the squared reference", lowerIsBetter: true,
		single: newNMSE[float32], double: newNMSE[float64],
	})
)

type float interface{ float32 | float64 }

// A plane is one slice of the estimate, with what is needed to judge it.
type plane struct {
	pixels  []float64
	columns int
	region  region
	peak    float64 // the data range
}

// A scorer does the work that depends on the estimate alone, and returns the function that scores a reference.
type scorer[T float] func(estimate plane) func(reference []T) float64

type formula struct {
	name, summary string
	lowerIsBetter bool
	margin        int // pixels along the edge that get no score
	single        scorer[float32]
	double        scorer[float64]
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
	planes, err := m.planes(request)
	if err != nil {
		return nil, err
	}
	if request.References.DType() == array.Float32 {
		return score(m, m.single, planes, request.References)
	}
	return score(m, m.double, planes, request.References)
}

// planes checks a request, and cuts its estimate into slices.
func (m metric) planes(request plugin.ScoreRequest) ([]plane, error) {
	shape, batch := request.Estimate.Shape(), request.References.Shape()
	if len(shape) < 2 || len(shape) > 3 || request.Estimate.Size() == 0 || len(batch) == 0 || !slices.Equal(shape, batch[1:]) {
		return nil, input.Errorf("%s needs an image or a volume, and a batch of references of its shape, not %v and %v",
			m.name, request.Estimate, request.References)
	}
	pixels, err := array.Values[float64](request.Estimate)
	if err != nil {
		return nil, input.Errorf("%s needs a magnitude image as the estimate: %w", m.name, err)
	}
	peak, err := dataRange(request, pixels)
	if err != nil {
		return nil, err
	}
	regions, err := m.regions(shape)
	planes, size := make([]plane, len(regions)), request.Estimate.Size()/max(len(regions), 1)
	for s, r := range regions {
		planes[s] = plane{pixels[s*size:][:size], shape[len(shape)-1], r, peak}
	}
	return planes, err
}

// dataRange is the truth's peak. For posterior samples that is unknown, and the estimate's own stands in.
func dataRange(request plugin.ScoreRequest, estimate []float64) (float64, error) {
	if request.Extra["peak"].IsZero() {
		if peak := slices.Max(estimate); peak > 0 {
			return peak, nil
		}
		// A blank estimate has no scale of its own.
		if references, err := array.Values[float64](request.References); err == nil && len(references) > 0 && slices.Max(references) > 0 {
			return slices.Max(references), nil
		}
		return 0, input.Errorf("the estimate and its references are blank, so image quality has no meaning; leave this case out")
	}
	peak, err := array.Get[float64](request.Extra, "peak")
	if err != nil || len(peak) != 1 || !(peak[0] > 0) {
		return 0, input.Errorf("the truth's peak must be one positive number, not %v; leave blank scans out", peak)
	}
	return peak[0], nil
}

func score[T float](m metric, prepare scorer[T], planes []plane, batch array.Array) ([]float64, error) {
	references, err := array.Values[T](batch)
	if err != nil {
		return nil, input.Errorf("%s needs magnitude images as references: %w", m.name, err)
	}
	scores, judged := make([]float64, batch.Len()), 0
	for s, p := range planes {
		if len(p.region) == 0 {
			continue
		}
		judged++
		against, size := prepare(p), len(p.pixels)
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
	return scores, nil
}
