package readings

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/sensors/network"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// The keys of the columns in a list of stations.
var (
	latitudeKey  = regexp.MustCompile(`^lat(itude)?(_|\(|$)`)
	longitudeKey = regexp.MustCompile(`^(lon|lng|long|longitude)(_|\(|$)`)
	xKey         = regexp.MustCompile(`^(x|easting)(_|\(|$)`)
	yKey         = regexp.MustCompile(`^(y|northing)(_|\(|$)`)
	costKey      = regexp.MustCompile(`^(cost|price)s?(_|\(|$)`)
	stationsFile = regexp.MustCompile(`(?i)^(stations|sensors|sites|positions)\.[ct]sv$`)
)

// isStations reports whether a table lists sensors with their positions or costs, and has no times.
func isStations(t *table.Table) bool {
	has := func(key *regexp.Regexp) bool { return slices.ContainsFunc(t.Keys, key.MatchString) }
	describes := has(latitudeKey) || has(xKey) || has(costKey)
	return has(nameKey) && describes && !has(timeKey)
}

// stationsBeside finds a list of stations in the data's folder, or gives "".
func stationsBeside(data string) string {
	folder := data
	if info, err := os.Stat(data); err != nil || !info.IsDir() {
		folder = filepath.Dir(data)
	}
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed has none to offer
	for _, entry := range entries {
		if stationsFile.MatchString(entry.Name()) {
			return filepath.Join(folder, entry.Name())
		}
	}
	return ""
}

// errOtherStations marks a list that lacks one of the table's sensors.
var errOtherStations = errors.New("does not list the sensor")

// readStations fills in the positions and costs of the sensors, where the settings give none.
func (s *settings) readStations(path string, content []byte, sensors []string) error {
	t, err := open(path, content)
	if err != nil {
		return err
	}
	if !isStations(t) {
		return input.Errorf("%s is no list of stations: it needs the columns name, and lat and lon, x and y, or cost", path)
	}
	find := func(key *regexp.Regexp) int { return slices.IndexFunc(t.Keys, key.MatchString) }
	texts, err := t.ReadRows(find(nameKey))
	if err != nil {
		return err
	}
	coordinates, first, second, cost := degrees, find(latitudeKey), find(longitudeKey), find(costKey)
	if min(first, second) < 0 {
		coordinates, first, second = metres, find(xKey), find(yKey)
	}
	if err := t.CheckNumbers(slices.DeleteFunc([]int{first, second, cost}, func(c int) bool { return c < 0 })); err != nil {
		return err
	}
	var positions, costs []string
	names := table.Keys(texts[0])
	for _, sensor := range sensors {
		r := slices.Index(names, table.Key(sensor))
		if r < 0 {
			return input.Errorf("%s %w %q", path, errOtherStations, sensor)
		}
		if min(first, second) >= 0 {
			positions = append(positions, fmt.Sprintf("%s=%v %v", sensor, t.Rows[r][first], t.Rows[r][second]))
		}
		if cost >= 0 && !math.IsNaN(t.Rows[r][cost]) {
			costs = append(costs, fmt.Sprintf("%s=%v", sensor, t.Rows[r][cost]))
		}
	}
	if s.Positions == nil {
		s.Positions, s.Coordinates = positions, coordinates
	}
	if s.Costs == nil {
		s.Costs = costs
	}
	return nil
}

// The values of the setting coordinates.
const (
	degrees = "degrees"
	metres  = "metres"
)

// layout reads the setting positions.
func (s settings) layout(sensors []string) (l network.Layout, err error) {
	if len(s.Positions) == 0 {
		return l, nil
	}
	l.Degrees = s.Coordinates != metres
	byKey := map[string][2]float64{}
	for _, entry := range s.Positions {
		var p [2]float64
		at := strings.LastIndex(entry, "=")
		_, err := fmt.Sscan(entry[at+1:], &p[0], &p[1])
		if at < 0 || err != nil || !(math.Hypot(p[0], p[1]) < math.MaxFloat64) {
			return l, input.Errorf("a position is written name=52.5 13.4, unlike %q", entry)
		}
		if l.Degrees && (math.Abs(p[0]) > 90 || math.Abs(p[1]) > 360) {
			return l, input.Errorf("%q is not a latitude and a longitude: correct it, or set coordinates to metres", entry)
		}
		byKey[table.Key(entry[:at])] = p
	}
	for _, sensor := range sensors {
		p, found := byKey[table.Key(sensor)]
		if !found {
			return l, input.Errorf("the sensor %q has no position: give every sensor one, or none", sensor)
		}
		l.Positions = append(l.Positions, p)
	}
	return l, nil
}
