package geo

import (
	"math"
	"slices"
)

// The WGS 84 ellipsoid, to which satellite positions refer.
const (
	equatorialRadius = 6378137.0
	eccentricity2    = 6.69437999014e-3
	radiansPerDegree = math.Pi / 180
)

// curvatures returns the ellipsoid's radii of curvature along and across the meridian at a latitude.
func curvatures(latitude float64) (along, across float64) {
	sin := math.Sin(latitude * radiansPerDegree)
	w := 1 - eccentricity2*sin*sin
	across = equatorialRadius / math.Sqrt(w)
	return across * (1 - eccentricity2) / w, across
}

// Distance is the number of metres between two positions. For degrees it is the haversine formula with the
// ellipsoid's curvatures at the middle latitude, which is within a metre of the geodesic up to 100 km.
func (c Coordinates) Distance(a, b [2]float64) float64 {
	if c == Metres {
		return math.Hypot(a[0]-b[0], a[1]-b[1])
	}
	along, across := curvatures((a[0] + b[0]) / 2)
	north := along / across * math.Sin((a[0]-b[0])*radiansPerDegree/2)
	east := math.Sin((a[1] - b[1]) * radiansPerDegree / 2)
	haversine := north*north + math.Cos(a[0]*radiansPerDegree)*math.Cos(b[0]*radiansPerDegree)*east*east
	return 2 * across * math.Asin(math.Sqrt(max(0, min(1, haversine))))
}

// A Point is a place on a [Plane]: metres east and north of its origin, or along x and y.
type Point struct{ X, Y float64 }

// Distance is the number of metres to another point.
func (p Point) Distance(q Point) float64 {
	return math.Sqrt((p.X-q.X)*(p.X-q.X) + (p.Y-q.Y)*(p.Y-q.Y))
}

// A Plane is a flat map of the surroundings of an origin.
type Plane struct {
	Coordinates Coordinates
	Origin      [2]float64
	east, north float64 // metres per degree
}

// NewPlane returns the map around an origin.
func NewPlane(c Coordinates, origin [2]float64) Plane {
	along, across := curvatures(origin[0])
	return Plane{c, origin, across * radiansPerDegree * math.Cos(origin[0]*radiansPerDegree), along * radiansPerDegree}
}

// PlaneAround returns the map around the median of some positions, which a stray one does not move.
func PlaneAround(c Coordinates, positions [][2]float64) Plane {
	var origin [2]float64
	values := make([]float64, len(positions))
	for axis := range origin {
		for i, p := range positions {
			values[i] = p[axis]
		}
		slices.Sort(values)
		origin[axis] = values[len(values)/2]
	}
	return NewPlane(c, origin)
}

// Point puts a position on the map.
func (p Plane) Point(position [2]float64) Point {
	first, second := position[0]-p.Origin[0], position[1]-p.Origin[1]
	if p.Coordinates == Metres {
		return Point{first, second}
	}
	return Point{wrap(second) * p.east, first * p.north}
}

// Position is the inverse of [Plane.Point].
func (p Plane) Position(at Point) [2]float64 {
	if p.Coordinates == Metres {
		return [2]float64{p.Origin[0] + at.X, p.Origin[1] + at.Y}
	}
	return [2]float64{p.Origin[0] + at.Y/p.north, wrap(p.Origin[1] + at.X/p.east)}
}

// wrap brings a longitude between -180 and 180.
func wrap(degrees float64) float64 {
	return degrees - 360*math.RoundToEven(degrees/360)
}
