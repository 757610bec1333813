package survey

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

var extensions = []string{".csv", ".tsv"}

const defaultGroupRows = 10

// Instrument replays the rows of a table.
var Instrument = plugin.Definition{
	Info: plugin.Info{
		Name: "rf-replay", Version: "2", Kind: plugin.KindInstrument, Models: []string{rss.Model}, Lookup: true, Light: true,
		Summary: "replays a table of signal strengths, a row for each case",
		Settings: []plugin.Setting{
			{Name: "position", Type: plugin.Strings, Summary: "the columns of latitude and longitude, or of x and y; recognised by default"},
			{Name: "coordinates", Type: plugin.String, Choices: []string{"degrees", "metres"}, Summary: "the unit of the position; recognised by default"},
			{Name: "sensors", Type: plugin.Strings, Summary: "the columns of levels, in the order of their IDs; by default all of them, by name"},
			{Name: "missing", Type: plugin.Floats, Summary: "values that mean no reading, as an empty cell does"},
			{Name: "blank", Type: plugin.String, Choices: []string{blankSilent, blankUnavailable}, Operational: true, Summary: "whether a sensor with an empty cell heard nothing, or was down or not asked"},
			{Name: "ground", Type: plugin.String, Default: anywhere, Choices: []string{anywhere, area, surveyed}, Summary: "where transmitters may be: anywhere near the receivers, within the area of a grid, or on surveyed ground"},
			{Name: "track", Type: plugin.Bool, Default: false, Summary: "the rows of a group are the fixes of a track, and each starts from the one before it"},
			{Name: "group", Type: plugin.String, Summary: `the column of groups; by default "group", if there is one`},
			{Name: "group_rows", Type: plugin.Int, Default: defaultGroupRows, Min: new(1.0), Summary: "without that column, how many neighbouring rows form a group"},
			{Name: "receivers", Type: plugin.File, Operational: true, Summary: "a table with the name and position of each receiver, for maps; by default they are placed by their levels"},
			{Name: "costs", Type: plugin.Strings, Summary: "sensors that do not cost 1, each as name=cost"},
			{Name: "exclusive", Type: plugin.Strings, Summary: `sensors that only one run may use at a time, or "all"`},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		var s settings
		if err := config.Decode(&s); err != nil {
			return nil, err
		}
		if len(s.Position) != 0 && (len(s.Position) != 2 || table.Key(s.Position[0]) == table.Key(s.Position[1])) {
			return nil, input.Errorf("position must name two columns, such as [lat, lon], not %q", s.Position)
		}
		return &recorded.Instrument{Extensions: extensions, Read: s.readFile}, nil
	},
}

func (s settings) readFile(path string) (*recorded.File, error) {
	v, err := read(path, s)
	if err != nil {
		return nil, err
	}
	if err := v.checkMarks(); err != nil {
		return nil, err
	}
	if len(s.Sensors) == 0 {
		v.reorder(v.byName())
		s.Sensors = v.sensors
	}
	actions, err := table.Actions(s.Sensors, s.Costs, s.Exclusive)
	if err != nil {
		return nil, err
	}
	file := &recorded.File{
		Case:   plugin.Case{Model: rss.Model, Geometry: v.geometry(), Unit: "receivers", Actions: actions, Shape: []int{2}, Setup: v.coordinates.Bundle(), Components: v.coordinates.Components()},
		Values: v.values(), Truth: v.truth,
		Down: func(row, sensor int) bool { return v.levels[row][sensor] == unavailable },
	}
	file.Case.Anywhere, file.Case.Series, file.Case.Caveats = s.Ground == anywhere, s.Track, s.caveats()
	if len(s.Costs) > 0 {
		file.Case.Unit = "cost units"
	}
	file.Groups, file.Digests = v.identify(s.GroupRows)
	return file, nil
}

// geometry tells sets of sensors apart, and their orders, since those give the IDs.
func (v *survey) geometry() string {
	keys := table.Keys(v.sensors)
	return fmt.Sprintf("%d sensors (%s to %s, set %.8s), in %s", len(keys), keys[0], keys[len(keys)-1], recorded.Hash([]byte(strings.Join(keys, "\n"))), v.coordinates)
}

func (v *survey) values() array.Bundle {
	levels := slices.Concat(v.levels...)
	missing := make([]uint8, len(levels))
	for i, level := range levels {
		if !isLevel(level) {
			levels[i], missing[i] = 0, 1
		}
	}
	return array.Bundle{"rss": array.New(levels, len(v.levels), len(v.sensors)), "missing": array.New(missing, len(v.levels), len(v.sensors))}
}

func (v *survey) truth(row int) (plugin.Truth, error) {
	position := v.positions[row]
	if math.IsNaN(position[0] + position[1]) {
		return plugin.Truth{}, input.Errorf("line %d has no position, so it cannot be judged: fill in %q and %q, or remove the row",
			v.lines[row], v.position[0], v.position[1])
	}
	return plugin.Truth{Value: array.New(position[:])}, nil
}
