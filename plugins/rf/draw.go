package rf

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/antenna"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

var metreAxes = [2]plugin.Component{{Name: "x", Unit: "m"}, {Name: "y", Unit: "m"}}

// Draw shows the circle of a bound on the distance. Degrees are drawn as metres from a round place nearby, which
// the rounds of a run nearly always share.
func (in surveyInstrument) Draw(_ context.Context, request plugin.DrawRequest) (plugin.Scene, error) {
	coordinates, err := geo.ParseSetup(request.Case.Setup)
	if err != nil {
		return plugin.Scene{}, err
	}
	estimate, err := rss.Positions(request.Estimate)
	if err != nil {
		return plugin.Scene{}, err
	}
	at := estimate[0]
	shown := rounded(at, 1e1)
	scene, plane, place := plugin.Scene{Axes: metreAxes}, geo.Plane{}, fmt.Sprintf("x = %.1f, y = %.1f", shown[0], shown[1])
	if coordinates == geo.Degrees {
		origin := at
		if truth, err := rss.Positions(request.Truth); err == nil {
			origin = truth[0]
		}
		origin, shown = rounded(origin, 1e1), rounded(at, 1e7)
		plane, place = geo.NewPlane(coordinates, origin), fmt.Sprintf("latitude %.7f°, longitude %.7f°", shown[0], shown[1])
		scene.Axes = [2]plugin.Component{{Name: fmt.Sprintf("east of %g°", origin[1]), Unit: "m"}, {Name: fmt.Sprintf("north of %g°", origin[0]), Unit: "m"}}
	}
	scene.Sentence = "estimated at " + place
	scene.Layers = addPositions(nil, "surveyed ground", plugin.RoleLandmark, request.Case.Setup[rss.SurveyedPlaces], plane)
	surveyed, _ := rss.Positions(request.Case.Setup[rss.SurveyedPlaces]) // not every sampler gives them
	radius, bounded := request.Bounds[rss.Distance.Info.Name]
	if bounded {
		// The circle around the printed position must hold the certified one.
		scene.Sentence = fmt.Sprintf("within %s m of %s", roundedUp(radius+coordinates.Distance(at, shown)), place)
	}
	// An early circle around the whole survey would only make the map small.
	tells := surveyed == nil || slices.ContainsFunc(surveyed, func(p [2]float64) bool { return coordinates.Distance(at, p) > radius })
	if bounded && (tells || request.Certified) {
		centre, region := plane.Point(at), regionLayer(request)
		region.Circles = []plugin.Circle{{X: centre.X, Y: centre.Y, Radius: radius}}
		scene.Layers = append(scene.Layers, region)
	}
	label := "transmitter"
	if truth, err := rss.Positions(request.Truth); err == nil {
		if miss := coordinates.Distance(at, truth[0]); bounded && miss > radius {
			scene.Sentence += fmt.Sprintf("; the transmitter lies outside that circle, %s m away", roundedUp(miss))
			label += ", outside the circle"
		}
		if metres, off := offSurvey(truth[0], surveyed, plane); off {
			scene.Sentence += fmt.Sprintf("; the transmitter lies %s m outside the surveyed ground", roundedUp(metres))
			label += ", off the survey"
		}
	}
	receivers, err := in.receivers(request.Case, request.Measured)
	scene.Layers = slices.Concat(scene.Layers, receiverLayers(receivers, plane), positionLayers(request, label, plane))
	return scene, err
}

// Draw shows the part of a ring that bounds on both the angle and the radius enclose.
func (antennaInstrument) Draw(_ context.Context, request plugin.DrawRequest) (plugin.Scene, error) {
	estimate, err := rss.Positions(request.Estimate)
	if err != nil {
		return plugin.Scene{}, err
	}
	radius, bearing := polar(estimate[0])
	shown := rounded([2]float64{bearing, radius}, 1e1)
	place := fmt.Sprintf("a bearing of %.1f° and a range of %.1f m", shown[0], shown[1])
	scene := plugin.Scene{Axes: metreAxes, Sentence: "estimated at " + place}
	label := "transmitter"
	if sector, bounded := sectorAround(estimate[0], request.Bounds); bounded {
		region, half, metres := regionLayer(request), min(request.Bounds[antenna.Angle.Info.Name], 180), request.Bounds[antenna.Radius.Info.Name]
		region.Sectors = []plugin.Sector{sector}
		scene.Sentence = fmt.Sprintf("within %s° and %s m of %s", roundedUp(half+math.Abs(bearing-shown[0])), roundedUp(metres+math.Abs(radius-shown[1])), place)
		scene.Layers = []plugin.Layer{region}
		if truth, err := rss.Positions(request.Truth); err == nil {
			trueRadius, trueBearing := polar(truth[0])
			if math.Abs(trueRadius-radius) > metres || math.Abs(math.Remainder(trueBearing-bearing, 360)) > half {
				scene.Sentence += "; the transmitter lies outside that sector"
				label += ", outside the sector"
			}
		}
	}
	scene.Layers = append(scene.Layers, plugin.Layer{Label: "antenna array", Role: plugin.RoleMeasured, Points: []plugin.Point{{}}})
	scene.Layers = append(scene.Layers, positionLayers(request, label, geo.Plane{})...)
	return scene, nil
}

// rounded rounds a pair to multiples of 1/steps.
func rounded(pair [2]float64, steps float64) [2]float64 {
	return [2]float64{math.Round(pair[0]*steps) / steps, math.Round(pair[1]*steps) / steps}
}

func polar(position [2]float64) (radius, degrees float64) {
	return math.Hypot(position[0], position[1]), math.Atan2(position[1], position[0]) * 180 / math.Pi
}

// sectorAround is the region that bounds on both the angle and the radius enclose.
func sectorAround(estimate [2]float64, bounds map[string]float64) (sector plugin.Sector, bounded bool) {
	degrees, hasAngle := bounds[antenna.Angle.Info.Name]
	metres, hasRadius := bounds[antenna.Radius.Info.Name]
	radius, bearing := polar(estimate)
	half := min(degrees, 180)
	return plugin.Sector{Inner: max(radius-metres, 0), Outer: radius + metres, Start: bearing - half, End: bearing + half}, hasAngle && hasRadius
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

func positionLayers(request plugin.DrawRequest, truthLabel string, plane geo.Plane) []plugin.Layer {
	layers := addPositions(nil, "posterior sample", plugin.RoleSample, request.Samples, plane)
	layers = addPositions(layers, truthLabel, plugin.RoleTruth, request.Truth, plane)
	return addPositions(layers, "estimate", plugin.RoleEstimate, request.Estimate, plane)
}

// addPositions adds a layer of points, unless the array is missing.
func addPositions(layers []plugin.Layer, label string, role plugin.Role, a array.Array, plane geo.Plane) []plugin.Layer {
	positions, err := rss.Positions(a)
	if err != nil {
		return layers
	}
	layer := plugin.Layer{Label: label, Role: role}
	for _, position := range positions {
		at := plane.Point(position)
		layer.Points = append(layer.Points, plugin.Point{X: at.X, Y: at.Y})
	}
	return append(layers, layer)
}
