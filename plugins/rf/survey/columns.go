package survey

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// Words that the names of columns are made of.
var (
	axisWords = [][2][]string{
		{{"lat", "latitude"}, {"lon", "lng", "long", "longitude"}},
		{{"x", "easting"}, {"y", "northing"}},
	}
	// positionWords may stand beside an axis in the name of the transmitter's position.
	positionWords = strings.Fields("tx transmitter true truth gt ref target source pos position loc location coord coords coordinate " +
		"gps utm m metre metres meter meters deg degrees in")
	otherUnits = strings.Fields("mm cm km ft feet inch inches px pixel pixels")
	levelWords = strings.Fields("rss rssi rsrp db dbm")
	// otherWords mark a column as no sensor. Some tell of the position, which a sampler must never see.
	otherWords = strings.Fields("time timestamp date datetime day epoch utc index idx unnamed id row seq sample group session run trial label " +
		"floor building room space spaceid buildingid userid phoneid relativeposition user phone device point place " +
		"z alt altitude height elevation heading direction orientation speed accuracy hdop temperature frequency freq channel note notes comment")
	wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\p{L}+|\d+`)
)

// words splits a name such as "TxLat (deg)" into its words, in lower case.
func words(name string) []string {
	found := wordPattern.FindAllString(name, -1)
	for i := range found {
		found[i] = strings.ToLower(found[i])
	}
	return found
}

// key is equal for names that differ only in letter case, spaces, hyphens and underscores.
func key(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == ' ' || r == '_' || r == '-' }), "_")
}

func hasAny(name string, wanted []string) bool {
	return slices.ContainsFunc(words(name), func(w string) bool { return slices.Contains(wanted, w) })
}

// without is the words of a name, less some.
func without(name string, unwanted ...[]string) []string {
	all := slices.Concat(unwanted...)
	return slices.DeleteFunc(words(name), func(w string) bool { return slices.Contains(all, w) })
}

// A pair is two columns that hold a position.
type pair struct {
	columns [2]int
	degrees bool   // by their names
	owner   string // the rest of their names, such as "bus 4"; empty for the transmitter
}

// pairs finds the positions in a header. Latitude and longitude come before x and y.
func pairs(header []string) (found []pair) {
	for kind, axes := range axisWords {
		owner := func(c, axis int) string { return strings.Join(without(header[c], axes[axis], positionWords), " ") }
		for first := range header {
			if !hasAny(header[first], axes[0]) {
				continue
			}
			for second := range header {
				if second != first && hasAny(header[second], axes[1]) && owner(first, 0) == owner(second, 1) {
					found = append(found, pair{[2]int{first, second}, kind == 0, owner(first, 0)})
				}
			}
		}
	}
	return found
}

// find returns the column with a name.
func (t *table) find(name string) (int, error) {
	same := func(h string) bool { return key(h) == key(name) }
	column := slices.IndexFunc(t.header, same)
	if column < 0 {
		return 0, input.Errorf("%s: %w", t.path, input.Unknown("column", name, t.header))
	}
	if slices.ContainsFunc(t.header[column+1:], same) {
		return 0, input.Errorf("%s has two columns named %q: rename one", t.path, name)
	}
	return column, nil
}

// findPosition returns the named columns, or else those that can only be the transmitter's position.
func (t *table) findPosition(names []string) (pair, error) {
	all := pairs(t.header)
	if len(names) == 2 {
		first, err := t.find(names[0])
		if err != nil {
			return pair{}, err
		}
		second, err := t.find(names[1])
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
			t.path, t.header[first.columns[0]], t.header[own[1].columns[0]])
	}
	return first, nil
}

// findSensors returns the columns that hold the levels of fixed sensors, and the names of sensors that move.
func (t *table) findSensors(used []int) (sensors []int, moving []string) {
	owners := map[string]bool{}
	for _, p := range pairs(t.header) {
		used = append(used, p.columns[:]...)
		owners[p.owner] = p.owner != "" && t.varies(p.columns[0])
	}
	var positive []int
	for c, name := range t.header {
		numeric, negative := t.looksLikeLevels(c)
		unclaimed := without(name, otherWords, positionWords)
		other := len(unclaimed) == 0 && (hasAny(name, otherWords) || name == "")
		switch {
		case slices.Contains(used, c) || other || !numeric:
		case owners[strings.Join(without(name, levelWords, positionWords), " ")]:
			moving = append(moving, name)
		case negative || hasAny(name, levelWords):
			sensors = append(sensors, c)
		case !hasAny(name, otherWords):
			positive = append(positive, c)
		}
	}
	// Levels in decibels are mostly negative. Beside such columns, one with no negative value is a count or a label.
	if len(positive) > 0 && len(sensors) < 2 {
		sensors = append(sensors, positive...)
		slices.Sort(sensors)
	}
	return sensors, moving
}

// looksLikeLevels reports whether a column is meant to hold numbers, and whether any of them could be a level in dBm.
// A column of blanks could be.
func (t *table) looksLikeLevels(column int) (numeric, negative bool) {
	var texts, values int
	for _, row := range t.rows {
		switch value, ok := number(row[column]); {
		case !ok:
			texts++
		case !math.IsNaN(value):
			values, negative = values+1, negative || value < 0
		}
	}
	return texts <= values || negative, negative || values == 0
}

func (t *table) varies(column int) bool {
	return slices.ContainsFunc(t.rows, func(row []string) bool { return row[column] != t.rows[0][column] })
}
