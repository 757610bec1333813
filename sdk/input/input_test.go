package input_test

import (
	"fmt"
	"io/fs"

	"github.com/suffice-acq/suffice/sdk/input"
)

func ExampleUnknown() {
	fmt.Println(input.Unknown("sampler", "mri-sens", []string{"rf-map", "mri-sense"}))
	fmt.Println(input.Unknown("guarantee", "bond-ish", []string{"bounds", "thresholds"}))
	// Output:
	// unknown sampler "mri-sens"; did you mean "mri-sense"?
	// unknown guarantee "bond-ish"; did you mean "bounds"? The choices are bounds, thresholds
}

func ExampleIsError() {
	wrapped := fmt.Errorf("calibrating: %w", input.Errorf("scan.h5: %w", fs.ErrNotExist))
	fmt.Println(input.IsError(wrapped), input.IsError(fs.ErrNotExist))
	// Output: true false
}
