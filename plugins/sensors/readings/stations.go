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
	stationsFile = regexp.MustCompile(`(?i)(stations|sensors|sites|positions|locations|coord).*\.[ct]sv$`)
)

// places are the columns that describe the sensor of each row. Each is -1 if the table lacks it.
type places struct {
	name, first, second, cost int
	coordinates               string
}

func placesOf(t *table.Table) places {
	p := places{nameColumn(t), find(t, latitudeKey), find(t, longitudeKey), find(t, costKey), degrees}
	if !p.hasPositions() {
		p.first, p.second, p.coordinates = find(t, xKey), find(t, yKey), metres
	}
	// Under any other header, names are text in the first column. A table of readings may have sensors called x and y.
	if first := t.FirstRow(); p.name < 0 && p.hasPositions() && first != nil && isName(first[0]) && t.Keys[0] != "group" {
		p.name = 0
	}
	return p
}

func isName(cell string) bool {
	_, isNumber := table.Number(cell)
	return !isNumber && !table.IsDate(cell)
}

func (p places) hasPositions() bool { return p.first >= 0 && p.second >= 0 }

func (p places) describeSensors() bool { return p.name >= 0 && (p.hasPositions() || p.cost >= 0) }

// isStations reports whether a table lists sensors with their positions or costs, and has no times.
func isStations(t *table.Table) bool {
	return placesOf(t).describeSensors() && calendarOf(t, -1, -1).date < 0
}

// stationLists gives the files that may list the stations: those with such a name in the data's folder, and the data itself.
func stationLists(data string) (paths []string) {
	folder := data
	info, err := os.Stat(data)
	isFile := err == nil && !info.IsDir()
	if isFile {
		folder = filepath.Dir(data)
	}
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed has none to offer
	for _, entry := range entries {
		if stationsFile.MatchString(entry.Name()) && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	if isFile {
		paths = append(paths, data)
	}
	return paths
}

// errOtherStations marks a list that lacks one of the table's sensors.
var errOtherStations = errors.New("does not list the sensor")

// readStations fills in the positions and costs of the sensors, where the settings give none.
func (s *settings) readStations(t *table.Table, sensors []string) error {
	p := placesOf(t)
	if !p.describeSensors() {
		return input.Errorf("%s is no list of stations: it needs the columns name, and lat and lon, x and y, or cost", t.Path)
	}
	texts, err := t.ReadRows(p.name)
	if err != nil {
		return err
	}
	if err := t.CheckNumbers(slices.DeleteFunc([]int{p.first, p.second, p.cost}, func(c int) bool { return c < 0 })); err != nil {
		return err
	}
	var positions, costs []string
	names := table.Keys(texts[0])
	for _, sensor := range sensors {
		r := slices.Index(names, table.Key(sensor))
		if r < 0 {
			return input.Errorf("%s %w %q", t.Path, errOtherStations, sensor)
		}
		if p.hasPositions() {
			positions = append(positions, fmt.Sprintf("%s=%v %v", sensor, t.Rows[r][p.first], t.Rows[r][p.second]))
		}
		if p.cost >= 0 && !math.IsNaN(t.Rows[r][p.cost]) {
			costs = append(costs, fmt.Sprintf("%s=%v", sensor, t.Rows[r][p.cost]))
		}
	}
	if s.Positions == nil {
		s.Positions, s.Coordinates = positions, p.coordinates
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
			return l, input.Errorf("a position is written name=52.5 13.4, unlike %q; a file of them goes in the setting stations", entry)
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
