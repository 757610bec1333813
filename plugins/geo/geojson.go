package geo

import (
	"encoding/json"
	"math"
)

// A Feature is one of GeoJSON, as in RFC 7946.
type Feature struct {
	Type       string    `json:"type"`
	Geometry   *Geometry `json:"geometry"`
	Properties any       `json:"properties"`
}

// A Geometry has its longitudes first.
type Geometry struct {
	Type        string `json:"type"`
	Coordinates any    `json:"coordinates"`
}

// NewFeature takes nil for a geometry that is unknown.
func NewFeature(g *Geometry, properties any) Feature { return Feature{"Feature", g, properties} }

// PointAt is the geometry of a latitude and a longitude.
func PointAt(position [2]float64) *Geometry {
	return &Geometry{"Point", [2]float64{math.Remainder(position[1], 360), position[0]}}
}

// Polygon has an outer ring of (longitude, latitude), and one for each hole.
func Polygon(rings ...[][2]float64) *Geometry { return &Geometry{"Polygon", rings} }

// Collection is the content of a GeoJSON file.
func Collection(features []Feature) ([]byte, error) {
	encoded, err := json.Marshal(map[string]any{"type": "FeatureCollection", "features": features})
	return append(encoded, '\n'), err
}
