package rf

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/antenna"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// newFeature says in the property "role" what the feature is.
func newFeature(role string, g *geo.Geometry, properties map[string]any) geo.Feature {
	properties["role"] = role
	return geo.NewFeature(g, properties)
}

// geoSector is a polygon that encloses a sector around the origin of a plane.
func geoSector(s plugin.Sector, plane geo.Plane) *geo.Geometry {
	const steps = 72
	step := (s.End - s.Start) / steps * math.Pi / 180
	arc := func(radius float64) (corners [][2]float64) {
		for i := range steps + 1 {
			sin, cos := math.Sincos(s.Start*math.Pi/180 + float64(i)*step)
			position := plane.Position(geo.Point{X: radius * cos, Y: radius * sin})
			// Longitudes go on past 180°, so that the ring does not wrap round the globe.
			corners = append(corners, [2]float64{plane.Origin[1] + math.Remainder(position[1]-plane.Origin[1], 360), position[0]})
		}
		return corners
	}
	outer, inner := arc(s.Outer/math.Cos(step/2)), arc(s.Inner)
	slices.Reverse(inner)
	if s.End-s.Start < 360 {
		return geo.Polygon(slices.Concat(outer, inner, outer[:1]))
	}
	outer[steps], inner[steps] = outer[0], inner[0]
	rings := [][][2]float64{outer}
	if s.Inner > 0 {
		rings = append(rings, inner)
	}
	return geo.Polygon(rings...)
}

// A result is what an export says of a run. A reconstruction has only its estimate.
type result struct {
	certificate api.Certificate
	estimate    [2]float64
	bounds      map[string]float64
}

func parseResult(request plugin.ExportRequest) (r result, err error) {
	estimate, err := rss.Positions(request.Estimate)
	if err != nil {
		return r, err
	}
	r.estimate, r.bounds = estimate[0], map[string]float64{}
	if len(request.Certificate) == 0 {
		return r, nil
	}
	if err := json.Unmarshal(request.Certificate, &r.certificate); err != nil {
		return r, fmt.Errorf("reading the certificate: %w", err)
	}
	for name, bound := range r.certificate.Bounds {
		if bound.IsFinite() {
			r.bounds[name] = float64(bound)
		}
	}
	if r.certificate.Outcome == api.Cleared && len(r.certificate.Bounds) == 0 { // under the guarantee thresholds
		for _, target := range r.certificate.Targets {
			r.bounds[target.Metric] = target.Threshold
		}
	}
	return r, nil
}

// features are the estimate at a position, and the certified region if there is one.
func (r result) features(position [2]float64, region *geo.Geometry, size map[string]any) []geo.Feature {
	c, about := r.certificate, map[string]any{"certified": region != nil}
	if c.ID != "" {
		about["run"], about["outcome"] = c.ID, c.Outcome
	}
	features := []geo.Feature{newFeature("estimate", geo.PointAt(position), about)}
	if region == nil {
		return features
	}
	size["alpha"], size["promise"], size["caveats"] = c.Alpha, c.Promise, c.Caveats
	return append(features, newFeature("region", region, size))
}

func geoJSON(features []geo.Feature) (plugin.Files, error) {
	encoded, err := geo.Collection(features)
	return plugin.Files{"estimate.geojson": encoded}, err
}

// Export writes a position in degrees as GeoJSON, with the certified circle and the receivers that were asked.
func (in surveyInstrument) Export(_ context.Context, request plugin.ExportRequest) (plugin.Files, error) {
	coordinates, err := geo.ParseSetup(request.Case.Setup)
	if err != nil || coordinates != geo.Degrees {
		return nil, err
	}
	r, err := parseResult(request)
	if err != nil {
		return nil, err
	}
	receivers, err := in.receivers(request.Case, request.Measured)
	if err != nil {
		return nil, err
	}
	var circle *geo.Geometry
	radius, bounded := r.bounds[rss.Distance.Info.Name]
	if bounded {
		circle = geoSector(plugin.Sector{Outer: max(radius, 0), End: 360}, geo.NewPlane(geo.Degrees, r.estimate))
	}
	features := r.features(r.estimate, circle, map[string]any{"radius_m": radius})
	for _, id := range request.Measured.Actions {
		features = append(features, receivers[id].feature())
	}
	return geoJSON(features)
}

func (r receiver) feature() geo.Feature {
	properties := map[string]any{"name": r.Name, "level_db": nil}
	if !r.reading.Missing {
		properties["level_db"] = r.reading.Level
	}
	if r.position == nil {
		return newFeature("receiver", nil, properties)
	}
	properties["position_inferred"] = r.inferred
	return newFeature("receiver", geo.PointAt(*r.position), properties)
}

// Export writes the position and the certified sector as GeoJSON, if the recording says where the array stands.
func (antennaInstrument) Export(_ context.Context, request plugin.ExportRequest) (plugin.Files, error) {
	if request.Case.Setup[antenna.Origin].IsZero() {
		return nil, nil
	}
	origin, err := array.Get[float64](request.Case.Setup, antenna.Origin, 2)
	if err != nil {
		return nil, err
	}
	r, err := parseResult(request)
	if err != nil {
		return nil, err
	}
	plane := geo.NewPlane(geo.Degrees, [2]float64(origin))
	var region *geo.Geometry
	if sector, bounded := sectorAround(r.estimate, r.bounds); bounded {
		region = geoSector(sector, plane)
	}
	size := map[string]any{"angle_deg": r.bounds[antenna.Angle.Info.Name], "radius_m": r.bounds[antenna.Radius.Info.Name]}
	features := r.features(plane.Position(geo.Point{X: r.estimate[0], Y: r.estimate[1]}), region, size)
	return geoJSON(append(features, newFeature("receiver", geo.PointAt(plane.Origin), map[string]any{"name": "antenna array"})))
}
