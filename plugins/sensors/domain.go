// Package sensors is the domain of sensor networks: a few stations are read, and the map of them all is certified.
package sensors

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/sensors/field"
	"github.com/suffice-acq/suffice/plugins/sensors/network"
	"github.com/suffice-acq/suffice/plugins/sensors/readings"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Plugins are the domain's.
var Plugins = slices.Concat(
	[]plugin.Definition{instrument, field.Sampler, field.Variance, field.Peak, network.Mean, network.Max},
	image.ForVectors(network.Model),
)

var instrument = plugin.Definition{
	Info: readings.Info,
	New: func(_ context.Context, config plugin.Config) (any, error) {
		replay, err := readings.New(config)
		return domain{replay}, err
	},
}

// A domain is the instrument, with the methods by which it speaks for the domain.
type domain struct{ readings.Instrument }
