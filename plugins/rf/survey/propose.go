package survey

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// Propose suggests a protocol for a table, or a folder of them. It spells out what it recognised, so that the user
// can check it, and so that later tables are read the same way.
func Propose(_ context.Context, data string) (protocol.Proposal, error) {
	v, err := readAll(data)
	if err != nil {
		return protocol.Proposal{}, err
	}
	missing := placeholders(v.levels)
	v.declareMissing(missing)
	if v.dropSilent(); len(v.sensors) == 0 {
		return protocol.Proposal{}, input.Errorf("no sensor has readings in every table of %s", data)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "instrument:\n  use: %[1]s  # for real receivers, write \"use: ask\" and \"replay: %[1]s\"\n", Instrument.Info.Name)
	fmt.Fprintf(&b, "  position: [%q, %q]\n  coordinates: %s\n", v.position[0], v.position[1], v.coordinates)
	if len(missing) > 0 {
		fmt.Fprintf(&b, "  missing: %s  # taken to mean no reading, as an empty cell does\n", recorded.List(missing))
	}
	switch {
	case v.labels != nil:
	case v.groupRows == 1:
		b.WriteString("  group_rows: 1  # the places fill a grid, so the rows of each form a group\n")
	default:
		fmt.Fprintf(&b, "  group_rows: %d  # neighbouring rows are alike, so they stay on one side of a split\n", v.groupRows)
	}
	fmt.Fprintf(&b, "  # costs: [%q]  # the others cost 1; rounds count cost\n", v.sensors[0]+"=2")
	b.WriteString(table.Setting("sensors", "their IDs count from 0, in this order", v.sensors))
	b.WriteString("sampler: {use: radio-map}  # learns the map from the training groups\n")
	b.WriteString("policy: {use: information}  # or variance, order, random\n")
	fmt.Fprintf(&b, "rounds: %s  # receivers used by the end of each round\n", recorded.List(recorded.Rounds(1, len(v.sensors))))
	b.WriteString("otherwise: report  # a run that cannot reach the target gives the bound that it did reach\n")
	return protocol.Proposal{
		Seen: v.describe(), Pipeline: b.String(), Targets: []string{fmt.Sprint("distance <= ", v.usualDistance())}, Alpha: 0.1,
	}, nil
}

// A joined survey is all the tables of a folder, on the sensors that each of them has.
type joined struct {
	*survey
	groupRows, groupCount int
	silent                []string
}

func readAll(data string) (all joined, err error) {
	tables, err := recorded.ReadAll(data, extensions, func(path string) (*survey, error) { return read(path, settings{}) })
	if err != nil {
		return all, err
	}
	all = joined{survey: tables[0], groupRows: 1}
	if slices.ContainsFunc(tables, func(v *survey) bool { return !v.fillsGrid() }) {
		all.groupRows = defaultGroupRows
	}
	for _, v := range tables {
		all.groupCount += len(v.groups(all.groupRows))
	}
	for _, v := range tables[1:] {
		if table.Key(v.position[0]) != table.Key(all.position[0]) || v.coordinates != all.coordinates {
			return all, input.Errorf("%s and %s write the position differently: give them the same columns and units", all.path, v.path)
		}
		all.join(v)
	}
	return all, nil
}

func (v *joined) join(other *survey) {
	var ours, theirs []int
	known := table.Keys(other.sensors)
	for j, name := range v.sensors {
		if at := slices.Index(known, table.Key(name)); at >= 0 {
			ours, theirs = append(ours, j), append(theirs, at)
		} else {
			v.ignored = append(v.ignored, name)
		}
	}
	v.reorder(ours)
	other.reorder(theirs)
	v.positions, v.levels = append(v.positions, other.positions...), append(v.levels, other.levels...)
}

// placeholders finds the values that stand for no reading: whole numbers at the edge of the range that are far more
// frequent than the values next to them, or far away from those.
func placeholders(levels [][]float64) (found []float64) {
	counts, total := map[float64]int{}, 0
	for _, row := range levels {
		for _, level := range row {
			if !math.IsNaN(level) {
				counts[level]++
				total++
			}
		}
	}
	values, below := slices.Sorted(maps.Keys(counts)), 0
	for i, value := range values {
		count, beside, gap := counts[value], 0, math.Inf(1)
		for _, other := range values[max(0, i-1):min(len(values), i+2)] {
			if other != value {
				beside, gap = max(beside, counts[other]), min(gap, math.Abs(other-value))
			}
		}
		atEdge := 20*min(below, total-below-count) <= total-count
		if len(values) > 2 && value == math.Trunc(value) && atEdge && (count > 5*beside && 200*count >= total || gap > 40) {
			found = append(found, value)
		}
		below += count
	}
	return found
}

// dropSilent leaves out the sensors that never have a reading.
func (v *joined) dropSilent() {
	var heard []int
	for j, name := range v.sensors {
		if slices.ContainsFunc(v.levels, func(row []float64) bool { return !math.IsNaN(row[j]) }) {
			heard = append(heard, j)
		} else {
			v.silent = append(v.silent, name)
		}
	}
	v.reorder(heard)
}
