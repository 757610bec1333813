package survey

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// settleCoordinates decides between degrees and metres, unless they are declared, and puts latitude first.
// Names mislead both ways: surveys have latitudes under "x", and projected metres under "latitude".
func (v *survey) settleCoordinates(t *table.Table, position pair, declared string) error {
	v.position = [2]string{t.Header[position.columns[0]], t.Header[position.columns[1]]}
	if hasAny(v.position[0], otherUnits) || hasAny(v.position[1], otherUnits) {
		return input.Errorf("%s: the position %q is in neither metres nor degrees: convert it to metres", v.path, v.position[0])
	}
	var middle [2]float64
	if located := v.located(); len(located) > 0 {
		middle = geo.PlaneAround(geo.Metres, located).Origin
	}
	first, second := math.Abs(middle[0]), math.Abs(middle[1])
	onEarth := min(first, second) <= 90 && max(first, second) <= 360
	switch {
	case declared != "":
		if declared == geo.Degrees.String() {
			v.coordinates = geo.Degrees
		}
	case position.degrees && onEarth:
		v.coordinates = geo.Degrees
	case position.degrees:
		v.swapAxes() // longitude is x
	case onEarth && v.huddled(middle):
		if max(first, second) <= 90 {
			return input.Errorf("%s: %q and %q look like degrees, but either could be the latitude: name them lat and lon, or give the instrument's settings position and coordinates",
				v.path, v.position[0], v.position[1])
		}
		if v.coordinates = geo.Degrees; first > 90 {
			v.swapAxes()
		}
	}
	for r, p := range v.positions {
		if v.coordinates == geo.Degrees && (math.Abs(p[0]) > 90 || math.Abs(p[1]) > 360) {
			return input.Errorf("%s:%d: (%v, %v) is not a latitude and a longitude: correct it, or check the order of %q and %q",
				v.path, v.lines[r], p[0], p[1], v.position[0], v.position[1])
		}
	}
	return nil
}

// huddled reports whether the positions differ, but by too little to be metres, and far from the origin.
func (v *survey) huddled(middle [2]float64) bool {
	most := radius(geo.Metres, v.located())
	return most > 0 && most < 0.5 && math.Hypot(middle[0], middle[1]) > 20*most
}

func (v *survey) swapAxes() {
	slices.Reverse(v.position[:])
	for r := range v.positions {
		slices.Reverse(v.positions[r][:])
	}
}
