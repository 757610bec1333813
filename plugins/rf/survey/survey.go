// Package survey reads tables of signal strength, with a row for each transmission, and replays them under rss/v1.
package survey

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// maxSensors keeps the correlations between sensors affordable.
const maxSensors = 2000

// settings say how to read a table. What they leave out is recognised.
type settings struct {
	Position    []string  `json:"position"`
	Coordinates string    `json:"coordinates"`
	Sensors     []string  `json:"sensors"`
	Missing     []float64 `json:"missing"`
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
	coordinates rss.Coordinates
	sensors     []string
	moving      []string // sensors left out because they move
	ignored     []string // all columns that are not used
	floors      string   // the column that shows several floors, if there is one

	positions [][2]float64 // by row; NaN where unknown
	levels    [][]float64  // by row and sensor; NaN where there is no reading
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
	texts, err := t.ReadRows(group)
	if err != nil {
		return nil, err
	}
	labels := texts[0]
	if r := slices.Index(labels, ""); r >= 0 {
		return nil, input.Errorf("%s:%d: the row has no %s: give every row one, or remove the column", path, t.Lines[r], t.Header[group])
	}
	v := &survey{path: path, lines: t.Lines, labels: labels, floors: findFloors(t)}
	if err := v.takeColumns(t, position, group, s.Sensors); err != nil {
		return nil, err
	}
	v.declareMissing(s.Missing)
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
	if err := t.CheckNumbers(columns); err != nil {
		return err
	}
	for r, row := range t.Rows {
		row, t.Rows[r] = pick(row, columns), nil
		v.positions, v.levels = append(v.positions, [2]float64(row)), append(v.levels, row[2:])
	}
	for c, name := range t.Header {
		if c != group && !slices.Contains(columns, c) && name != "" {
			v.ignored = append(v.ignored, name)
		}
	}
	return nil
}

func (v *survey) chooseSensors(t *table.Table, names []string, used []int) ([]int, error) {
	found, moving := findSensors(t, used)
	if len(found) == 0 && !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(t.Keys, table.Key(name)) }) {
		return nil, input.Errorf("%s %w: it needs a column of signal levels for each sensor", t.Path, recorded.ErrStray)
	}
	if v.sensors = names; len(names) == 0 {
		if err := checkWide(t, found); err != nil {
			return nil, err
		}
		v.sensors, v.moving = pick(t.Header, found), moving
	}
	if len(v.sensors) > maxSensors {
		return nil, input.Errorf("%s has %d sensors, where at most %d are allowed: remove those that hear least", t.Path, len(v.sensors), maxSensors)
	}
	var columns []int
	for _, name := range v.sensors {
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

func (v *survey) declareMissing(values []float64) {
	for _, row := range v.levels {
		for j, level := range row {
			if slices.Contains(values, level) {
				row[j] = math.NaN()
			}
		}
	}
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
	v.sensors = pick(v.sensors, sensors)
	for r, row := range v.levels {
		v.levels[r] = pick(row, sensors)
	}
}

func pick[T any](items []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = items[index]
	}
	return picked
}

// located returns the positions that are known.
func (v *survey) located() [][2]float64 {
	return slices.DeleteFunc(slices.Clone(v.positions), func(p [2]float64) bool { return math.IsNaN(p[0] + p[1]) })
}
