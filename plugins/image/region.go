package image

import (
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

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

// findMask returns the one array in the mask's file, or the zero Array if there is no such setting.
func findMask(arrays array.Bundle) (array.Array, error) {
	names := arrays.Names()
	if len(names) == 0 {
		return array.Array{}, nil
	}
	if len(names) > 1 {
		return array.Array{}, input.Errorf("the mask's file holds several arrays, %q; save only the mask", names)
	}
	mask := arrays[names[0]]
	values, err := array.Values[float64](mask)
	switch {
	case err != nil:
		return array.Array{}, input.Errorf("the mask must hold real numbers: %w", err)
	case mask.NonFinite() >= 0:
		return array.Array{}, input.Errorf("the mask holds NaN or infinity; use 0 outside the region and 1 inside")
	case !slices.ContainsFunc(values, func(v float64) bool { return v != 0 }):
		return array.Array{}, input.Errorf("the mask is empty; use 0 outside the region and 1 inside")
	}
	return array.New(values, mask.Shape()...), nil
}

// regions gives the region of each slice of an estimate. A mask shaped like one slice serves them all.
func (m metric) regions(shape []int) ([]region, error) {
	image, count := shape[len(shape)-2:], 1
	if len(shape) == 3 {
		count = shape[0]
	}
	if width := 2*m.margin + 1; min(image[0], image[1]) < width {
		return nil, input.Errorf("%s needs an image of at least %d x %d pixels, not %v", m.name, width, width, image)
	}
	var mask []float64
	if !m.mask.IsZero() {
		if !slices.Equal(m.mask.Shape(), shape) && !slices.Equal(m.mask.Shape(), image) {
			return nil, input.Errorf("the mask of %s has shape %v but the estimate has %v; draw it on an estimate.npy of these scans",
				m.name, m.mask.Shape(), shape)
		}
		mask, _ = array.Values[float64](m.mask) // findMask made it so
	}
	regions, pixels := make([]region, count), 0
	for s := range regions {
		inside := mask
		if len(m.mask.Shape()) == 3 {
			inside = mask[s*image[0]*image[1]:]
		}
		regions[s] = trace(inside, image[0], image[1], m.margin)
		pixels += regions[s].size()
	}
	if pixels == 0 {
		return nil, input.Errorf("the mask lies within %d pixels of the edge, where %s is not defined", m.margin, m.name)
	}
	return regions, nil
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
