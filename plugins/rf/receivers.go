package rf

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A receiver is a sensor of a case, and what a run had of it.
type receiver struct {
	plugin.Action
	position *[2]float64 // nil if it is unknown
	inferred bool        // the position comes from the levels, and not from the user
	reading  *rss.Reading
}

func (in surveyInstrument) receivers(c plugin.Case, measured plugin.Measurements) ([]receiver, error) {
	readings, err := rss.Readings(measured, len(c.Actions))
	if err != nil {
		return nil, err
	}
	receivers := make([]receiver, len(c.Actions))
	for i, r := range readings {
		receivers[r.Sensor].reading = &readings[i]
	}
	// Another sampler may have learned no positions.
	inferred, _ := rss.Positions(c.Setup[rss.Receivers])
	ids, _ := array.Get[int64](c.Setup, rss.ReceiverIDs, len(inferred))
	for j, action := range c.Actions {
		r := &receivers[j]
		r.Action = action
		if given, ok := in.positions[table.Key(action.Name)]; ok {
			r.position = &given
		} else if at := slices.Index(ids, int64(j)); at >= 0 {
			r.position, r.inferred = &inferred[at], true
		}
	}
	return receivers, nil
}

// receiverLayers shows those that were asked, were not, and were down. Only those are named, or names would hide the map.
func receiverLayers(receivers []receiver, plane geo.Plane) []plugin.Layer {
	layers := []plugin.Layer{
		{Label: "receiver not asked", Role: plugin.RoleUnmeasured},
		{Label: "receiver down", Role: plugin.RoleUnavailable},
		{Label: "receiver asked", Role: plugin.RoleMeasured, Unit: "dB"},
	}
	unasked, down, asked := &layers[0], &layers[1], &layers[2]
	for _, r := range receivers {
		if r.position == nil {
			continue
		}
		at, layer := plane.Point(*r.position), unasked
		point := plugin.Point{X: at.X, Y: at.Y}
		if r.Unavailable {
			layer, point.Name = down, r.Name
		}
		if r.reading != nil {
			layer = asked
		}
		if r.reading != nil && !r.reading.Missing {
			point.Value = &r.reading.Level
		}
		layer.Points = append(layer.Points, point)
	}
	if slices.ContainsFunc(receivers, func(r receiver) bool { return r.inferred }) {
		for i := range layers {
			layers[i].Label += " (placed by its levels)"
		}
	}
	return slices.DeleteFunc(layers, func(l plugin.Layer) bool { return len(l.Points) == 0 })
}

// offSurvey is how far a position lies from the surveyed places, if that is farther than they ever lie from each other.
func offSurvey(position [2]float64, surveyed [][2]float64, plane geo.Plane) (metres float64, off bool) {
	points := make([]geo.Point, len(surveyed))
	for i, place := range surveyed {
		points[i] = plane.Point(place)
	}
	nearest := func(to geo.Point, but int) float64 {
		least := math.Inf(1)
		for i, p := range points {
			if i != but {
				least = min(least, to.Distance(p))
			}
		}
		return least
	}
	if len(points) < 2 {
		return 0, false
	}
	gaps := make([]float64, len(points))
	for i, p := range points {
		gaps[i] = nearest(p, i)
	}
	slices.Sort(gaps)
	metres = nearest(plane.Point(position), -1)
	return metres, metres > 2*gaps[len(gaps)*9/10]
}
