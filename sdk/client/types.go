package client

import "github.com/suffice-acq/suffice/sdk/api"

// The types of requests and answers, which the package [api] defines.
type (
	Artifact    = api.Artifact
	Certificate = api.Certificate
	Command     = api.Command
	Error       = api.Error
	Event       = api.Event
	Question    = api.Question
	Round       = api.Round
	Run         = api.Run
	Start       = api.Start
	Summary     = api.Summary
)

// The commands.
const (
	Pause   = api.Pause
	Resume  = api.Resume
	Approve = api.Approve
	Refuse  = api.Refuse
	Stop    = api.Stop
	Cancel  = api.Cancel
)
