// Package builtin lists the plugins that are compiled into suffice.
package builtin

import (
	"slices"

	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/linear"
	"github.com/suffice-acq/suffice/plugins/mri"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/plugins/rf"
	"github.com/suffice-acq/suffice/plugins/sensors"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// All returns every built-in plugin. Two may share a name if they accept different models. The first that accepts a
// model serves it, so the domains come before the plugins for any model.
func All() []plugin.Definition {
	return slices.Concat(
		mri.Plugins,
		rf.Plugins,
		linear.Plugins,
		sensors.Plugins,

		image.Plugins,
		policy.Plugins,
	)
}
