package registry

import "github.com/suffice-acq/suffice/sdk/plugin"

// Ask is the instrument that asks the user's own program to measure. It is part of a run and no plugin, so it is only
// listed and shown.
var Ask = BuiltinEntry(plugin.Info{
	Name: "ask", Version: "1", Kind: plugin.KindInstrument,
	Summary: "asks your own program to measure, through suffice ask and suffice tell or over HTTP",
	Settings: []plugin.Setting{{
		Name: "replay", Type: plugin.String, Required: true,
		Summary: "the instrument that plays recordings of these sensors; all further settings are its own",
	}},
})
