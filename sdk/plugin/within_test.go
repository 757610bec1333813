package plugin_test

import (
	"fmt"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func ExampleCase_Within() {
	c := plugin.Case{Geometry: "8 coils, with noise", Setup: array.Bundle{"grid": array.Ints(4), "noise": array.Ints(1)}}
	for _, seen := range [][]string{{"8 coils"}, {"8 coils", "8 coils, with noise"}, {"4 coils"}} {
		served := c.Within(seen)
		fmt.Println(served.Geometry, served.Setup.Names())
	}
	// Output:
	// 8 coils [grid]
	// 8 coils, with noise [grid noise]
	// 8 coils, with noise [grid noise]
}
