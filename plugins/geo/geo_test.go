package geo_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/suffice-acq/suffice/plugins/geo"
)

func ExampleCoordinates_Distance() {
	fmt.Printf("%.0f m\n", geo.Degrees.Distance([2]float64{40.76, -111.84}, [2]float64{40.77, -111.85}))
	// Output: 1395 m
}

func TestPlaneCrossesTheAntimeridian(t *testing.T) {
	origin, position := [2]float64{-16.8, 179.999}, [2]float64{-16.801, -179.998}
	plane := geo.NewPlane(geo.Degrees, origin)
	at := plane.Point(position)
	if flat, round := at.Distance(geo.Point{}), geo.Degrees.Distance(origin, position); math.Abs(flat-round) > 0.01 || at.X < 0 || at.Y > 0 {
		t.Errorf("the point %v is %v m away, want %v m to the south-east", at, flat, round)
	}
	if back := plane.Position(at); geo.Metres.Distance(back, position) > 1e-9 {
		t.Errorf("came back as %v", back)
	}
}
