package antenna

import (
	"context"
	"fmt"
	"math"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Origin names the optional latitude and longitude of the array. With it, x runs east and y north.
const Origin = "origin"

// Instrument replays .npz files that hold the model's setup, y (case, action, element) and position (case, 2),
// and optionally group (case) and cost (action). An array named simulated marks made-up data.
var Instrument = plugin.Definition{
	Info: plugin.Info{
		Name: "antenna-replay", Version: "1", Kind: plugin.KindInstrument, Models: []string{Model},
		Summary: "replays the pilots that an antenna array received",
	},
	New: func(context.Context, plugin.Config) (any, error) {
		return &recorded.Instrument{Extensions: []string{".npz"}, Read: recorded.NPZ(parseFile)}, nil
	},
}

func parseFile(b array.Bundle) (*recorded.File, error) {
	s, err := parseSetup(b)
	if err != nil {
		return nil, err
	}
	y, err := array.Get[complex128](b, "y", array.Any, len(s.wavelengths), s.size())
	if err != nil {
		return nil, err
	}
	cases := b["y"].Len()
	if _, err := array.Get[float64](b, "position", cases, 2); err != nil && !b["position"].IsZero() {
		return nil, err
	}
	c := plugin.Case{Model: Model, Unit: "pilots", Shape: []int{2}, Setup: s.bundle(), Components: geo.Metres.Components()}
	c.Geometry = fmt.Sprintf("%d elements, %d pilots, setup %.4x", s.size(), len(s.wavelengths), c.Setup.Digest())
	if !b[Origin].IsZero() {
		origin, err := array.Get[float64](b, Origin, 2)
		if err != nil || !(math.Abs(origin[0]) <= 90 && math.Abs(origin[1]) <= 360) {
			return nil, input.Errorf("the array %q must hold a latitude and a longitude", Origin)
		}
		c.Setup[Origin] = array.New(origin)
	}
	if !b["simulated"].IsZero() {
		c.Caveats = []string{"the array and its surroundings are simulated"}
	}
	if c.Actions, err = recorded.Actions(len(s.wavelengths), b["cost"]); err != nil {
		return nil, err
	}
	return recorded.FromArrays(c, array.New(y, b["y"].Shape()...), b["position"], "position", b["group"])
}
