// Package image holds the metrics that serve any model: ssim and patch_error for real images and volumes, and
// psnr, nmse, rmse, max-error and region_mean for any array.
//
// Those that scikit-image has are defined as there. Pixels are taken in single precision and summed in double.
package image

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

var (
	psnr = formula{name: "psnr", summary: "peak signal-to-noise ratio, in dB", unit: "dB", ofSums: sums.psnr, hasPeak: true}
	ssim = formula{name: "ssim", summary: "structural similarity over 7 x 7 windows", margin: reach, hasPeak: true}
	nmse = formula{name: "nmse", summary: "squared error over the squared reference", ofSums: sums.nmse}
	rmse = formula{name: "rmse", summary: "root mean square error", unit: plugin.UnitOfEstimate, ofSums: sums.rmse}

	maxError = formula{
		name: "max-error", summary: "the greatest error of any element", unit: plugin.UnitOfEstimate, ofSums: sums.maxError,
	}
)

// The metrics that compare an estimate with a reference pixel by pixel.
var (
	PSNR     = psnr.define()
	SSIM     = ssim.define()
	NMSE     = nmse.define()
	RMSE     = rmse.define()
	MaxError = maxError.define()
)

// Plugins are the metrics for any model. A protocol gets those that it names.
var Plugins = []plugin.Definition{PSNR, SSIM, NMSE, RMSE, MaxError, PatchError, RegionMean}

// ForMagnitudes gives psnr, ssim and nmse as the metrics of a model, which every calibration of it scores. The model's
// truth brings its "peak", and the estimate's own stands in against posterior samples. A volume is judged by its worst slice.
func ForMagnitudes(model string) []plugin.Definition {
	var definitions []plugin.Definition
	for _, f := range []formula{psnr, ssim, nmse} {
		f.peakOfEstimate, f.volume = true, worstSlice
		d := f.define()
		d.Info.Models = []string{model}
		definitions = append(definitions, d)
	}
	return definitions
}

// ForVectors gives nmse, rmse and max-error as the metrics of a model, which every calibration of it scores.
func ForVectors(model string) []plugin.Definition {
	definitions := []plugin.Definition{NMSE, RMSE, MaxError}
	for i := range definitions {
		definitions[i].Info.Models, definitions[i].Info.Settings = []string{model}, nil
	}
	return definitions
}

// The ways to judge a volume.
const (
	worstSlice   = "worst"
	meanOfSlices = "mean"
	wholeVolume  = "whole"
)

type formula struct {
	name, summary, unit string
	volume              string                             // the way to judge one; as a whole if it is empty
	ofSums              func(s sums, peak float64) float64 // nil for ssim
	margin              int                                // pixels along the edge that get no score
	// hasPeak is set for a measure of quality relative to the data range. The others measure an error.
	hasPeak        bool
	peakOfEstimate bool
}

type metric struct {
	formula
	area
	peak float64 // the data range, if a setting fixes it
}

func (f formula) define() plugin.Definition {
	f.volume = cmp.Or(f.volume, wholeVolume)
	settings := append(areaSettings(), plugin.Setting{
		Name: "volume", Type: plugin.String, Default: f.volume, Choices: []string{worstSlice, meanOfSlices, wholeVolume},
		Summary: "judge a volume by its worst slice, by the mean of its slices, or as a whole, as fastMRI does",
	})
	if f.hasPeak {
		settings = append(settings, plugin.Setting{
			Name: "peak", Type: plugin.Float, Min: new(1e-30), Summary: "the data range; by default the truth's",
		})
	}
	return plugin.Definition{
		Info: plugin.Info{
			Name: f.name, Version: "1", Kind: plugin.KindMetric, Summary: f.summary, Unit: f.unit, LowerIsBetter: !f.hasPeak, Settings: settings,
		},
		New: func(_ context.Context, config plugin.Config) (any, error) {
			given := struct {
				Volume string
				Peak   float64
			}{Volume: f.volume}
			if err := config.Decode(&given); err != nil {
				return nil, err
			}
			a, err := newArea(config)
			m := metric{f, a, given.Peak}
			m.volume = given.Volume
			return m, err
		},
	}
}

// A plane is one slice of the estimate, with the pixels of it that are judged.
type plane struct {
	pixels  []float32
	columns int
	region  region
}

// Score implements [plugin.Metric].
func (m metric) Score(_ context.Context, request plugin.ScoreRequest) ([]float64, error) {
	mask, err := m.maskOf(request.Case, request.Estimate.Shape())
	if err == nil {
		mask, err = knownOnly(mask, request)
	}
	if err != nil {
		return nil, input.Errorf("%s: %w", m.name, err)
	}
	isRealImage := isImage(request.Estimate) && !isComplex(request)
	needsRealImage := m.ofSums == nil || m.hasPeak && m.peakOfEstimate
	if !isRealImage && !needsRealImage {
		return m.scoreElements(request, mask)
	}
	estimate, references, err := pixelsOf(m.name, request)
	if err != nil {
		return nil, err
	}
	planes, err := m.planes(estimate, request.Estimate.Shape(), mask)
	if err != nil {
		return nil, err
	}
	peakOf, err := m.dataRange(request.Extra, estimate, references)
	if err != nil {
		return nil, err
	}
	scores, failures := make([]float64, request.References.Len()), make([]error, request.References.Len())
	eachReference(references, len(estimate), func(i int, reference []float32) {
		var peak float64
		if peak, failures[i] = peakOf(reference); failures[i] == nil {
			scores[i] = m.score(planes, reference, peak)
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	return scores, nil
}

// eachReference visits references of the given size side by side, if they are large enough to gain by it.
func eachReference(references []float32, size int, visit func(i int, reference []float32)) {
	const pixelsOfAPiece = 1 << 19
	count, together := len(references)/size, max(1, pixelsOfAPiece/size)
	parallel.For((count+together-1)/together, func(piece int) {
		for i := piece * together; i < min((piece+1)*together, count); i++ {
			visit(i, references[i*size:][:size])
		}
	})
}

func isImage(a array.Array) bool { return len(a.Shape()) == 2 || len(a.Shape()) == 3 }

func pixelsOf(metric string, request plugin.ScoreRequest) (estimate, references []float32, _ error) {
	estimate, errEstimate := array.Values[float32](request.Estimate)
	references, errReferences := array.Values[float32](request.References)
	isReal := errEstimate == nil && errReferences == nil
	if !isReal || !isImage(request.Estimate) || !isBatch(request) {
		return nil, nil, input.Errorf("%s needs a real image or volume, and a batch of references of its shape, not %v and %v",
			metric, request.Estimate, request.References)
	}
	return estimate, references, nil
}

// isBatch reports whether the references are shaped like the estimate, which is not empty.
func isBatch(request plugin.ScoreRequest) bool {
	batch := request.References.Shape()
	return request.Estimate.Size() > 0 && len(batch) > 0 && slices.Equal(request.Estimate.Shape(), batch[1:])
}

// dataRange returns what gives the peak for a reference: the setting, or else the truth's "peak", or else the
// reference's own range.
func (m metric) dataRange(extra array.Bundle, estimate, references []float32) (func([]float32) (float64, error), error) {
	peak := m.peak
	switch {
	case !m.hasPeak || peak > 0:
	case !extra["peak"].IsZero():
		given, err := array.Get[float64](extra, "peak")
		if err != nil || len(given) != 1 || !(given[0] > 0) {
			return nil, input.Errorf("the truth's peak must be one positive number, not %v; leave blank scans out", given)
		}
		peak = given[0]
	case m.peakOfEstimate:
		if peak = float64(slices.Max(estimate)); peak <= 0 { // a blank estimate has no scale of its own
			peak = float64(slices.Max(references))
		}
		if peak <= 0 {
			return nil, errBlank
		}
	default:
		return func(reference []float32) (float64, error) {
			if peak := rangeOf(reference); peak > 0 {
				return peak, nil
			}
			if peak := rangeOf(estimate); peak > 0 {
				return peak, nil
			}
			return 0, errBlank
		}, nil
	}
	return func([]float32) (float64, error) { return peak, nil }, nil
}

var errBlank = input.Errorf("the estimate and its references are blank, so image quality has no meaning; leave this case out")

// rangeOf runs from zero, or from the least value if that is negative, to the greatest.
func rangeOf(pixels []float32) float64 {
	return float64(slices.Max(pixels)) - float64(min(0, slices.Min(pixels)))
}

// score judges the slices that have a region against one reference.
func (m metric) score(planes []plane, reference []float32, peak float64) float64 {
	var whole sums
	var scores []float64
	for s, p := range planes {
		if len(p.region) == 0 {
			continue
		}
		y := reference[s*len(p.pixels):][:len(p.pixels)]
		if m.ofSums == nil {
			scores = append(scores, similarity(p, y, peak))
			continue
		}
		slice := sumPlane(p, y)
		whole = whole.plus(slice)
		scores = append(scores, m.ofSums(slice, peak))
	}
	switch {
	case m.volume == wholeVolume && m.ofSums != nil:
		return m.ofSums(whole, peak)
	case m.volume != worstSlice: // a whole volume's ssim is the mean too
		return floats.Sum(scores) / float64(len(scores))
	case m.hasPeak:
		return slices.Min(scores)
	}
	return slices.Max(scores)
}
