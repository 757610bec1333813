package readings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Propose implements [plugin.Proposer]. It spells out what it recognised, so that later tables are read the same way.
func (in Instrument) Propose(_ context.Context, request plugin.ProposeRequest) (plugin.Proposal, error) {
	s := in.settings
	all, err := s.readAll(request.Data)
	if err != nil {
		return plugin.Proposal{}, err
	}
	s.Sensors, s.Missing = all.sensors, sortedSet(slices.Concat(s.Missing, all.marks))
	stations, err := s.findStations(request.Data)
	if err != nil {
		return plugin.Proposal{}, err
	}
	c, err := s.describe(s.Sensors)
	if err != nil {
		return plugin.Proposal{}, err
	}
	if request.Settings["group_rows"] == nil {
		s.GroupRows = all.memory()
	}
	policy := "variance}  # or peak, spread, order, random"
	if len(request.Targets) > 0 && !slices.ContainsFunc(request.Targets, isNotMax) {
		policy = "peak}  # or variance, for the whole map"
	}
	pipeline := s.instrument(all.labels == nil, request.Live) + fmt.Sprintf(`sampler: {use: field, drift: %v}  # the calibration rehearses as much drift of the sensors as the table shows
policy: {use: %s
rounds: %s  # %s used by the end of each round
outages: 0.4  # the calibration rehearses up to this share of the sensors being down
audit: 0.05  # the share of runs that read every sensor, to check their claim and to renew the calibration
audit_live_only: true
`, all.drift(), policy, recorded.List(rounds(c)), c.Unit)
	return plugin.Proposal{Seen: all.describe(s.GroupRows, stations), Pipeline: pipeline, Targets: []string{fmt.Sprint("rmse <= ", all.usualError())}, Alpha: 0.1}, nil
}

func isNotMax(target string) bool {
	metric, _, _ := strings.Cut(target, "<")
	return strings.TrimSpace(metric) != "max"
}

// readAll joins the tables of a folder, on every sensor that any of them has.
func (s settings) readAll(data string) (*record, error) {
	records, err := recorded.ReadAll(data, extensions, func(path string) (*record, error) { return read(path, s) })
	if err != nil {
		return nil, err
	}
	all := &record{sensors: s.Sensors}
	if len(s.Sensors) == 0 {
		for _, r := range records {
			all.sensors = byName(append(all.sensors, r.sensors...))
		}
	}
	for _, r := range records {
		if err := r.arrange(all.sensors); err != nil {
			return nil, err
		}
		all.rows, all.labels = append(all.rows, table.Pick(r.rows, r.inOrder())...), append(all.labels, r.labels...)
		all.ignored, all.marks = byName(append(all.ignored, r.ignored...)), append(all.marks, r.marks...)
	}
	return all, nil
}

// findStations copies into the settings the first list of stations that comes with the data and fits it. It says what it did.
func (s *settings) findStations(data string) (finding string, _ error) {
	if len(s.stations) > 0 {
		return "", nil
	}
	for _, path := range stationLists(data) {
		t, err := load(path)
		if err != nil || !placesOf(t).describeSensors() {
			continue
		}
		err = s.readStations(t, s.Sensors)
		if !errors.Is(err, errOtherStations) {
			return fmt.Sprintf("\nThe sensors are described by %s.", filepath.Base(path)), err
		}
		finding = fmt.Sprintf("\nNo positions or costs were taken, since %v.", err)
	}
	return finding, nil
}

func (s settings) instrument(inBlocks, live bool) string {
	text := fmt.Sprintf("instrument:\n  use: %[1]s  # for real sensors, write \"use: ask\" and \"replay: %[1]s\"\n", Info.Name)
	if live {
		text = fmt.Sprintf("instrument:\n  use: ask\n  replay: %s\n", Info.Name)
	}
	if inBlocks {
		text += fmt.Sprintf("  group_rows: %d  # neighbouring times are alike, so they stay on one side of a split\n", s.GroupRows)
	}
	if len(s.Missing) > 0 {
		text += fmt.Sprintf("  missing: %s  # these mean no reading, in tables and in answers\n", recorded.List(s.Missing))
	}
	text += table.Setting("sensors", "their IDs count from 0, in this order", s.Sensors)
	if len(s.Positions) > 0 {
		text += fmt.Sprintf("  coordinates: %s\n", s.Coordinates) + table.Setting("positions", "near sensors are taken to be alike", s.Positions)
	}
	if len(s.Costs) > 0 {
		text += table.Setting("costs", "the others cost 1", s.Costs)
	}
	return text
}

// rounds grow by a sensor or a fourteenth at a time. They start where the readings can tell how rough the field is,
// and end where little is left to save.
func rounds(c plugin.Case) (budgets []float64) {
	const growth = 1.07
	sensors := float64(len(c.Actions))
	cheapest := slices.MinFunc(c.Actions, func(a, b plugin.Action) int { return cmp.Compare(a.Cost, b.Cost) }).Cost
	usual := c.FullCost() / sensors
	first := max(1, math.Round(min(sensors/7, math.Sqrt(sensors))))
	for count := first; count == first || count <= 0.85*sensors; count = max(count+1, math.Round(count*growth)) {
		budgets = append(budgets, max(cheapest, significant(count*usual, 4)))
	}
	return slices.Compact(budgets)
}

func significant(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // its own output always parses
	return rounded
}

func (r *record) describe(groupRows int, stations string) string {
	cells := len(r.rows) * len(r.sensors)
	gaps := cells - len(slices.DeleteFunc(slices.Concat(r.rows...), math.IsNaN))
	seen := fmt.Sprintf("%d rows in %d groups; %d sensors, with %.0f %% of the readings missing.",
		len(r.rows), len(r.groups(groupRows)), len(r.sensors), 100*float64(gaps)/float64(cells))
	seen += stations
	if len(r.ignored) > 0 {
		seen += fmt.Sprintf("\nColumns not used: %.200q.", strings.Join(r.ignored, ", "))
	}
	return seen
}
