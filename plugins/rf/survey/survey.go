// Package survey reads tables of signal strength, and replays them under rss/v1.
package survey

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// maxSensors keeps a map, which has a field for each, within memory.
const maxSensors = 2000

// settings say how to read a table. What they leave out is recognised.
type settings struct {
	Position    []string  `json:"position"`
	Coordinates string    `json:"coordinates"`
	Sensors     []string  `json:"sensors"`
	Missing     []float64 `json:"missing"`
	Blank       string    `json:"blank"`
	Ground      string    `json:"ground"`
	Track       bool      `json:"track"`
	Group       string    `json:"group"`
	GroupRows   int       `json:"group_rows"`
	Costs       []string  `json:"costs"`
	Exclusive   []string  `json:"exclusive"`
}

// A survey is what a table means.
type survey struct {
	path        string
	lines       []int
	position    [2]string // the names of the columns
	coordinates geo.Coordinates
	sensors     []string
	moving      []string // sensors left out because they move
	ignored     []string // all columns that are not used
	floors      string   // the column that shows several floors, if there is one
	long        bool     // the table has a row for each reading

	positions [][2]float64 // by row; NaN where unknown
	levels    [][]float64  // by row and sensor; NaN where it heard nothing, or else unavailable
	labels    []string     // by row, from the group column
}

// read reads a table. Sensors that the settings do not list come in the table's order.
func read(path string, s settings) (*survey, error) {
	t, err := table.Open(path, s.isHeader)
	if errors.Is(err, table.ErrNoHeader) {
		return nil, input.Errorf("%s has no header that names the transmitter's position: save it as CSV, with columns named lat and lon, or x and y in metres, and one for each sensor", path)
	}
	if err != nil {
		return nil, err
	}
	position, err := findPosition(t, s.Position)
	if err != nil {
		return nil, err
	}
	group, err := t.FindGroup(s.Group)
	if err != nil {
		return nil, err
	}
	sensor, level := findLong(t.Header)
	stamp := -1
	if sensor >= 0 {
		stamp = findStamp(t.Header)
	}
	texts, err := t.ReadRows(group, sensor, stamp)
	if err != nil {
		return nil, err
	}
	labels, sensors, stamps := texts[0], texts[1], texts[2]
	if r := slices.Index(labels, ""); r >= 0 {
		return nil, input.Errorf("%s:%d: the row has no %s: give every row one, or remove the column", path, t.Lines[r], t.Header[group])
	}
	v := &survey{path: path, lines: t.Lines, labels: labels, floors: findFloors(t)}
	if sensor < 0 {
		err = v.takeColumns(t, position, group, s.Sensors)
	} else {
		var firsts []int
		firsts, err = v.takeLong(t, position, level, sensors, stamps, s.Sensors)
		v.lines, v.labels = table.Pick(v.lines, firsts), table.Pick(v.labels, firsts)
	}
	if err != nil {
		return nil, err
	}
	if len(v.sensors) > maxSensors {
		return nil, input.Errorf("%s has %d sensors, where at most %d are allowed: remove those that hear least", path, len(v.sensors), maxSensors)
	}
	if err := v.readMarks(s); err != nil {
		return nil, err
	}
	return v, v.settleCoordinates(t, position, s.Coordinates)
}

func (s settings) isHeader(cells []string) bool {
	return len(cells) > 2 && (len(s.Position) > 0 && slices.Contains(table.Keys(cells), table.Key(s.Position[0])) || len(pairs(cells)) > 0)
}

// takeColumns moves the positions and the levels out of a table.
func (v *survey) takeColumns(t *table.Table, position pair, group int, names []string) error {
	used := append(position.columns[:], group)
	sensors, err := v.chooseSensors(t, names, used)
	if err != nil {
		return err
	}
	columns := slices.Concat(position.columns[:], sensors)
	present := slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return c < 0 })
	if err := t.CheckNumbers(present); err != nil {
		return err
	}
	for r, row := range t.Rows {
		row, t.Rows[r] = pickOr(row, columns, unavailable), nil
		v.positions, v.levels = append(v.positions, [2]float64(row)), append(v.levels, row[2:])
	}
	for c, name := range t.Header {
		if c != group && !slices.Contains(columns, c) && name != "" {
			v.ignored = append(v.ignored, name)
		}
	}
	return nil
}

// chooseSensors returns the column of each sensor. One that is named but has no column gets -1: it was unavailable.
func (v *survey) chooseSensors(t *table.Table, names []string, used []int) ([]int, error) {
	found, moving := findSensors(t, used)
	keys := table.Keys(names)
	anyNamed := slices.ContainsFunc(t.Keys, func(key string) bool { return slices.Contains(keys, key) })
	if len(found) == 0 && !anyNamed {
		return nil, input.Errorf("%s %w: it needs a column of signal levels for each sensor", t.Path, recorded.ErrStray)
	}
	spare := slices.DeleteFunc(table.Pick(t.Header, found), func(name string) bool { return slices.Contains(keys, table.Key(name)) })
	v.sensors = names
	if len(names) == 0 {
		v.sensors, v.moving = spare, moving
		if len(spare) == 1 && isReading(spare[0]) {
			return nil, input.Errorf(`%s seems to have a row for each reading in %q: name the column that says whose it is "receiver"`, t.Path, spare[0])
		}
	}
	var columns []int
	for _, name := range v.sensors {
		if !slices.Contains(t.Keys, table.Key(name)) {
			if !anyNamed || slices.ContainsFunc(spare, func(other string) bool { return misspelt(name, other) }) {
				return nil, input.Errorf("%s: %w", t.Path, input.Unknown("sensor", name, spare))
			}
			columns = append(columns, -1)
			continue
		}
		c, err := t.Find(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(used, c) || slices.Contains(columns, c) {
			return nil, input.Errorf("%s: the column %q is listed twice, or is the position or the group: remove it from sensors", t.Path, name)
		}
		columns = append(columns, c)
	}
	return columns, nil
}

// byName lists the sensors in the order of their names, which no arrangement of the columns changes.
func (v *survey) byName() []int {
	order, keys := make([]int, len(v.sensors)), table.Keys(v.sensors)
	for j := range order {
		order[j] = j
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	return order
}

// reorder keeps the listed sensors, in that order.
func (v *survey) reorder(sensors []int) {
	v.sensors = table.Pick(v.sensors, sensors)
	for r, row := range v.levels {
		v.levels[r] = table.Pick(row, sensors)
	}
}

// pickOr is like pick, but gives a value of its own for the index -1.
func pickOr(values []float64, indices []int, absent float64) []float64 {
	picked := slices.Repeat([]float64{absent}, len(indices))
	for i, index := range indices {
		if index >= 0 {
			picked[i] = values[index]
		}
	}
	return picked
}

// located returns the positions that are known.
func (v *survey) located() [][2]float64 {
	return slices.DeleteFunc(slices.Clone(v.positions), func(p [2]float64) bool { return math.IsNaN(p[0] + p[1]) })
}
