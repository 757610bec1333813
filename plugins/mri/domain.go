// Package mri is the domain of Cartesian MRI: its plugins, and the methods by which its instrument speaks for it.
package mri

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/grappa"
	"github.com/suffice-acq/suffice/plugins/mri/images"
	"github.com/suffice-acq/suffice/plugins/mri/linearised"
	"github.com/suffice-acq/suffice/plugins/mri/live"
	"github.com/suffice-acq/suffice/plugins/mri/ordering"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/proposal"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Plugins are the domain's.
var Plugins = slices.Concat(
	[]plugin.Definition{
		live.Definition,
		recorded.ForDomain("mri", replay.Definition, func(r recorded.Replayer) any { return instrument{r} }),
		sense.Definition, linearised.Definition,
		ordering.Variance, ordering.Learned, ordering.CentreOut, ordering.Equispaced,
	},
	image.ForMagnitudes(cartesian.Model),
)

type instrument struct{ recorded.Replayer }

func (instrument) Propose(ctx context.Context, request plugin.ProposeRequest) (plugin.Proposal, error) {
	wanted := proposal.Request{Data: request.Data, Settings: request.Settings, Live: request.Live}
	for _, typed := range request.Targets {
		target, err := conformal.ParseTarget(typed)
		if err != nil {
			return plugin.Proposal{}, err
		}
		wanted.Targets = append(wanted.Targets, target)
	}
	proposed, err := proposal.Propose(ctx, wanted)
	return plugin.Proposal(proposed), err
}

func (instrument) Export(_ context.Context, request plugin.ExportRequest) (plugin.Files, error) {
	return images.Files(request)
}

func (instrument) Baselines(_ context.Context, request plugin.BaselinesRequest) ([]plugin.Baseline, error) {
	return grappa.Baselines(request)
}

func (instrument) Sequence(_ context.Context, request plugin.SequenceRequest) ([]int, error) {
	setup, err := cartesian.SetupOf(request.Case)
	return setup.Steps(request.Order), err
}

func (instrument) Simulate(_ context.Context, request plugin.SimulateRequest) (plugin.Simulation, error) {
	switch request.Purpose {
	case plugin.ToCalibrate:
		dir := filepath.Join(request.Dir, "scans")
		return plugin.Simulation{Path: dir}, phantom.Write(dir, 80, 1, request.Seed)
	case plugin.ToEvaluate:
		dir := filepath.Join(request.Dir, "unseen")
		return plugin.Simulation{Path: dir}, phantom.Write(dir, 20, 1, request.Seed)
	}
	return plugin.Simulation{Path: request.Dir}, writeOblongScans(request.Dir, min(request.Cases, 4), request.Seed)
}
