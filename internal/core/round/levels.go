package round

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Level is the reading of an action that gives one real number, as a sensor does. The alarm watches each.
type Level struct {
	Name    string
	Value   float64
	Missing bool // the sensor listened, and heard nothing
	// Surprise is the sampler's, from [plugin.Posterior]; 0 if it gives none.
	Surprise float64 `json:",omitempty"`
}

// Levels reads the measurements from some row on. There are none unless the model has one array, besides "missing",
// with one real number for each action.
func Levels(c plugin.Case, measured plugin.Measurements, from int, surprise map[int]float64) []Level {
	names := slices.DeleteFunc(measured.Values.Names(), func(name string) bool { return name == "missing" })
	if len(names) != 1 {
		return nil
	}
	only := measured.Values[names[0]]
	if only.Size() != len(measured.Actions) || only.DType().IsComplex() {
		return nil
	}
	values, err := array.Values[float64](only)
	if err != nil {
		return nil
	}
	missing, _ := array.Get[float64](measured.Values, "missing", len(values)) // most models have none
	var levels []Level
	for row := from; row < len(values); row++ {
		action := measured.Actions[row]
		levels = append(levels, Level{ActionName(c, action), values[row], missing != nil && missing[row] != 0, surprise[action]})
	}
	return levels
}

// ActionName is what people call an action.
func ActionName(c plugin.Case, id int) string {
	name := ""
	if at := slices.IndexFunc(c.Actions, func(a plugin.Action) bool { return a.ID == id }); at >= 0 {
		name = c.Actions[at].Name
	}
	return cmp.Or(name, fmt.Sprint("action ", id))
}
