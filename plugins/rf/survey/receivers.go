package survey

import (
	"errors"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// ParseReceivers reads a table with the name and the position of each receiver. The result is by [table.Key].
func ParseReceivers(content []byte) (map[string][2]float64, error) {
	const path = "the table of receivers"
	t, err := table.Parse(path, content, settings{}.isHeader)
	if errors.Is(err, table.ErrNoHeader) {
		return nil, input.Errorf("%s needs a column of names, and columns named lat and lon, or x and y", path)
	}
	if err != nil {
		return nil, err
	}
	position, err := findPosition(t, nil)
	if err != nil {
		return nil, err
	}
	name := slices.IndexFunc(t.Header, func(h string) bool { return hasAny(h, append([]string{"name", "id"}, senderWords...)) })
	if name < 0 || slices.Contains(position.columns[:], name) {
		name = 0
	}
	names, err := t.ReadRows(name)
	if err != nil {
		return nil, err
	}
	if err := t.CheckNumbers(position.columns[:]); err != nil {
		return nil, err
	}
	v := &survey{path: path, lines: t.Lines}
	for _, row := range t.Rows {
		v.positions = append(v.positions, [2]float64(table.Pick(row, position.columns[:])))
	}
	if err := v.settleCoordinates(t, position, ""); err != nil {
		return nil, err
	}
	receivers := map[string][2]float64{}
	for r, p := range v.positions {
		if !math.IsNaN(p[0] + p[1]) {
			receivers[table.Key(names[0][r])] = p
		}
	}
	return receivers, nil
}
