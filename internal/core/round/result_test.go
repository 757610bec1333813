package round_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestTheUncertaintyMapIsTheSamplesSD(t *testing.T) {
	for _, c := range []struct{ samples, want array.Array }{
		{array.New([]float32{1, 7, 3, 7, 5, 7}, 3, 1, 2), array.New([]float32{2, 0}, 1, 2)},
		{array.New([]float64{1e9 + 1, 1e9 + 2, 1e9 + 3}, 3, 1), array.New([]float64{1})},
		{array.New([]complex64{-3 - 4i, 0, 3 + 4i}, 3, 1), array.New([]float32{5})},
		{array.New(slices.Concat(make([]complex64, 5000), slices.Repeat([]complex64{1 + 1i}, 5000)), 2, 5000), array.New(slices.Repeat([]float32{1}, 5000))},
		{array.New([]float64{4}, 1, 1), array.New([]float64{0})},
	} {
		result, err := (&round.Acquisition{Posterior: plugin.Posterior{Samples: c.samples}}).Result()
		if err != nil || !reflect.DeepEqual(result["sd"], c.want) {
			t.Errorf("%v: got %#v, %v; want %#v", c.samples, result["sd"], err, c.want)
		}
	}
}
