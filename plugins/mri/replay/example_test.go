package replay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func Example() {
	ctx, source := context.Background(), plugin.Source{Path: "../scan/testdata/scans/padded.h5", Index: 1}
	made, err := replay.Definition.New(ctx, plugin.Config{})
	if err != nil {
		log.Fatal(err)
	}
	instrument := made.(plugin.Instrument)
	c, err := instrument.Open(ctx, source)
	fmt.Println(c.Geometry, err)
	measured, err := instrument.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: []int{6, 5}})
	fmt.Println(measured.Actions, measured.Values, err)
	// Output:
	// 5x5, 2 coils, k-space 10x12, lines 3-9 <nil>
	// [6 5] map[kspace:complex64[2 1 2 10]] <nil>
}
