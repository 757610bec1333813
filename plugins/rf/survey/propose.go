package survey

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Propose suggests a protocol for a table, or a folder of them. It spells out what it recognised, so that the user
// can check it, and so that later tables are read the same way.
func Propose(_ context.Context, request plugin.ProposeRequest) (plugin.Proposal, error) {
	var s settings
	if err := (plugin.Config{Settings: request.Settings}).Decode(&s); err != nil {
		return plugin.Proposal{}, err
	}
	v, err := readAll(request.Data, s)
	if err != nil {
		return plugin.Proposal{}, err
	}
	s.Missing, s.Blank = append(s.Missing, placeholders(v.levels)...), blankSilent
	if err := v.readMarks(s); err != nil {
		return plugin.Proposal{}, err
	}
	v.silent = v.neverHeard()
	if len(v.silent) == len(v.sensors) {
		return plugin.Proposal{}, input.Errorf("no sensor has a reading in %s", request.Data)
	}
	if s.Ground == "" && v.gridded && v.fillsArea() {
		s.Ground = area
	}
	s.Ground = cmp.Or(s.Ground, anywhere)
	return plugin.Proposal{
		Seen: v.describe(), Pipeline: v.instrument(s) + v.pipeline(s), Targets: []string{fmt.Sprint("distance <= ", v.usualDistance())}, Alpha: 0.1,
	}, nil
}

func (v *joined) instrument(s settings) string {
	var b strings.Builder
	fmt.Fprintf(&b, "instrument:\n  use: %[1]s  # for real receivers, write \"use: ask\" and \"replay: %[1]s\"\n", Instrument.Info.Name)
	fmt.Fprintf(&b, "  ground: %s  # %s\n", s.Ground, map[string]string{
		anywhere: "near the receivers; surveyed gives tighter bounds, if transmitters keep to the survey's ground",
		area:     "the places fill a grid, and transmitters stay within it; write anywhere if they may not",
		surveyed: "transmitters keep to the survey's ground; off it, bounds are often false",
	}[s.Ground])
	fmt.Fprintf(&b, "  position: [%q, %q]\n  coordinates: %s\n", v.position[0], v.position[1], v.coordinates)
	if len(s.Missing) > 0 {
		fmt.Fprintf(&b, "  missing: %s  # taken to mean no reading, as an empty cell does\n", recorded.List(s.Missing))
	}
	switch {
	case v.labels != nil:
	case v.groupRows == 1 && v.gridded:
		b.WriteString("  group_rows: 1  # the places fill a grid, so the rows of each form a group\n")
	default:
		fmt.Fprintf(&b, "  group_rows: %d  # neighbouring rows are alike, so they stay on one side of a split\n", v.groupRows)
	}
	if len(s.Costs) == 0 {
		fmt.Fprintf(&b, "  # costs: [%q]  # the others cost 1; rounds count cost\n", v.sensors[0]+"=2")
	}
	return b.String() + table.Setting("sensors", "their IDs count from 0, in this order", v.sensors)
}

func (v *joined) pipeline(s settings) string {
	var b strings.Builder
	b.WriteString("sampler: {use: radio-map}  # learns the map from the training groups\n")
	b.WriteString("policy: {use: information}  # or variance, order, random\n")
	fmt.Fprintf(&b, "rounds: %s  # receivers used by the end of each round\n", recorded.List(rounds(len(v.sensors)-len(v.silent), s.Track)))
	b.WriteString("outages: 0.3  # runs go on with up to about this share of the receivers down\n")
	b.WriteString("otherwise: report  # a run that cannot reach the target gives the bound that it did reach\n")
	return b.String()
}

// rounds are close where most runs stop. The least useful quarter of the receivers adds next to nothing, and is left for
// witnesses and outages; so are all beyond the best few dozen.
// The first round of a track has two, since only that round is handed on, and its last is early, since the next fix is near.
func rounds(sensors int, track bool) (totals []float64) {
	const mostRounds, mostSensors = 10, 64
	last, spent := float64(min(sensors, mostSensors)), 1.0
	if sensors > 8 {
		last = min(last, math.Ceil(0.75*float64(sensors)))
	}
	if track {
		spent, last = min(2, last), min(last, 8)
	}
	for totals = []float64{spent}; spent < last; totals = append(totals, spent) {
		growth := math.Pow(last/spent, 1/float64(mostRounds-len(totals)))
		spent = max(spent+1, math.Floor(spent*growth+1e-9))
	}
	return totals
}

// A joined survey is all the tables of a folder.
type joined struct {
	*survey
	gridded               bool // the places of every table fill a grid
	groupRows, groupCount int
	silent                []string
}

func readAll(data string, s settings) (all joined, err error) {
	tables, err := recorded.ReadAll(data, extensions, func(path string) (*survey, error) { return read(path, s) })
	if err != nil {
		return all, err
	}
	all = joined{survey: tables[0], groupRows: cmp.Or(s.GroupRows, defaultGroupRows)}
	all.gridded = !slices.ContainsFunc(tables, func(v *survey) bool { return !v.fillsGrid() })
	if all.gridded && !s.Track {
		all.groupRows = cmp.Or(s.GroupRows, 1)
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

// join appends the rows of another table. A sensor that only one of them has was unavailable in the other.
func (v *joined) join(other *survey) {
	ours := table.Keys(v.sensors)
	added := slices.DeleteFunc(slices.Clone(other.sensors), func(name string) bool { return slices.Contains(ours, table.Key(name)) })
	v.sensors = slices.Concat(v.sensors, added)
	for r, row := range v.levels {
		v.levels[r] = slices.Concat(row, slices.Repeat([]float64{unavailable}, len(added)))
	}
	theirs, columns := table.Keys(other.sensors), make([]int, len(v.sensors))
	for j, name := range v.sensors {
		columns[j] = slices.Index(theirs, table.Key(name))
	}
	for _, row := range other.levels {
		v.levels = append(v.levels, pickOr(row, columns, unavailable))
	}
	v.positions = append(v.positions, other.positions...)
}

// neverHeard names the sensors that have no reading. They stay in the protocol, for they may come alive.
func (v *joined) neverHeard() (names []string) {
	for j, name := range v.sensors {
		if !slices.ContainsFunc(v.levels, func(row []float64) bool { return isLevel(row[j]) }) {
			names = append(names, name)
		}
	}
	return names
}
