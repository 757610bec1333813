package round

import (
	"cmp"
	"fmt"
	"math"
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
	// Residual is the sampler's, from [plugin.Residuals], or else the surprise; 0 if there is neither.
	Residual float64 `json:",omitempty"`
	// Earlier marks a reading of an earlier round, which is listed again only for its new Residual.
	Earlier bool `json:",omitempty"`
}

// Levels reads the measurements from some row on, and the residuals of those before. There are none unless the model
// has one array, besides "missing", with one real number for each action.
func Levels(c plugin.Case, measured plugin.Measurements, from int, posterior plugin.Posterior) []Level {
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
	missing, _ := array.Get[float64](measured.Values, "missing", len(values))          // most models have none
	residuals, _ := array.Get[float64](posterior.State, plugin.Residuals, len(values)) // nor have most samplers
	var levels []Level
	for row, action := range measured.Actions {
		silent, surprise := missing != nil && missing[row] != 0, posterior.Surprise[action]
		residual := surprise
		if residuals != nil {
			residual = residuals[row]
		}
		if silent || math.IsNaN(residual) || math.IsInf(residual, 0) {
			residual = 0
		}
		if row >= from {
			levels = append(levels, Level{Name: ActionName(c, action), Value: values[row], Missing: silent, Surprise: surprise, Residual: residual})
		} else if residual != 0 {
			levels = append(levels, Level{Name: ActionName(c, action), Residual: residual, Earlier: true})
		}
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
