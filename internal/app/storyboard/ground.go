package storyboard

import (
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/rf/antenna"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Ground says how to draw the positions and the bounds of one model.
type Ground struct {
	plane rss.Plane
	axes  [2]string
	array []rss.Point
	// region outlines where the transmitter is, given limits on the errors of an estimate. It may be empty.
	region func(estimate rss.Point, limits map[string]conformal.Number) []rss.Point
}

// NewGround returns the ground of a case. Degrees are drawn as metres from the estimate.
func NewGround(c plugin.Case, estimate array.Array) (Ground, error) {
	g := Ground{axes: [2]string{"x (m)", "y (m)"}, region: circle}
	if c.Model == antenna.Model {
		g.array, g.region = []rss.Point{{}}, sector
		return g, nil
	}
	if c.Model != rss.Model {
		return g, input.Errorf("only a run that locates a transmitter has a map, and this one is of %s; see suffice report", c.Model)
	}
	coordinates, err := rss.ParseSetup(c.Setup)
	if err != nil || coordinates == rss.Metres {
		return g, err
	}
	origin, err := rss.Positions(estimate)
	if err != nil {
		return g, err
	}
	g.plane = rss.NewPlane(coordinates, origin[0])
	g.axes = [2]string{fmt.Sprintf("metres east of %.5f°", origin[0][1]), fmt.Sprintf("metres north of %.5f°", origin[0][0])}
	return g, nil
}

func circle(estimate rss.Point, limits map[string]conformal.Number) []rss.Point {
	radius, ok := limits[rss.Distance.Info.Name]
	if !ok {
		return nil
	}
	return arc(estimate, float64(radius), 0, math.Pi)
}

// sector is part of a ring around the array. It takes a limit on both the angle and the radius.
func sector(estimate rss.Point, limits map[string]conformal.Number) []rss.Point {
	degrees, hasAngle := limits[antenna.Angle.Info.Name]
	metres, hasRadius := limits[antenna.Radius.Info.Name]
	if !hasAngle || !hasRadius {
		return nil
	}
	radius, bearing, half := math.Hypot(estimate.X, estimate.Y), math.Atan2(estimate.Y, estimate.X), min(float64(degrees), 180)*math.Pi/180
	outer, inner := arc(rss.Point{}, radius+float64(metres), bearing, half), arc(rss.Point{}, max(radius-float64(metres), 0), bearing, -half)
	return slices.Concat(outer, inner, outer[:1])
}

// arc runs from the angle middle − half to middle + half.
func arc(centre rss.Point, radius, middle, half float64) (points []rss.Point) {
	const steps = 60
	for i := -steps; i <= steps; i++ {
		sin, cos := math.Sincos(middle + half*float64(i)/steps)
		points = append(points, rss.Point{X: centre.X + radius*cos, Y: centre.Y + radius*sin})
	}
	return points
}
