// Package rss defines the model "rss/v1": a transmitter is located from the strength with which sensors receive it.
//
// An action is a sensor, and the IDs count from 0. The setup holds the scalar "degrees": 1 if positions are
// (latitude, longitude), 0 if they are (x, y) in metres. The truth is such a position, of shape (2). Measurements hold
//
//	rss      float64 (action)  the level in decibels, on the sensor's own scale
//	missing  uint8 (action)    1 where the sensor had no reading; rss is then 0
package rss

import (
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Model is the name of the layout.
const Model = "rss/v1"

// A Reading is what one sensor reported.
type Reading struct {
	Sensor  int
	Level   float64
	Missing bool
}

// Readings unpacks the measurements of a case that has the given number of sensors.
func Readings(m plugin.Measurements, sensors int) ([]Reading, error) {
	if len(m.Actions) == 0 {
		return nil, nil
	}
	levels, err := array.Get[float64](m.Values, "rss", len(m.Actions))
	missing := make([]float64, len(m.Actions))
	if err == nil && !m.Values["missing"].IsZero() {
		missing, err = array.Get[float64](m.Values, "missing", len(m.Actions))
	}
	if err != nil {
		return nil, input.Errorf("the measurements do not follow %s: %w", Model, err)
	}
	readings := make([]Reading, len(m.Actions))
	for i, id := range m.Actions {
		if id < 0 || id >= sensors {
			return nil, input.Errorf("there is no sensor %d: under %s they count from 0 to %d", id, Model, sensors-1)
		}
		readings[i] = Reading{id, levels[i], missing[i] != 0}
	}
	return readings, nil
}

// Positions unpacks an array whose last axis holds positions: an estimate, a truth or samples.
func Positions(a array.Array) ([][2]float64, error) {
	values, err := array.Values[float64](a)
	if shape := a.Shape(); err != nil || len(shape) == 0 || shape[len(shape)-1] != 2 || len(values) == 0 {
		return nil, input.Errorf("a position is two real numbers, which %v does not hold", a)
	}
	positions := make([][2]float64, len(values)/2)
	for i := range positions {
		positions[i] = [2]float64(values[2*i:])
	}
	return positions, nil
}
