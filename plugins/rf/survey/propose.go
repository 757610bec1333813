package survey

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// Propose suggests a protocol for a table, or a folder of them. It spells out what it recognised, so that the user
// can check it, and so that later tables are read the same way.
func Propose(_ context.Context, data string) (protocol.Proposal, error) {
	v, groups, err := readAll(data)
	if err != nil {
		return protocol.Proposal{}, err
	}
	missing := placeholders(v.levels)
	v.declareMissing(missing)
	if v.dropSilent(); len(v.sensors) == 0 {
		return protocol.Proposal{}, input.Errorf("no sensor has readings in every table of %s", data)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "instrument:\n  use: %s\n  position: [%q, %q]\n  coordinates: %s\n", Instrument.Info.Name, v.position[0], v.position[1], v.coordinates)
	if len(missing) > 0 {
		fmt.Fprintf(&b, "  missing: %s  # taken to mean no reading, as an empty cell does\n", recorded.List(missing))
	}
	if v.labels == nil {
		fmt.Fprintf(&b, "  group_rows: %d  # neighbouring rows are alike, so they stay on one side of a split\n", defaultGroupRows)
	}
	fmt.Fprintf(&b, "  # costs: [%q]  # the others cost 1; rounds count cost\n", v.sensors[0]+"=2")
	b.WriteString("  sensors:  # their IDs count from 0, in this order\n")
	for _, name := range v.sensors {
		fmt.Fprintf(&b, "    - %q\n", name)
	}
	b.WriteString("sampler: {use: radio-map}  # learns the map from the training groups\n")
	b.WriteString("policy: {use: information}  # or variance, order, random\n")
	fmt.Fprintf(&b, "rounds: %s  # receivers used by the end of each round\n", recorded.List(recorded.Rounds(1, len(v.sensors))))
	b.WriteString("otherwise: report  # a run that cannot reach the target gives the bound that it did reach\n")
	return protocol.Proposal{
		Seen: v.describe(groups), Pipeline: b.String(), Targets: []string{fmt.Sprint("distance <= ", v.usualDistance())}, Alpha: 0.1,
	}, nil
}

// readAll joins the tables, on the sensors that all of them have, and counts their groups.
func readAll(data string) (all *survey, groups int, err error) {
	paths, err := recorded.Files(data, extensions)
	if err != nil {
		return nil, 0, err
	}
	for _, path := range paths {
		v, err := read(path, settings{})
		if err != nil {
			return nil, 0, err
		}
		if groups += len(v.groups(defaultGroupRows)); all == nil {
			all = v
			continue
		}
		if key(v.position[0]) != key(all.position[0]) || v.coordinates != all.coordinates {
			return nil, 0, input.Errorf("%s and %s write the position differently: give them the same columns and units", all.path, path)
		}
		var ours, theirs []int
		for j, name := range all.sensors {
			if at := slices.IndexFunc(v.sensors, func(s string) bool { return key(s) == key(name) }); at >= 0 {
				ours, theirs = append(ours, j), append(theirs, at)
			} else {
				all.ignored = append(all.ignored, name)
			}
		}
		all.reorder(ours)
		v.reorder(theirs)
		all.positions, all.levels = append(all.positions, v.positions...), append(all.levels, v.levels...)
	}
	return all, groups, nil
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
func (v *survey) dropSilent() {
	var heard []int
	for j, name := range v.sensors {
		if slices.ContainsFunc(v.levels, func(row []float64) bool { return !math.IsNaN(row[j]) }) {
			heard = append(heard, j)
		} else {
			v.ignored = append(v.ignored, name)
		}
	}
	v.reorder(heard)
}

// radius is that of the circle around the middle of some positions that holds nine tenths of them.
func radius(c rss.Coordinates, positions [][2]float64) float64 {
	if len(positions) == 0 {
		return 0
	}
	middle, distances := rss.PlaneAround(c, positions).Origin, make([]float64, len(positions))
	for i, p := range positions {
		distances[i] = c.Distance(p, middle)
	}
	slices.Sort(distances)
	return distances[len(distances)*9/10]
}

// usualDistance is a quarter of the radius, to one digit. It looks at no reading: a threshold chosen by how well
// the cases can be located would have seen the calibration groups.
func (v *survey) usualDistance() float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(max(radius(v.coordinates, v.located())/4, 0.1), 'e', 0, 64), 64)
	return rounded
}

func (v *survey) describe(groups int) string {
	gaps := 0.0
	for _, level := range slices.Concat(v.levels...) {
		if math.IsNaN(level) {
			gaps += 100 / float64(len(v.levels)*len(v.sensors))
		}
	}
	seen := fmt.Sprintf("%d rows in %d groups, over about %.0f m; %d sensors, with %.0f %% of the readings missing.",
		len(v.levels), groups, 2*radius(v.coordinates, v.located()), len(v.sensors), gaps)
	if lost := len(v.positions) - len(v.located()); lost > 0 {
		seen += fmt.Sprintf("\n%d rows have no position; remove them before calibrating.", lost)
	}
	if len(v.moving) > 0 {
		seen += fmt.Sprintf("\nLeft out, since a map needs sensors that stay put: %s.", someOf(v.moving))
	}
	if len(v.ignored) > 0 {
		seen += fmt.Sprintf("\nColumns not used: %s.", someOf(v.ignored))
	}
	return seen
}

func someOf(names []string) string {
	const shown = 4
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-shown)
	}
	return strings.Join(quoted, ", ")
}
