package table

import (
	"math"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A Wide table has a row for each event and a column for each sensor.
type Wide struct {
	Sensors []string    // in the order of first appearance
	Values  [][]float64 // NaN where there is no reading
	First   []int       // for each event, the row in which it first appears
}

// Pivot widens a table that has a row for each reading. The event and the sensor of each row are given.
func (t *Table) Pivot(events, sensors []string, valueColumn int) (Wide, error) {
	var wide Wide
	eventAt, sensorAt := map[string]int{}, map[string]int{}
	for r := range t.Rows {
		if sensors[r] == "" {
			return wide, input.Errorf("%s:%d: the reading names no sensor", t.Path, t.Lines[r])
		}
		if _, seen := eventAt[events[r]]; !seen {
			eventAt[events[r]], wide.First = len(wide.First), append(wide.First, r)
		}
		if _, seen := sensorAt[Key(sensors[r])]; !seen {
			sensorAt[Key(sensors[r])], wide.Sensors = len(wide.Sensors), append(wide.Sensors, sensors[r])
		}
	}
	if len(wide.First)*len(wide.Sensors) > maxCells {
		return wide, tooLarge(t.Path, maxCells, "cells")
	}
	for range wide.First {
		row := make([]float64, len(wide.Sensors))
		for j := range row {
			row[j] = math.NaN()
		}
		wide.Values = append(wide.Values, row)
	}
	for r, row := range t.Rows {
		kept, value := &wide.Values[eventAt[events[r]]][sensorAt[Key(sensors[r])]], row[valueColumn]
		switch {
		case math.IsNaN(*kept):
			*kept = value
		case !math.IsNaN(value) && value != *kept:
			return wide, input.Errorf("%s:%d: %q has another reading, %v, for the same time: keep one", t.Path, t.Lines[r], sensors[r], *kept)
		}
	}
	return wide, nil
}

// Pick returns the items at some indices, such as some rows or columns. A list that a table lacks stays nil.
func Pick[T any](items []T, indices []int) []T {
	if items == nil {
		return nil
	}
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = items[index]
	}
	return picked
}
