package rf

import (
	"context"
	"fmt"
	"math"

	"github.com/suffice-acq/suffice/plugins/rf/antenna"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

var metreAxes = [2]plugin.Component{{Name: "x", Unit: "m"}, {Name: "y", Unit: "m"}}

// Draw shows the circle of a bound on the distance. Degrees are drawn as metres from a round place nearby, which
// the rounds of a run nearly always share.
func (surveyInstrument) Draw(_ context.Context, request plugin.DrawRequest) (plugin.Scene, error) {
	coordinates, err := rss.ParseSetup(request.Case.Setup)
	if err != nil {
		return plugin.Scene{}, err
	}
	estimate, err := rss.Positions(request.Estimate)
	if err != nil {
		return plugin.Scene{}, err
	}
	at := estimate[0]
	scene, plane, place := plugin.Scene{Axes: metreAxes}, rss.Plane{}, fmt.Sprintf("x = %.1f, y = %.1f", at[0], at[1])
	if coordinates == rss.Degrees {
		origin := at
		if truth, err := rss.Positions(request.Truth); err == nil {
			origin = truth[0]
		}
		origin = [2]float64{math.Round(origin[0]*10) / 10, math.Round(origin[1]*10) / 10}
		plane, place = rss.NewPlane(coordinates, origin), fmt.Sprintf("latitude %.5f°, longitude %.5f°", at[0], at[1])
		scene.Axes = [2]plugin.Component{{Name: fmt.Sprintf("east of %g°", origin[1]), Unit: "m"}, {Name: fmt.Sprintf("north of %g°", origin[0]), Unit: "m"}}
	}
	scene.Sentence = "estimated at " + place
	if radius, bounded := request.Bounds[rss.Distance.Info.Name]; bounded {
		centre, region := plane.Point(at), regionLayer(request)
		region.Circles = []plugin.Circle{{X: centre.X, Y: centre.Y, Radius: radius}}
		scene.Sentence, scene.Layers = fmt.Sprintf("within %s m of %s", roundedUp(radius), place), []plugin.Layer{region}
	}
	scene.Layers = append(scene.Layers, positionLayers(request, plane)...)
	return scene, nil
}

// Draw shows the part of a ring that bounds on both the angle and the radius enclose.
func (antennaInstrument) Draw(_ context.Context, request plugin.DrawRequest) (plugin.Scene, error) {
	estimate, err := rss.Positions(request.Estimate)
	if err != nil {
		return plugin.Scene{}, err
	}
	radius, bearing := math.Hypot(estimate[0][0], estimate[0][1]), math.Atan2(estimate[0][1], estimate[0][0])*180/math.Pi
	place := fmt.Sprintf("a bearing of %.1f° and a range of %.1f m", bearing, radius)
	scene := plugin.Scene{Axes: metreAxes, Sentence: "estimated at " + place}
	degrees, hasAngle := request.Bounds[antenna.Angle.Info.Name]
	metres, hasRadius := request.Bounds[antenna.Radius.Info.Name]
	if hasAngle && hasRadius {
		half, region := min(degrees, 180), regionLayer(request)
		region.Sectors = []plugin.Sector{{Inner: max(radius-metres, 0), Outer: radius + metres, Start: bearing - half, End: bearing + half}}
		scene.Sentence, scene.Layers = fmt.Sprintf("within %s° and %s m of %s", roundedUp(half), roundedUp(metres), place), []plugin.Layer{region}
	}
	scene.Layers = append(scene.Layers, plugin.Layer{Label: "antenna array", Role: plugin.RoleMeasured, Points: []plugin.Point{{}}})
	scene.Layers = append(scene.Layers, positionLayers(request, rss.Plane{})...)
	return scene, nil
}

// roundedUp writes a bound to three figures, and never makes it tighter.
func roundedUp(bound float64) string {
	if bound <= 0 {
		return "0"
	}
	decimals := max(0, 2-int(math.Floor(math.Log10(bound))))
	return fmt.Sprintf("%.*f", decimals, math.Ceil(bound*math.Pow10(decimals))/math.Pow10(decimals))
}

func regionLayer(request plugin.DrawRequest) plugin.Layer {
	if request.Certified {
		return plugin.Layer{Label: "certified region", Role: plugin.RoleRegion}
	}
	return plugin.Layer{Label: "provisional region", Role: plugin.RoleRegion}
}

func positionLayers(request plugin.DrawRequest, plane rss.Plane) (layers []plugin.Layer) {
	add := func(label string, role plugin.Role, a array.Array) {
		positions, err := rss.Positions(a)
		if err != nil { // it is missing
			return
		}
		layer := plugin.Layer{Label: label, Role: role}
		for _, position := range positions {
			at := plane.Point(position)
			layer.Points = append(layer.Points, plugin.Point{X: at.X, Y: at.Y})
		}
		layers = append(layers, layer)
	}
	add("posterior sample", plugin.RoleSample, request.Samples)
	add("transmitter", plugin.RoleTruth, request.Truth)
	add("estimate", plugin.RoleEstimate, request.Estimate)
	return layers
}
