// Package builtin lists the plugins that are compiled into suffice.
package builtin

import (
	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/linear/accuracy"
	"github.com/suffice-acq/suffice/plugins/linear/dataset"
	"github.com/suffice-acq/suffice/plugins/linear/design"
	"github.com/suffice-acq/suffice/plugins/linear/sampler"
	"github.com/suffice-acq/suffice/plugins/mri/linearised"
	"github.com/suffice-acq/suffice/plugins/mri/live"
	"github.com/suffice-acq/suffice/plugins/mri/ordering"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/plugins/rf/antenna"
	"github.com/suffice-acq/suffice/plugins/rf/locate"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// All returns every built-in plugin. Two may share a name if they accept different models.
func All() []plugin.Definition {
	return []plugin.Definition{
		// MRI instruments
		live.Definition,
		replay.Definition,

		// MRI samplers and policies
		sense.Definition, ordering.Variance, ordering.Learned, ordering.CentreOut, ordering.Equispaced,
		linearised.Definition,

		// Metrics
		image.PSNR, image.SSIM, image.NMSE,

		// Radio
		survey.Instrument, locate.Sampler, locate.Information, locate.Variance, rss.Distance,
		antenna.Instrument, antenna.Sampler, antenna.Angle, antenna.Radius,

		// Linear problems
		dataset.Instrument, design.Variance, design.Information, accuracy.NMSE, accuracy.RMSE, accuracy.MaxError,
		sampler.Definition,

		// Policies for any model
		policy.Order, policy.Random,
	}
}
