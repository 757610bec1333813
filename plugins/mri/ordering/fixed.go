// Package ordering holds the policies that choose the lines of a Cartesian scan.
package ordering

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func define(name, summary string, settings []plugin.Setting, create func(plugin.Config) (any, error)) plugin.Definition {
	return plugin.Definition{
		Info: plugin.Info{
			Name: name, Version: "1", Kind: plugin.KindPolicy, Models: []string{cartesian.Model}, Summary: summary, Settings: settings,
		},
		New: func(_ context.Context, config plugin.Config) (any, error) { return create(config) },
	}
}

// CentreOut takes the lines by their distance from the centre, so each round raises the resolution.
var CentreOut = define("centre-out", "lines by their distance from the centre", nil, func(plugin.Config) (any, error) {
	return fixed(outwards), nil
})

// Equispaced takes a block of central lines, and then keeps the others as evenly spaced as a growing set can be.
var Equispaced = define("equispaced", "a central block, then evenly spaced lines",
	[]plugin.Setting{{Name: "centre", Type: plugin.Int, Default: 8, Min: new(1.0), Summary: "the lines in the central block, or on each side of it in 3-D"}},
	func(config plugin.Config) (any, error) {
		var settings struct{ Centre int }
		err := config.Decode(&settings)
		return fixed(func(lines []int, s cartesian.Setup) []int {
			if s.Is3D() {
				return lattice(lines, s, settings.Centre)
			}
			return fill(outwards(lines, s), settings.Centre, func(int) float64 { return 1 })
		}), err
	})

// A fixed policy puts the lines of a case in an order that depends on nothing measured.
type fixed func(lines []int, s cartesian.Setup) []int

func (order fixed) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	setup, err := cartesian.SetupOf(request.Case)
	if err != nil {
		return nil, err
	}
	lines := request.Case.Untaken(nil)[:len(request.Case.Actions)/setup.Passes()]
	return request.Case.Afford(withAverages(order(lines, setup), setup), request.Measured.Actions, request.Budget), nil
}

func outwards(lines []int, s cartesian.Setup) []int {
	return sortedBy(lines, func(line int) float64 { return radius(s, line) })
}

// radius is a line's frequency, in steps of the phase axis.
func radius(s cartesian.Setup, line int) float64 {
	phase, partition := s.Frequency(line)
	return math.Hypot(float64(phase), float64(partition)/s.SlabOverPhase())
}

// sortedBy orders lines by a key, and those with the same key by their number.
func sortedBy(lines []int, key func(line int) float64) []int {
	keys := make(map[int]float64, len(lines))
	for _, line := range lines {
		keys[line] = key(line)
	}
	slices.SortFunc(lines, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
	return lines
}

func distance(a, b int) int { return max(a-b, b-a) }
