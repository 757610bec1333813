package survey

import (
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// findLong returns the columns of the sensor and of the level in a table that has a row for each reading, and otherwise -1.
// An address tells access points apart better than the name of their network, so the words are tried in their order.
func findLong(header []string) (sensor, level int) {
	level = slices.IndexFunc(header, isReading)
	for _, word := range senderWords {
		sensor = slices.IndexFunc(header, func(name string) bool {
			return hasAny(name, []string{word}) && without(name, senderWords, []string{"id", "name"}) == ""
		})
		if sensor >= 0 && level >= 0 {
			return sensor, level
		}
	}
	return -1, -1
}

// isReading reports whether a column is named for levels, and for no sensor.
func isReading(name string) bool {
	return len(words(name)) > 0 && without(name, levelWords, readingWords) == ""
}

// findStamp returns the column that numbers the transmissions, or else that of their time, or -1.
func findStamp(header []string) int {
	for _, wanted := range [][]string{eventWords, timeWords} {
		at := slices.IndexFunc(header, func(name string) bool {
			return hasAny(name, wanted) && without(name, wanted, []string{"id", "no", "number", "utc", "s", "ms"}) == ""
		})
		if at >= 0 {
			return at
		}
	}
	return -1
}

// takeLong gathers the readings of each transmission. A sensor that has no row for one heard nothing.
// It returns the first row of each transmission.
func (v *survey) takeLong(t *table.Table, position pair, level int, sensors, stamps, names []string) ([]int, error) {
	if err := t.CheckNumbers([]int{position.columns[0], position.columns[1], level}); err != nil {
		return nil, err
	}
	places := make([]string, len(t.Rows))
	for r, row := range t.Rows {
		places[r] = fmt.Sprint(table.Pick(row, position.columns[:]))
		if v.labels != nil {
			places[r] += v.labels[r]
		}
	}
	wide, err := t.Pivot(transmissions(places, stamps, sensors), sensors, level)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = wide.Sensors
	}
	known, columns := table.Keys(wide.Sensors), make([]int, len(names))
	for j, name := range names {
		columns[j] = slices.Index(known, table.Key(name))
	}
	if slices.Max(columns) < 0 {
		return nil, input.Errorf("%s has no reading of any of the protocol's sensors: it names %s", t.Path, someOf(wide.Sensors, 4))
	}
	v.sensors, v.long = names, true
	for i, first := range wide.First {
		v.positions = append(v.positions, [2]float64(table.Pick(t.Rows[first], position.columns[:])))
		v.levels = append(v.levels, pickOr(wide.Values[i], columns, math.NaN()))
	}
	return wide.First, nil
}

// transmissions names that of each reading. The readings of one share their place, and their stamp unless each
// reading has its own. A sensor that reports again from that place begins another.
func transmissions(places, stamps, sensors []string) []string {
	occasions := slices.Clone(places)
	if stamps != nil {
		stamped := map[string]bool{}
		for r := range places {
			stamped[places[r]+stamps[r]] = true
		}
		if 4*len(stamped) <= 3*len(places) {
			for r := range occasions {
				occasions[r] += stamps[r]
			}
		}
	}
	// Rows come transmission by transmission, unless they are sorted by sensor.
	repeats := 0
	for r := 1; r < len(sensors); r++ {
		if sensors[r] == sensors[r-1] {
			repeats++
		}
	}
	bySensor := 2*repeats > len(sensors)
	events, current, next := make([]string, len(places)), map[string]int{}, map[[2]string]int{}
	for r, occasion := range occasions {
		reporter := [2]string{occasion, table.Key(sensors[r])}
		number := next[reporter]
		if !bySensor {
			number = max(number, current[occasion])
		}
		events[r], current[occasion], next[reporter] = fmt.Sprint(occasion, " ", number), number, number+1
	}
	return events
}
