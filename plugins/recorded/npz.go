package recorded

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// NPZ returns an [Instrument.Read] for .npz files. Whatever parse refuses becomes an input error that names the file.
func NPZ(parse func(array.Bundle) (*File, error)) func(path string) (*File, error) {
	return func(path string) (*File, error) {
		b, err := array.LoadBundle(path)
		if err != nil {
			return nil, err
		}
		file, err := parse(b)
		if err = cmp.Or(checkNames(b), err); err == nil && len(file.Digests) == 0 {
			err = input.Errorf("it holds no cases")
		}
		if err != nil {
			return nil, input.Errorf("%s: %w", path, err)
		}
		return file, nil
	}
}

// checkNames refuses a name such as "groups", since leaving that array out would split cases that are alike.
func checkNames(b array.Bundle) error {
	meant := map[string]string{"group": "group", "subj": "group", "patient": "group", "participant": "group", "cluster": "group", "cost": "cost"}
	for _, name := range b.Names() {
		for start, known := range meant {
			if strings.HasPrefix(strings.ToLower(name), start) && b[known].IsZero() {
				return input.Unknown("array", name, []string{known})
			}
		}
	}
	return nil
}

// FromArrays makes a file of cases whose only measurement is y. The truths, whose array has the given name, and the labels
// of the groups may be missing. Without labels, cases with the same truth form a group.
func FromArrays(c plugin.Case, y, truths array.Array, name string, labels array.Array) (*File, error) {
	if y.NonFinite() >= 0 || truths.NonFinite() >= 0 {
		return nil, input.Errorf("y or %s holds NaN or infinity: remove those cases", name)
	}
	// Costs decide what each round takes, so a calibration serves only those that it has seen.
	var costs []float64
	for _, a := range c.Actions {
		costs = append(costs, a.Cost)
	}
	if slices.ContainsFunc(costs, func(cost float64) bool { return cost != 1 }) {
		c.Geometry += ", costs " + Hash(fmt.Append(nil, costs))[:8]
	}
	file := &File{Case: c, Values: array.Bundle{"y": y}, Digests: rowHashes(y)}
	file.Truth = func(index int) (plugin.Truth, error) {
		if truths.IsZero() {
			return plugin.Truth{}, input.Errorf("it has no array %s, so its cases cannot be judged: add their truths", name)
		}
		return plugin.Truth{Value: truths.Row(index)}, nil
	}
	switch {
	case labels.IsZero() && truths.IsZero():
		file.Groups = file.Digests
	case labels.IsZero():
		file.Groups = rowHashes(truths)
	case labels.Len() != y.Len():
		return nil, input.Errorf("group is %v, where one label for each of the %d cases is needed", labels, y.Len())
	default:
		file.Groups = NameGroups(Partition(rowHashes(labels)), file.Digests)
	}
	return file, nil
}

func rowHashes(a array.Array) []string {
	hashes := make([]string, a.Len())
	for i := range hashes {
		digest := array.Bundle{"": a.Row(i)}.Digest()
		hashes[i] = hex.EncodeToString(digest[:16])
	}
	return hashes
}

// Actions numbers some actions from 0. They cost 1 each unless there is an array of costs.
func Actions(count int, costs array.Array) ([]plugin.Action, error) {
	actions := make([]plugin.Action, count)
	for id := range actions {
		actions[id] = plugin.Action{ID: id, Cost: 1}
	}
	if costs.IsZero() {
		return actions, nil
	}
	values, err := array.Get[float64](array.Bundle{"cost": costs}, "cost", count)
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	for id, cost := range values {
		if !(cost > 0) || math.IsInf(cost, 0) {
			return nil, input.Errorf("the cost of action %d must be positive and finite, not %v", id, cost)
		}
		actions[id].Cost = cost
	}
	return actions, nil
}
