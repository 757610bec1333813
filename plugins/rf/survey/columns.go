package survey

import (
	"cmp"
	"slices"

	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A pair is two columns that hold a position.
type pair struct {
	columns [2]int
	degrees bool   // by their names
	owner   string // the rest of their names, such as "bus 4"; empty for the transmitter
}

// pairs finds the positions in a header. Latitude and longitude come before x and y.
func pairs(header []string) (found []pair) {
	for kind, axes := range axisWords {
		seconds := map[string]int{} // by owner
		for c, name := range slices.Backward(header) {
			if hasAny(name, axes[1]) {
				seconds[without(name, axes[1], positionWords)] = c
			}
		}
		for first, name := range header {
			if !hasAny(name, axes[0]) {
				continue
			}
			owner := without(name, axes[0], positionWords)
			if second, ok := seconds[owner]; ok && second != first {
				found = append(found, pair{[2]int{first, second}, kind == 0, owner})
			}
		}
	}
	return found
}

// findPosition returns the named columns, or else those that can only be the transmitter's position.
func findPosition(t *table.Table, names []string) (pair, error) {
	all := pairs(t.Header)
	if len(names) == 2 {
		first, err := t.Find(names[0])
		if err != nil {
			return pair{}, err
		}
		second, err := t.Find(names[1])
		named := pair{columns: [2]int{first, second}}
		for _, p := range all {
			if p.columns == named.columns || p.degrees && p.columns == [2]int{second, first} {
				named = p
			}
		}
		return named, err
	}
	own := slices.DeleteFunc(slices.Clone(all), func(p pair) bool { return p.owner != "" })
	if len(own) == 0 {
		own = all
	}
	first := own[0]
	if slices.ContainsFunc(own[1:], func(p pair) bool { return p.degrees == first.degrees }) {
		return pair{}, input.Errorf("%s has several positions, such as %q and %q: name the transmitter's tx_lat and tx_lon or tx_x and tx_y, or give the instrument's setting position",
			t.Path, t.Header[first.columns[0]], t.Header[own[1].columns[0]])
	}
	return first, nil
}

// findSensors returns the columns that hold the levels of fixed sensors, and the names of sensors that move.
func findSensors(t *table.Table, used []int) (sensors []int, moving []string) {
	owners := map[string]bool{}
	for _, p := range pairs(t.Header) {
		used = append(used, p.columns[:]...)
		owners[p.owner] = p.owner != "" && varies(t, p.columns[0])
	}
	var positive []int
	known := map[string]bool{} // the series of the sensors
	for c, name := range t.Header {
		switch column := &t.Columns[c]; {
		case slices.Contains(used, c) || !column.Numeric() || isOther(name):
		case owners[without(name, levelWords, positionWords)]:
			moving = append(moving, name)
		case column.Negative || column.Numbers == 0 || hasAny(name, levelWords):
			sensors, known[series(name)] = append(sensors, c), true
		case !hasAny(name, otherWords):
			positive = append(positive, c)
		}
	}
	// Levels in decibels are mostly negative. Beside such columns, one with no negative value is a count or a label,
	// unless it is of their series: then it holds only a placeholder such as 100.
	few := len(sensors) < 2
	for _, c := range positive {
		if few || known[series(t.Header[c])] {
			sensors = append(sensors, c)
		}
	}
	slices.Sort(sensors)
	return sensors, moving
}

// isOther reports whether a name says that its column holds something else than levels.
func isOther(name string) bool {
	return name == "" || without(name, otherWords, vagueWords, positionWords) == "" && (hasAny(name, otherWords) || hasAny(name, vagueWords)) ||
		hasAny(name, otherQuantities) && !hasAny(name, levelWords)
}

// findFloors returns the name of a column of floors that varies, if there is one.
func findFloors(t *table.Table) string {
	for c, name := range t.Header {
		if hasAny(name, floorWords) && isOther(name) && varies(t, c) {
			return name
		}
	}
	return ""
}

func varies(t *table.Table, column int) bool {
	return slices.ContainsFunc(t.Rows, func(row []float64) bool { return cmp.Compare(row[column], t.Rows[0][column]) != 0 })
}
