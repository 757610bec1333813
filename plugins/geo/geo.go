// Package geo has positions in metres or degrees, flat maps of them, and GeoJSON.
package geo

import (
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Coordinates says how positions are written.
type Coordinates int

// The two ways to write a position.
const (
	Metres  Coordinates = iota // (x, y)
	Degrees                    // (latitude, longitude)
)

func (c Coordinates) String() string {
	if c == Degrees {
		return "degrees"
	}
	return "metres"
}

// Components names the two numbers of a position.
func (c Coordinates) Components() []plugin.Component {
	if c == Degrees {
		return []plugin.Component{{Name: "latitude", Unit: "°"}, {Name: "longitude", Unit: "°"}}
	}
	return []plugin.Component{{Name: "x", Unit: "m"}, {Name: "y", Unit: "m"}}
}

// Bundle lays the coordinates out for [plugin.Case.Setup].
func (c Coordinates) Bundle() array.Bundle {
	return array.Bundle{"degrees": array.Scalar(int64(c))}
}

// ParseSetup is the inverse of [Coordinates.Bundle].
func ParseSetup(b array.Bundle) (Coordinates, error) {
	degrees, err := array.Get[int64](b, "degrees")
	if err != nil || len(degrees) != 1 || degrees[0] < 0 || degrees[0] > 1 {
		return 0, input.Errorf(`the case's setup needs the scalar "degrees", 0 or 1`)
	}
	return Coordinates(degrees[0]), nil
}
