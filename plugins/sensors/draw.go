package sensors

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/plugins/sensors/network"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Draw implements [plugin.Drawer] with a map of the stations, if their positions are known.
func (domain) Draw(_ context.Context, request plugin.DrawRequest) (plugin.Scene, error) {
	estimate, err := array.Values[float64](request.Estimate)
	if err != nil {
		return plugin.Scene{}, err
	}
	layout, err := network.LayoutOf(request.Case)
	if err != nil {
		return plugin.Scene{}, err
	}
	unit := network.Mean.Info.UnitIn(request.Case)
	amount := func(x float64) string { return strings.TrimSpace(fmt.Sprintf("%.4g %s", x, unit)) }
	highest := floats.MaxIdx(estimate)
	scene := plugin.Scene{Sentence: fmt.Sprintf("the map has a mean of about %s, and is highest at %s with about %s",
		amount(stat.Mean(estimate, nil)), request.Case.Actions[highest].Name, amount(estimate[highest]))}
	if layout.Positions == nil {
		return scene, nil
	}
	scene.Axes = [2]plugin.Component{{Name: "x", Unit: "m"}, {Name: "y", Unit: "m"}}
	if layout.Degrees {
		origin := request.Case.Actions[0].Name
		scene.Axes = [2]plugin.Component{{Name: "east of " + origin, Unit: "km"}, {Name: "north of " + origin, Unit: "km"}}
	}
	for _, role := range []plugin.Role{plugin.RoleUnmeasured, plugin.RoleUnavailable, plugin.RoleMeasured} {
		layer := plugin.Layer{Label: statuses[role], Role: role, Unit: unit}
		for j, p := range layout.Plane() {
			if roleOf(j, request.Case, request.Measured) != role {
				continue
			}
			point := plugin.Point{X: p[0], Y: p[1], Name: request.Case.Actions[j].Name}
			if role != plugin.RoleUnavailable { // of which nothing is promised
				point.Value = &estimate[j]
			}
			layer.Points = append(layer.Points, point)
		}
		if layer.Points != nil {
			scene.Layers = append(scene.Layers, layer)
		}
	}
	return scene, nil
}

var statuses = map[plugin.Role]string{plugin.RoleMeasured: "read", plugin.RoleUnmeasured: "estimated", plugin.RoleUnavailable: "down"}

func roleOf(sensor int, c plugin.Case, measured plugin.Measurements) plugin.Role {
	switch {
	case slices.Contains(measured.Actions, sensor):
		return plugin.RoleMeasured
	case c.Actions[sensor].Unavailable, slices.Contains(measured.Unavailable, sensor):
		return plugin.RoleUnavailable
	}
	return plugin.RoleUnmeasured
}
