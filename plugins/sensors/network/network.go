// Package network lays out the model sensors/v1: fixed sensors that each give one number, all of which are the truth.
package network

import (
	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Model is the name of the layout.
const Model = "sensors/v1"

// Reading names the measurements' one array, with a number for each action.
const Reading = "value"

// A Layout is where the sensors stand.
type Layout struct {
	// Positions has (latitude, longitude) or (x, y) for each sensor. It is nil if they are unknown.
	Positions [][2]float64
	Degrees   bool
}

// Bundle is the layout as a case's setup.
func (l Layout) Bundle() array.Bundle {
	if l.Positions == nil {
		return array.Bundle{}
	}
	var flat []float64
	for _, p := range l.Positions {
		flat = append(flat, p[0], p[1])
	}
	degrees := 0.0
	if l.Degrees {
		degrees = 1
	}
	return array.Bundle{"positions": array.New(flat, len(l.Positions), 2), "degrees": array.Scalar(degrees)}
}

// LayoutOf reads a case's setup.
func LayoutOf(c plugin.Case) (l Layout, err error) {
	if c.Setup["positions"].IsZero() {
		return l, nil
	}
	flat, err := array.Get[float64](c.Setup, "positions", len(c.Actions), 2)
	if err != nil {
		return l, err
	}
	degrees, err := array.Get[float64](c.Setup, "degrees")
	for j := range c.Actions {
		l.Positions = append(l.Positions, [2]float64(flat[2*j:]))
	}
	l.Degrees = len(degrees) == 1 && degrees[0] != 0
	return l, err
}

// Plane gives the positions as (x, y). Degrees become kilometres east and north of the first sensor.
func (l Layout) Plane() [][2]float64 {
	if !l.Degrees {
		return l.Positions
	}
	const kilometre = 1000
	around := geo.PlaneAround(geo.Degrees, l.Positions) // a map is truest about its middle
	first, plane := around.Point(l.Positions[0]), make([][2]float64, len(l.Positions))
	for j, position := range l.Positions {
		at := around.Point(position)
		plane[j] = [2]float64{(at.X - first.X) / kilometre, (at.Y - first.Y) / kilometre}
	}
	return plane
}

// Readings gives the number of each measured action, in their order.
func Readings(c plugin.Case, measured plugin.Measurements) ([]float64, error) {
	if len(measured.Actions) == 0 {
		return nil, nil
	}
	for _, id := range measured.Actions {
		if id < 0 || id >= len(c.Actions) {
			return nil, input.Errorf("the sensors are numbered 0 to %d, so there is no sensor %d", len(c.Actions)-1, id)
		}
	}
	return array.Get[float64](measured.Values, Reading, len(measured.Actions))
}
