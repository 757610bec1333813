package replay

import (
	"cmp"
	"context"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// measureSlab reads the lines of a 3-D scan straight from the file, which may be far larger than the cache.
func (v *visit) measureSlab(ctx context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	if err := v.open(); err != nil {
		return plugin.Measurements{}, err
	}
	s, actions := v.setup, v.setup.Actions(v.Lines)
	taken, kspace := []int{}, make([]complex64, 0, min(len(request.Actions), len(actions))*s.Coils*s.Grid[0])
	for _, line := range request.Actions {
		if _, known := slices.BinarySearch(actions, line); !known {
			return plugin.Measurements{}, input.Errorf("%s has no line %d", v.Path, line)
		}
		values, acquired, err := v.scan.Line(v.first/s.Slices, line)
		switch err = cmp.Or(ctx.Err(), err); {
		case err != nil:
			return plugin.Measurements{}, err
		case acquired:
			taken, kspace = append(taken, line), append(kspace, values...)
		case !request.Completing:
			return plugin.Measurements{}, input.Errorf("%s: %w", v.Path, errNotAcquired(line))
		}
	}
	return plugin.Measurements{Actions: taken, Values: array.Bundle{"kspace": array.New(kspace, len(taken), 1, s.Coils, s.Grid[0])}}, nil
}
