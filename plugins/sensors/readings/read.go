// Package readings reads tables with a row for each time and a column for each sensor, and replays them under sensors/v1.
package readings

import (
	"regexp"
	"slices"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

func read(path string, s settings) (*record, error) {
	t, err := load(path)
	if err != nil {
		return nil, err
	}
	if isStations(t) {
		return nil, input.Errorf("%s %w: it lists the sensors", path, recorded.ErrStray)
	}
	group, err := t.FindGroup(s.Group)
	if err != nil {
		return nil, err
	}
	name := nameColumn(t)
	when := calendarOf(t, group, name)
	texts, err := t.ReadRows(append([]int{group, name}, when.columns()...)...)
	if err != nil {
		return nil, err
	}
	r, names := &record{path: path, labels: texts[0]}, texts[1]
	if at := slices.Index(r.labels, ""); at >= 0 {
		return nil, input.Errorf("%s:%d: the row has no %s: give every row one, or remove the column", path, t.Lines[at], t.Header[group])
	}
	var dates []string
	if when.date >= 0 {
		dates = when.spell(t, texts[2:])
		if r.times, err = t.Times(when.date, dates); err != nil {
			return nil, err
		}
	}
	listed := table.Keys(s.Sensors)
	columns := r.findSensors(t, []int{group, name, when.date, when.month, when.day}, listed)
	isListed := func(c int) bool { return slices.Contains(listed, t.Keys[c]) }
	if names != nil && !slices.ContainsFunc(columns, isListed) && isLong(t.Keys[name], dates, names, len(columns)) {
		err = r.takeLong(t, dates, names, columns, s.Value)
	} else {
		err = r.takeWide(t, dates, columns)
	}
	if err != nil {
		return nil, err
	}
	r.blankMarks(s.Missing)
	return r, r.dropEmptyRows()
}

func load(path string) (*table.Table, error) {
	content, err := table.Load(path)
	if err != nil {
		return nil, err
	}
	return open(path, content)
}

// findSensors returns the columns of readings. One whose key is listed counts whatever it looks like.
func (r *record) findSensors(t *table.Table, others []int, listed []string) (columns []int) {
	for c, key := range t.Keys {
		holdsNumbers := t.Columns[c].Numeric() && t.Columns[c].Numbers > 0
		looksLikeOne := holdsNumbers && !restKey.MatchString(key) && !timeKey.MatchString(key)
		if looksLikeOne && columns == nil && countsRows(t, c) {
			looksLikeOne = false
		}
		switch {
		case slices.Contains(others, c):
		case looksLikeOne || slices.Contains(listed, key):
			columns = append(columns, c)
		case key != "":
			r.ignored = append(r.ignored, t.Header[c])
		}
	}
	return columns
}

// countsRows reports whether a column rises in every row, as a counter or a clock does, and unlike the next. Meters all rise.
func countsRows(t *table.Table, column int) bool {
	const fewest = 10 // rows, below which readings may rise by chance
	rises := func(c int) bool {
		for i := 1; i < len(t.Rows); i++ {
			if !(t.Rows[i][c] > t.Rows[i-1][c]) {
				return false
			}
		}
		return true
	}
	return len(t.Rows) >= fewest && column+1 < len(t.Keys) && rises(column) && !rises(column+1)
}

// isLong reports whether a table has a row for each reading, given a column that may name their sensors.
func isLong(nameKey string, dates, names []string, numberColumns int) bool {
	if numberColumns <= 1 {
		return numberColumns == 1
	}
	recur := distinct(names) > 1 && hasRepeats(names)
	return recur && (sensorKey.MatchString(nameKey) || hasRepeats(dates))
}

func (r *record) takeWide(t *table.Table, dates []string, columns []int) error {
	for _, c := range columns {
		if _, err := t.Find(t.Header[c]); err != nil {
			return err
		}
	}
	if dates != nil && !table.IsDate(dates[0]) && hasRepeats(r.times) {
		r.times = nil // they go round, like the days of a month, and would shuffle the rows
	}
	r.sensors = table.Pick(t.Header, columns)
	for _, row := range t.Rows {
		r.rows = append(r.rows, table.Pick(row, columns))
	}
	return t.CheckNumbers(columns)
}

// takeLong reads a table with a row for each reading.
func (r *record) takeLong(t *table.Table, dates, names []string, columns []int, value string) error {
	if dates == nil {
		return input.Errorf(`%s seems to have a row for each reading, but has no times: call their column "time"`, t.Path)
	}
	column, err := valueColumn(t, columns, value)
	if err != nil {
		return err
	}
	if err := t.CheckNumbers([]int{column}); err != nil {
		return err
	}
	wide, err := t.Pivot(dates, names, column)
	if err != nil {
		return err
	}
	r.times, r.labels = table.Pick(r.times, wide.First), table.Pick(r.labels, wide.First)
	r.sensors, r.rows = wide.Sensors, wide.Values
	return nil
}

var valueKey = regexp.MustCompile(`^(value|reading|measurement)s?$`)

// valueColumn picks the readings from among the columns of numbers, unless the setting names them.
func valueColumn(t *table.Table, columns []int, setting string) (int, error) {
	if setting != "" {
		return t.Find(setting)
	}
	if c := find(t, valueKey); c >= 0 {
		return c, nil
	}
	places := placesOf(t)
	columns = slices.DeleteFunc(columns, func(c int) bool { return c == places.first || c == places.second || c == places.cost })
	if len(columns) != 1 {
		return 0, input.Errorf("%s seems to have a row for each reading, and has numbers in the columns %.200q: "+
			"name the one to use in the setting value, or list them in the setting sensors",
			t.Path, table.Pick(t.Header, columns))
	}
	return columns[0], nil
}
