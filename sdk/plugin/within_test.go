package plugin_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"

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

func TestOnlyNearFlexibleCountsAreServed(t *testing.T) {
	seen := []string{"64x64, 8 coils, 5 slices", "64x64, 32 coils, 40 slices", "32x32, 2 coils, 5 echoes"}
	setup := array.Bundle{plugin.Flexible: array.New([]string{"coil", "slice"}), "noise": array.Ints(1)}
	for own, want := range map[string]string{
		"64x64, 7 coils, 5 slices":             seen[0],
		"64x64, 9 coils, 6 slices, with noise": seen[0],
		"64x64, 28 coils, 45 slices":           seen[1],
		"64x64, 5 coils, 5 slices":             "",
		"64x64, 16 coils, 5 slices":            "",
		"64x64, 8 coils, 40 slices":            "",
		"64x64, 7 simulated coils, 5 slices":   "",
		"64x65, 8 coils, 5 slices":             "",
		"64x64, 8 coils":                       "",
		"32x32, 1 coil, 5 echoes":              "",
		"32x32, 2 coils, 6 echoes":             "",
	} {
		got := plugin.Case{Geometry: own, Setup: setup}.Within(seen)
		if served := want != ""; got.Geometry != cmp.Or(want, own) || (len(got.Caveats) == 1) != served || (got.OwnGeometry != "") != served {
			t.Errorf("%q is taken as %q, with the caveats %q", own, got.Geometry, got.Caveats)
		}
	}
	for own, want := range map[string]float64{"3 coils": 4.0 / 3, "7 coils": 4.0 / 7, "5 coils": 1, "31 coils": 0.5, "8 coils": 0} {
		if got := (plugin.Case{Geometry: own, Setup: setup}).Within([]string{"40 coils", "4 coils", "8 coils", "32 coils"}); math.Abs(got.Widening-want) > 1e-12 {
			t.Errorf("the bounds for %s are widened by %v, want %v", own, got.Widening, want)
		}
	}
	if got := (plugin.Case{Geometry: "64x64, 7 coils, 5 slices"}).Within(seen); got.OwnGeometry != "" {
		t.Errorf("a case that declares nothing flexible is taken as %q", got.Geometry)
	}
}
