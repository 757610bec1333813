// Package readings reads tables with a row for each time and a column for each sensor, and replays them under sensors/v1.
package readings

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// The keys of columns that hold no readings.
var (
	timeKey = regexp.MustCompile(`^(date_?time|time_?stamp|date|datum|day|time|zeit|epoch|utc|start|when)(_?\(.*|_(utc|gmt|local|start|begin|end|of_day))?$`)
	nameKey = regexp.MustCompile(`^((sensor|station|site|device|node)(_?(id|name|code))?|name|id)$`)
	restKey = regexp.MustCompile(`^(|#|unnamed.*|index|idx|row|no\.?|nr\.?|id|year|month|week|weekday|hour|minute|second|end|notes?|comments?|` +
		`lat|latitude|lon|lng|long|longitude|flag|quality|total|sum|mean|average)$`)
)

func read(path string, s settings) (*record, error) {
	content, err := table.Load(path)
	if err != nil {
		return nil, err
	}
	t, err := open(path, content)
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
	date, name := max(slices.IndexFunc(t.Keys, timeKey.MatchString), 0), slices.IndexFunc(t.Keys, nameKey.MatchString)
	clock := slices.Index(t.Keys, "time")
	texts, err := t.ReadRows(date, clock, group, name)
	if err != nil {
		return nil, err
	}
	dates, clocks, names := texts[0], texts[1], texts[3]
	r := &record{path: path, labels: texts[2]}
	if at := slices.Index(r.labels, ""); at >= 0 {
		return nil, input.Errorf("%s:%d: the row has no %s: give every row one, or remove the column", path, t.Lines[at], t.Header[group])
	}
	others := []int{group, name}
	if timeKey.MatchString(t.Keys[date]) || table.IsDate(dates[0]) {
		for i := range clocks {
			if clock != date && strings.Contains(clocks[i], ":") {
				dates[i] += " " + clocks[i]
			}
		}
		if r.times, err = t.Times(date, dates); err != nil {
			return nil, err
		}
		others = append(others, date)
	}
	columns := r.findSensors(t, others, s.Sensors)
	if err := t.CheckNumbers(columns); err != nil {
		return nil, err
	}
	if len(columns) == 1 && names != nil && r.times != nil {
		err = r.takeLong(t, dates, names, columns[0])
	} else {
		err = r.takeWide(t, columns)
	}
	if err != nil {
		return nil, err
	}
	r.blankMarks(s.Missing)
	return r, r.dropEmptyRows()
}

// open finds the header: a row that names a time or a sensor, or else the first that is all names.
func open(path string, content []byte) (*table.Table, error) {
	isSplit := func(cells []string) bool { return !strings.ContainsAny(strings.Join(cells, ""), ";\t|") }
	namesTime := func(cells []string) bool {
		keys := table.Keys(cells)
		named := slices.ContainsFunc(keys, timeKey.MatchString) || slices.ContainsFunc(keys, nameKey.MatchString)
		return named && len(cells) >= 2 && cells[1] != "" && isSplit(cells) && !slices.ContainsFunc(cells, table.IsDate)
	}
	allNames := func(cells []string) bool {
		filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
		return len(filled) >= 2 && isSplit(cells) && !slices.ContainsFunc(filled, func(cell string) bool {
			_, isNumber := table.Number(cell)
			return isNumber || table.IsDate(cell)
		})
	}
	t, err := table.Parse(path, content, namesTime)
	if errors.Is(err, table.ErrNoHeader) {
		t, err = table.Parse(path, content, allNames)
	}
	if errors.Is(err, table.ErrNoHeader) {
		return nil, input.Errorf("%s has no header: save it as CSV, under a row that names the date and each sensor", path)
	}
	return t, err
}

// findSensors returns the columns of readings. One that is listed counts whatever it looks like.
func (r *record) findSensors(t *table.Table, others []int, listed []string) (columns []int) {
	listed = table.Keys(listed)
	for c, key := range t.Keys {
		looksLikeOne := t.Columns[c].Numeric() && !restKey.MatchString(key) && !timeKey.MatchString(key)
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

func (r *record) takeWide(t *table.Table, columns []int) error {
	for _, c := range columns {
		if _, err := t.Find(t.Header[c]); err != nil {
			return err
		}
	}
	r.sensors = pick(t.Header, columns)
	for _, row := range t.Rows {
		r.rows = append(r.rows, pick(row, columns))
	}
	return nil
}

// takeLong reads a table with a row for each reading.
func (r *record) takeLong(t *table.Table, dates, names []string, column int) error {
	wide, err := t.Pivot(dates, names, column)
	if err != nil {
		return err
	}
	r.times, r.labels = pick(r.times, wide.First), pick(r.labels, wide.First)
	r.sensors, r.rows = wide.Sensors, wide.Values
	return nil
}
