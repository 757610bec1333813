// Package locate holds the sampler and the policies that find a transmitter with a radio map, under the model rss/v1.
package locate

import (
	"context"
	"iter"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// training is the share of the groups that a radio map asks for.
const training = 0.6

// An atlas is a radio map, with where it lies and which sensors it describes. Each plugin here fits its own,
// so that the policies also work with other people's samplers.
type atlas struct {
	radio    *radiomap.Map // nil while fitting
	plane    geo.Plane
	geometry string
}

func openAtlas(learned array.Bundle) (atlas, error) {
	if len(learned) == 0 {
		return atlas{}, nil
	}
	coordinates, err := geo.ParseSetup(learned)
	if err != nil {
		return atlas{}, err
	}
	origin, err := array.Get[float64](learned, "origin", 2)
	if err != nil {
		return atlas{}, err
	}
	geometry, err := array.Get[string](learned, "geometry", 1)
	if err != nil {
		return atlas{}, err
	}
	radio, err := parseShared(learned)
	return atlas{radio, geo.NewPlane(coordinates, [2]float64(origin)), geometry[0]}, err
}

// readings unpacks the measurements of a case, which must be one that the map describes.
func (a atlas) readings(c plugin.Case, measured plugin.Measurements) ([]rss.Reading, error) {
	if a.radio == nil {
		return nil, input.Errorf("there is no radio map yet: it is learned from a survey by suffice calibrate")
	}
	if c.Geometry != a.geometry || len(c.Actions) != a.radio.Sensors() {
		return nil, input.Errorf("the radio map is of %s, not of %s: calibrate on a survey with these sensors", a.geometry, c.Geometry)
	}
	return rss.Readings(measured, a.radio.Sensors())
}

// points puts an array of positions on the map.
func (a atlas) points(positions array.Array) ([]geo.Point, error) {
	unpacked, err := rss.Positions(positions)
	points := make([]geo.Point, len(unpacked))
	for i, position := range unpacked {
		points[i] = a.plane.Point(position)
	}
	return points, err
}

// positions is the inverse of points.
func (a atlas) positions(points []geo.Point) array.Array {
	values := make([]float64, 0, 2*len(points))
	for _, p := range points {
		position := a.plane.Position(p)
		values = append(values, position[:]...)
	}
	return array.New(values, len(points), 2)
}

// cells finds those that hold an array of positions.
func (a atlas) cells(positions array.Array) ([]int, error) {
	points, err := a.points(positions)
	cells := make([]int, len(points))
	for i, p := range points {
		cells[i] = a.radio.Cell(p)
	}
	return cells, err
}

// Fit learns the map.
func (atlas) Fit(ctx context.Context, examples iter.Seq2[plugin.Example, error]) (array.Bundle, error) {
	var first plugin.Case
	var rows []radiomap.Row
	var positions [][2]float64
	groups := map[string]int{}
	for example, err := range examples {
		if err != nil {
			return nil, err
		}
		if len(rows) == 0 {
			first = example.Case
		}
		position, levels, err := unpack(example, first)
		if err != nil {
			return nil, err
		}
		if _, ok := groups[example.Group]; !ok {
			groups[example.Group] = len(groups)
		}
		rows, positions = append(rows, radiomap.Row{Group: groups[example.Group], Levels: levels}), append(positions, position)
	}
	if len(rows) == 0 {
		return nil, input.Errorf("a radio map needs training cases, and has none: give the split a training share")
	}
	coordinates, err := geo.ParseSetup(first.Setup)
	if err != nil {
		return nil, err
	}
	plane := geo.PlaneAround(coordinates, positions)
	for i := range rows {
		rows[i].Point = plane.Point(positions[i])
	}
	ground := rss.Surveyed
	if first.Anywhere {
		ground = rss.Anywhere
	}
	learned, err := fitShared(ctx, rows, ground)
	if err != nil {
		return nil, err
	}
	learned["degrees"], learned["origin"] = first.Setup["degrees"], array.New(plane.Origin[:])
	learned["geometry"] = array.New([]string{first.Geometry})
	surveyed, heard, receivers, err := radiomap.Landmarks(learned)
	a := atlas{plane: plane}
	learned[rss.SurveyedPlaces], learned[rss.ReceiverIDs], learned[rss.Receivers] = a.positions(surveyed), array.New(heard), a.positions(receivers)
	return learned, err
}

// unpack returns the position and the levels of an example, which must have the sensors of the first.
func unpack(example plugin.Example, first plugin.Case) (position [2]float64, levels []float32, err error) {
	if example.Case.Geometry != first.Geometry {
		return position, nil, input.Errorf("one radio map cannot describe both %s and %s: list the sensors of all the tables in the instrument's setting sensors",
			first.Geometry, example.Case.Geometry)
	}
	truth, err := rss.Positions(example.Truth.Value)
	if err != nil {
		return position, nil, err
	}
	readings, err := rss.Readings(example.Measured, len(first.Actions))
	levels = slices.Repeat([]float32{radiomap.Unknown}, len(first.Actions))
	for _, r := range readings {
		levels[r.Sensor] = float32(r.Level)
		if r.Missing {
			levels[r.Sensor] = radiomap.Silent
		}
	}
	return truth[0], levels, err
}
