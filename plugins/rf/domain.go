// Package rf is the domain of locating a transmitter: its plugins, and the methods by which its instruments speak for it.
package rf

import (
	"context"
	"path/filepath"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/rf/antenna"
	"github.com/suffice-acq/suffice/plugins/rf/locate"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Plugins are the domain's: for receivers that report signal strength, and for an antenna array.
var Plugins = []plugin.Definition{
	surveyDomain(),
	locate.Sampler, locate.Information, locate.Variance, rss.Distance,
	recorded.ForDomain("", antenna.Instrument, func(r recorded.Replayer) any { return antennaInstrument{r} }),
	antenna.Sampler, antenna.Angle, antenna.Radius,
}

type surveyInstrument struct {
	recorded.Replayer
	positions map[string][2]float64 // of the receivers, as far as the user gave them
}

func surveyDomain() plugin.Definition {
	d := survey.Instrument
	d.Info.Domain = "rf"
	d.New = func(ctx context.Context, config plugin.Config) (any, error) {
		replayer, err := survey.Instrument.New(ctx, config)
		if err != nil {
			return nil, err
		}
		in := surveyInstrument{Replayer: replayer.(recorded.Replayer)}
		if file := config.Arrays["receivers"]; !file.IsZero() {
			in.positions, err = survey.ParseReceivers(file.Bytes())
		}
		return in, err
	}
	return d
}

func (surveyInstrument) Propose(ctx context.Context, request plugin.ProposeRequest) (plugin.Proposal, error) {
	return survey.Propose(ctx, request)
}

func (surveyInstrument) Simulate(_ context.Context, request plugin.SimulateRequest) (plugin.Simulation, error) {
	campus, name, walks, rows := survey.NewCampus(1000, 1), "survey.csv", 240, 3
	switch request.Purpose {
	case plugin.ToEvaluate:
		name, walks, rows = "unseen.csv", 100, 1
	case plugin.ToVerify:
		campus, walks, rows = survey.NewCampus(100, 1), 20, 4
	}
	path := filepath.Join(request.Dir, name)
	return plugin.Simulation{Path: path, Targets: []string{"distance <= 120"}}, campus.Write(path, walks, rows, request.Seed)
}

type antennaInstrument struct{ recorded.Replayer }

func (antennaInstrument) Simulate(_ context.Context, request plugin.SimulateRequest) (plugin.Simulation, error) {
	cases := map[plugin.Purpose]int{plugin.ToCalibrate: 400, plugin.ToEvaluate: 100, plugin.ToVerify: request.Cases}[request.Purpose]
	path := filepath.Join(request.Dir, string(request.Purpose)+".npz")
	made := plugin.Simulation{Path: path, Targets: []string{"angle <= 5", "radius <= 35"}}
	return made, array.SaveBundle(path, antenna.Simulate(cases, request.Seed))
}
