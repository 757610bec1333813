package report

import (
	"slices"

	"github.com/suffice-acq/suffice/sdk/api"
)

// A control is the button of a command. A run has the same controls in the same places for as long as it exists.
type control struct {
	Command api.Command
	// Question asks to confirm a command that cannot be undone.
	Question string
	Enabled  bool

	states []api.State // in which it is enabled
}

var (
	usualControls = []control{
		{Command: api.Pause, states: []api.State{api.Running}},
		{Command: api.Resume, states: []api.State{api.Paused, api.Unsure}},
		{
			Command: api.Stop, states: []api.State{api.Running, api.Paused, api.Unsure, api.Interrupted},
			Question: "Stop the run after the round under way? It will certify nothing, and cannot be resumed.",
		},
		{
			Command: api.Cancel, states: []api.State{api.Running, api.Paused, api.Unsure, api.AwaitingApproval, api.Damaged},
			Question: "Cancel the run at once? It will certify nothing, and cannot be resumed.",
		},
	}
	approvalControls = []control{
		{
			Command: api.Approve, states: []api.State{api.AwaitingApproval},
			Question: "Approve the stop? The acquisition ends here, and the run is certified.",
		},
		{
			Command: api.Refuse, states: []api.State{api.AwaitingApproval},
			Question: "Refuse the stop? The run acquires everything, and certifies nothing.",
		},
	}
)

func controls(state api.State, needsApproval bool) []control {
	all := slices.Clone(usualControls)
	if needsApproval {
		all = append(all, approvalControls...)
	}
	for i, c := range all {
		all[i].Enabled = slices.Contains(c.states, state)
	}
	return all
}
