package readings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/sensors/network"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

var extensions = []string{".csv", ".tsv"}

// Info is what the instrument declares.
var Info = plugin.Info{
	Name: "sensors-replay", Domain: "sensors", Version: "1", Kind: plugin.KindInstrument, Models: []string{network.Model},
	Lookup: true, Light: true, Direct: true,
	Summary: "replays a table of readings, with a row for each time and a column for each sensor",
	Settings: []plugin.Setting{
		{Name: "sensors", Type: plugin.Strings, Summary: "the columns of readings, in the order of their IDs; by default all of them, by name"},
		{Name: "unit", Type: plugin.String, Operational: true, Summary: "of the readings, for sentences and pictures"},
		{Name: "stations", Type: plugin.File, Summary: "a table of the sensors' names, with lat and lon, x and y, or cost"},
		{Name: "positions", Type: plugin.Strings, Summary: "in place of stations: of every sensor, each as name=52.5 13.4"},
		{Name: "coordinates", Type: plugin.String, Default: degrees, Choices: []string{degrees, metres}, Summary: "of the positions: latitude and longitude, or x and y"},
		{Name: "costs", Type: plugin.Strings, Summary: "sensors that do not cost 1, each as name=cost"},
		{Name: "exclusive", Type: plugin.Strings, Summary: `sensors that only one run may use at a time, or "all"`},
		{Name: "missing", Type: plugin.Floats, Summary: "values that mean no reading, as an empty cell does"},
		{Name: "value", Type: plugin.String, Summary: "the column of readings, in a table with a row for each reading"},
		{Name: "group", Type: plugin.String, Summary: `the column of groups; by default "group", if there is one`},
		{Name: "group_rows", Type: plugin.Int, Default: 7, Min: new(1.0), Summary: "without that column, how many consecutive times form a group"},
	},
}

type settings struct {
	Sensors     []string  `json:"sensors"`
	Unit        string    `json:"unit"`
	Positions   []string  `json:"positions"`
	Coordinates string    `json:"coordinates"`
	Costs       []string  `json:"costs"`
	Exclusive   []string  `json:"exclusive"`
	Missing     []float64 `json:"missing"`
	Value       string    `json:"value"`
	Group       string    `json:"group"`
	GroupRows   int       `json:"group_rows"`

	stations []byte
}

// An Instrument replays the rows of tables. An empty cell is a sensor that turns out to be down when it is asked.
type Instrument struct {
	*recorded.Instrument
	settings settings
}

// New makes the instrument.
func New(config plugin.Config) (Instrument, error) {
	var s settings
	err := config.Decode(&s)
	s.stations = config.Arrays["stations"].Bytes()
	return Instrument{&recorded.Instrument{Extensions: extensions, Read: s.readFile}, s}, err
}

func (s settings) readFile(path string) (*recorded.File, error) {
	r, err := read(path, s)
	if err != nil {
		return nil, err
	}
	if err := r.arrange(s.Sensors); err != nil {
		return nil, err
	}
	c, err := s.describe(r.sensors)
	if err != nil {
		return nil, err
	}
	values := slices.Concat(r.rows...)
	for i, x := range values {
		if math.IsNaN(x) {
			values[i] = 0
		}
	}
	file := &recorded.File{
		Case: c, Values: array.Bundle{network.Reading: array.New(values, len(r.rows), len(r.sensors))}, Digests: r.digests(), Times: r.times,
		Down:  func(row, sensor int) bool { return math.IsNaN(r.rows[row][sensor]) },
		Truth: func(row int) (plugin.Truth, error) { return plugin.TruthWithGaps(r.rows[row]) },
	}
	file.Groups = recorded.NameGroups(r.groups(s.GroupRows), file.Digests)
	return file, nil
}

// describe gives the case that every row is.
func (s settings) describe(sensors []string) (plugin.Case, error) {
	if len(s.stations) > 0 {
		t, err := open("the table of stations", s.stations)
		if err == nil {
			err = s.readStations(t, sensors)
		}
		if err != nil {
			return plugin.Case{}, err
		}
	}
	actions, err := table.Actions(sensors, s.Costs, s.Exclusive)
	if err != nil {
		return plugin.Case{}, err
	}
	layout, err := s.layout(sensors)
	keys := table.Keys(sensors)
	c := plugin.Case{
		Model: network.Model, Unit: "sensors", Actions: actions, Shape: []int{len(sensors)}, Setup: layout.Bundle(),
		Geometry: fmt.Sprintf("%d sensors (%s to %s, set %.8s)", len(keys), keys[0], keys[len(keys)-1], recorded.Hash([]byte(strings.Join(keys, "\n")))),
	}
	for _, name := range sensors {
		c.Components = append(c.Components, plugin.Component{Name: name, Unit: s.Unit})
	}
	if len(s.Costs) > 0 {
		c.Unit = "cost units"
	}
	return c, err
}
