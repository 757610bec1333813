package answer

import (
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Unavailable names the array, of any model, that has a 1 for each action that could not be taken.
// In JSON the word may also stand in place of an action's value.
const Unavailable = "unavailable"

// takeUnavailable removes the actions that a JSON list calls unavailable, and marks them. Without any, marks is nil.
func takeUnavailable(value any) (rest any, marks []float64) {
	list, _ := value.([]any)
	isDown := func(item any) bool { return item == Unavailable }
	if !slices.ContainsFunc(list, isDown) {
		return value, nil
	}
	marks = make([]float64, len(list))
	for i, item := range list {
		if isDown(item) {
			marks[i] = 1
		}
	}
	return slices.DeleteFunc(list, isDown), marks
}

// Split parts a question's actions into those that were measured and those that were unavailable, and returns the values
// of the first. A told array may have a row for each of the question's actions, or only for those that were measured.
func Split(values array.Bundle, actions []int) (plugin.Measurements, error) {
	if values[Unavailable].IsZero() {
		return plugin.Measurements{Actions: actions, Values: values}, nil
	}
	marks, err := array.Get[float64](values, Unavailable, len(actions))
	if err != nil {
		return plugin.Measurements{}, input.Errorf("the answer does not fit the question's %d actions: %w", len(actions), err)
	}
	var rows []int
	m := plugin.Measurements{Values: maps.Clone(values)}
	for row, action := range actions {
		if marks[row] != 0 {
			m.Unavailable = append(m.Unavailable, action)
		} else {
			rows, m.Actions = append(rows, row), append(m.Actions, action)
		}
	}
	delete(m.Values, Unavailable)
	for name, told := range m.Values {
		if told.Len() == len(actions) {
			m.Values[name] = told.Rows(rows)
		}
	}
	return m, nil
}
