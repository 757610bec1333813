package sense_test

import (
	"context"
	"fmt"
	"log"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func Example() {
	ctx, size := context.Background(), [2]int{phantom.Size, phantom.Size}
	setup := cartesian.Setup{Grid: size, Image: size, Centre: [2]int{32, 32}, Echo: [2]int{0, 64}, Coils: phantom.Coils, Slices: 1}
	lines := []int{16, 22, 27, 30, 31, 32, 33, 34, 36, 40, 45, 51}
	kspace := phantom.Subject(1, 1).Transpose(3, 0, 1, 2).Rows(lines)

	sampler, err := sense.Definition.New(ctx, plugin.Config{Settings: map[string]any{"samples": 8, "solves": 4}})
	if err != nil {
		log.Fatal(err)
	}
	posterior, err := sampler.(plugin.Sampler).Sample(ctx, plugin.SampleRequest{
		Case: setup.Case(cartesian.Span{0, 64}), Measured: plugin.Measurements{Actions: lines, Values: array.Bundle{"kspace": kspace}},
	})
	fmt.Println(posterior.Samples.Shape(), err)
	// Output: [8 64 64] <nil>
}
