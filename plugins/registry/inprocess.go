package registry

import "github.com/suffice-acq/suffice/sdk/plugin"

// InProcess reports whether the host calls the plugin itself, and starts no process for it.
func (e Entry) InProcess() bool {
	light := e.Info.Light || e.Info.Kind == plugin.KindMetric || e.Info.Kind == plugin.KindPolicy
	return e.Builtin && light
}
