package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Actions makes an action of each sensor's column. Costs are written name=2.5, and are otherwise 1.
// Exclusive names the sensors that only one run may use at a time, or is "all".
func Actions(sensors, costs, exclusive []string) ([]plugin.Action, error) {
	actions := make([]plugin.Action, len(sensors))
	for j, name := range sensors {
		actions[j] = plugin.Action{ID: j, Cost: 1, Name: name}
		if slices.Equal(exclusive, []string{"all"}) {
			actions[j].Exclusive = Key(name)
		}
	}
	known := Keys(sensors)
	named := func(name string) (*plugin.Action, error) {
		if j := slices.Index(known, Key(name)); j >= 0 {
			return &actions[j], nil
		}
		return nil, input.Unknown("sensor", name, sensors)
	}
	for _, entry := range costs {
		at := strings.LastIndex(entry, "=")
		cost, ok := Number(strings.TrimSpace(entry[at+1:]))
		if at < 0 || !ok || !(cost > 0) {
			return nil, input.Errorf("a cost is written name=2.5, and is above 0, unlike %q", entry)
		}
		action, err := named(entry[:at])
		if err != nil {
			return nil, err
		}
		action.Cost = cost
	}
	if slices.Equal(exclusive, []string{"all"}) {
		return actions, nil
	}
	for _, name := range exclusive {
		action, err := named(name)
		if err != nil {
			return nil, err
		}
		action.Exclusive = Key(name)
	}
	return actions, nil
}

// Setting writes an instrument's setting that lists texts, as YAML of several short lines.
func Setting(name, comment string, texts []string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "  %s: [  # %s\n", name, comment)
	for line := range slices.Chunk(texts, max(1, 100/(len(texts[0])+8))) {
		b.WriteString("   ")
		for _, text := range line {
			b.WriteString(" " + strconv.Quote(text) + ",")
		}
		b.WriteString("\n")
	}
	return b.String() + "    ]\n"
}
