package sensors

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/sensors/network"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A station is one sensor's part of a result.
type station struct {
	Sensor   string  `json:"sensor"`
	Estimate float64 `json:"estimate"`
	SD       float64 `json:"sd"`
	Status   string  `json:"status"`
}

// Export implements [plugin.Exporter] with a table of the stations, and a GeoJSON map if their positions are in degrees.
func (domain) Export(_ context.Context, request plugin.ExportRequest) (plugin.Files, error) {
	estimate, estimateErr := array.Values[float64](request.Estimate)
	sd, sdErr := array.Values[float64](request.SD)
	layout, layoutErr := network.LayoutOf(request.Case)
	if err := cmp.Or(estimateErr, sdErr, layoutErr); err != nil {
		return nil, err
	}
	stations := make([]station, len(estimate))
	for j := range stations {
		stations[j] = station{request.Case.Actions[j].Name, estimate[j], sd[j], statuses[roleOf(j, request.Case, request.Measured)]}
	}
	table, err := asCSV(stations)
	files := plugin.Files{"estimate.csv": table}
	if err == nil && layout.Degrees {
		files["estimate.geojson"], err = asGeoJSON(stations, layout.Positions)
	}
	return files, err
}

func asCSV(stations []station) ([]byte, error) {
	rows := [][]string{{"sensor", "estimate", "sd", "status"}}
	for _, s := range stations {
		rows = append(rows, []string{api.TextCell(s.Sensor), fmt.Sprint(s.Estimate), fmt.Sprintf("%.4g", s.SD), s.Status})
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}

func asGeoJSON(stations []station, positions [][2]float64) ([]byte, error) {
	var features []geo.Feature
	for j, s := range stations {
		features = append(features, geo.NewFeature(geo.PointAt(positions[j]), s))
	}
	return geo.Collection(features)
}
