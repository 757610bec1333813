package survey

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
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
	group       string   // the name of the column; empty if there is none

	positions [][2]float64 // by row; NaN where unknown
	levels    [][]float64  // by row and sensor; NaN where there is no reading
	labels    []string     // by row, from the group column
}

// read reads a table. Sensors that the settings do not list come in the table's order.
func read(path string, s settings) (*survey, error) {
	t, err := readTable(path, func(cells []string) bool {
		return len(cells) > 2 && (len(pairs(cells)) > 0 || len(s.Position) > 0 && slices.ContainsFunc(cells, func(c string) bool { return key(c) == key(s.Position[0]) }))
	})
	if errors.Is(err, errNoHeader) {
		return nil, input.Errorf("%s has no header that names the transmitter's position: save it as CSV, with columns lat and lon, or x and y in metres, and one for each sensor", path)
	}
	if err != nil {
		return nil, err
	}
	position, err := t.findPosition(s.Position)
	if err != nil {
		return nil, err
	}
	v := &survey{path: path, lines: t.lines}
	used, err := v.readLabels(t, s.Group)
	if err != nil {
		return nil, err
	}
	used = append(used, position.columns[:]...)
	sensors, err := v.chooseSensors(t, s.Sensors, used)
	if err != nil {
		return nil, err
	}
	values, err := t.numbers(slices.Concat(position.columns[:], sensors))
	if err != nil {
		return nil, err
	}
	for _, row := range values {
		v.positions, v.levels = append(v.positions, [2]float64(row)), append(v.levels, row[2:])
	}
	v.declareMissing(s.Missing)
	for c, name := range t.header {
		if !slices.Contains(used, c) && !slices.Contains(sensors, c) {
			v.ignored = append(v.ignored, name)
		}
	}
	return v, v.settleCoordinates(t, position, s.Coordinates)
}

// readLabels reads the column of groups, if there is one, and returns it.
func (v *survey) readLabels(t *table, name string) ([]int, error) {
	if name == "" {
		at := slices.IndexFunc(t.header, func(h string) bool { return slices.Contains([]string{"group", "group_id", "groupid"}, key(h)) })
		if at < 0 {
			return nil, nil
		}
		name = t.header[at]
	}
	column, err := t.find(name)
	if err != nil {
		return nil, err
	}
	v.group = t.header[column]
	for r, row := range t.rows {
		if row[column] == "" {
			return nil, input.Errorf("%s:%d: the row has no %s: give every row one, or remove the column", t.path, t.lines[r], v.group)
		}
		v.labels = append(v.labels, row[column])
	}
	return []int{column}, nil
}

func (v *survey) chooseSensors(t *table, names []string, used []int) ([]int, error) {
	if v.sensors = names; len(names) == 0 {
		var found []int
		found, v.moving = t.findSensors(used)
		for _, c := range found {
			v.sensors = append(v.sensors, t.header[c])
		}
	}
	if len(v.sensors) == 0 || len(v.sensors) > maxSensors {
		return nil, input.Errorf("%s has %d columns of signal levels: it needs one for each sensor, and at most %d", t.path, len(v.sensors), maxSensors)
	}
	var columns []int
	for _, name := range v.sensors {
		c, err := t.find(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(used, c) || slices.Contains(columns, c) {
			return nil, input.Errorf("%s: the column %q is listed twice, or is the position or the group: remove it from sensors", t.path, name)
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
	order, keys := make([]int, len(v.sensors)), make([]string, len(v.sensors))
	for j, name := range v.sensors {
		order[j], keys[j] = j, key(name)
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
