package verify

import (
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// mriExamples are oblong and have an oversampled readout, as real scans do, so that a plugin which swaps the axes or
// forgets to crop fails here and not in calibration. The truth is the phantom, which differs from the complete scan's
// image by its faint noise.
func mriExamples(count int) []plugin.Example {
	const readout, rows, columns, coils = 128, 64, 48, 4
	setup := cartesian.Setup{
		Grid: [2]int{readout, columns}, Centre: [2]int{readout / 2, columns / 2}, Echo: [2]int{0, readout},
		Image: [2]int{rows, columns}, Coils: coils, Slices: 1,
	}
	c, examples := setup.Case(cartesian.Span{0, columns}), make([]plugin.Example, count)
	for n := range examples {
		seed, field := uint64(n+1), make([]float32, readout*columns)
		copy(field[(readout-columns)/2*columns:], phantom.NewHead(seed).Slice(columns, 0))
		kspace := phantom.Scanner{Rows: readout, Columns: columns, Coils: coils, Noise: 0.005, Seed: seed}.KSpace(field, 0)
		lines := array.New(kspace, 1, coils, readout, columns).Transpose(3, 0, 1, 2)
		image := field[(readout-rows)/2*columns:][:rows*columns]
		examples[n] = plugin.Example{
			Case: c, Group: fmt.Sprint(n), Measured: plugin.Measurements{Actions: c.Untaken(nil), Values: array.Bundle{"kspace": lines}},
			Truth: plugin.Truth{Value: array.New(image, rows, columns), Extra: array.Bundle{"peak": array.Scalar(float64(slices.Max(image)))}},
		}
	}
	return examples
}
