package image

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// An area is the part of an estimate that a metric judges: a fixed mask, one that each case brings, or else all of it.
type area struct {
	mask array.Array
	side string
}

func areaSettings() []plugin.Setting {
	return []plugin.Setting{
		{Name: "mask", Type: plugin.Arrays, Summary: "judge only the pixels where this array is not zero"},
		{Name: "region", Type: plugin.String, Summary: "the same, for the array of this name in each case's side data"},
	}
}

func newArea(config plugin.Config) (area, error) {
	side, _ := config.Settings["region"].(string)
	names := config.Arrays.Names()
	switch {
	case len(names) == 0:
		return area{side: side}, nil
	case len(names) > 1:
		return area{}, input.Errorf("the mask's file holds several arrays, %q; save only the mask", names)
	case side != "":
		return area{}, input.Errorf("give a mask or a region, not both")
	}
	return area{mask: config.Arrays[names[0]]}, nil
}

// maskOf has an element for each of an estimate, or is nil for all of them. A mask shaped like one slice serves each.
func (a area) maskOf(c plugin.Case, shape []int) ([]float64, error) {
	mask := a.mask
	if a.side != "" {
		if mask = c.Side[a.side]; mask.IsZero() {
			return nil, fmt.Errorf("the case has no side data called %q, only %q; give every case that region", a.side, c.Side.Names())
		}
	}
	if mask.IsZero() {
		return nil, nil
	}
	values, err := array.Values[float64](mask)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the mask must hold real numbers: %w", err)
	case mask.NonFinite() >= 0:
		return nil, errors.New("the mask holds NaN or infinity; use 0 outside the region and 1 inside")
	case !slices.ContainsFunc(values, func(v float64) bool { return v != 0 }):
		return nil, errors.New("the mask is empty; use 0 outside the region and 1 inside")
	case slices.Equal(mask.Shape(), shape):
		return values, nil
	case len(shape) == 3 && slices.Equal(mask.Shape(), shape[1:]):
		return slices.Repeat(values, shape[0]), nil
	}
	return nil, fmt.Errorf("the mask has shape %v but the estimate has %v; draw it on an estimate.npy of these cases", mask.Shape(), shape)
}

// knownOnly narrows a mask to the elements of the truth that are [plugin.Known], if it says which.
func knownOnly(mask []float64, request plugin.ScoreRequest) ([]float64, error) {
	if request.Extra[plugin.Known].IsZero() {
		return mask, nil
	}
	known, err := array.Get[float64](request.Extra, plugin.Known, request.Estimate.Shape()...)
	if err != nil {
		return nil, err
	}
	known = slices.Clone(known)
	for i, inside := range mask {
		known[i] *= inside
	}
	if !slices.ContainsFunc(known, func(v float64) bool { return v != 0 }) {
		return nil, errors.New("no element of the truth is known; leave this case out")
	}
	return known, nil
}

// RegionMean is the task metric of the mean within a region. By default that is the side data called "region".
var RegionMean = plugin.Definition{
	Info: plugin.Info{
		Name: "region_mean", Version: "1", Kind: plugin.KindMetric, Summary: `the error of the mean within each case's "region"`,
		Task: true, LowerIsBetter: true, Unit: plugin.UnitOfEstimate, Settings: areaSettings(),
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		a, err := newArea(config)
		if a.mask.IsZero() && a.side == "" {
			a.side = "region"
		}
		return regionMean{a}, err
	},
}

type regionMean struct{ area }

func (r regionMean) Value(_ context.Context, request plugin.ValueRequest) ([]float64, error) {
	values, err := array.Values[float64](request.Arrays)
	if err != nil || len(values) == 0 {
		return nil, input.Errorf("region_mean needs real numbers, not %v", request.Arrays)
	}
	mask, err := r.maskOf(request.Case, request.Arrays.Shape()[1:])
	if err != nil {
		return nil, input.Errorf("region_mean: %w", err)
	}
	var means []float64
	for x := range slices.Chunk(values, len(mask)) {
		var sum, count float64
		for i, inside := range mask {
			if inside != 0 {
				sum += x[i]
				count++
			}
		}
		means = append(means, sum/count)
	}
	return means, nil
}

// A region is the pixels of a slice that are judged, from top to bottom.
type region []span

// A span is the columns [from, to) of a row.
type span struct{ row, from, to int }

func (r region) size() (pixels int) {
	for _, s := range r {
		pixels += s.to - s.from
	}
	return pixels
}

// planes cuts an estimate into its slices.
func (m metric) planes(estimate []float32, shape []int, mask []float64) ([]plane, error) {
	rows, columns := shape[len(shape)-2], shape[len(shape)-1]
	if width := 2*m.margin + 1; min(rows, columns) < width {
		return nil, input.Errorf("%s needs an image of at least %d x %d pixels, not %d x %d", m.name, width, width, rows, columns)
	}
	var planes []plane
	judged := 0
	for pixels := range slices.Chunk(estimate, rows*columns) {
		p := plane{pixels, columns, trace(mask, rows, columns, m.margin)}
		planes = append(planes, p)
		judged += p.region.size()
		if mask != nil {
			mask = mask[len(pixels):]
		}
	}
	if judged == 0 {
		return nil, input.Errorf("the mask lies within %d pixels of the edge, where %s is not defined", m.margin, m.name)
	}
	return planes, nil
}

// trace finds the spans where the mask is not zero, away from the edge. A nil mask covers everything.
func trace(mask []float64, rows, columns, margin int) region {
	r, end := make(region, 0, rows), columns-margin
	for row := margin; row < rows-margin; row++ {
		if mask == nil {
			r = append(r, span{row, margin, end})
			continue
		}
		for column := margin; column < end; column++ {
			from := column
			for column < end && mask[row*columns+column] != 0 {
				column++
			}
			if column > from {
				r = append(r, span{row, from, column})
			}
		}
	}
	return r
}
