package record

import "github.com/suffice-acq/suffice/sdk/api"

// What is stored just as the API shows it.
type (
	Audit       = api.Audit
	Blob        = api.Blob
	Certificate = api.Certificate
	Command     = api.Command
	Event       = api.Event
	Outcome     = api.Outcome
	Round       = api.CertificateRound
	State       = api.State
)

// The values of those types.
const (
	Cleared     = api.Cleared
	Exhausted   = api.Exhausted
	Stopped     = api.Stopped
	Uncertified = api.Uncertified
	Failed      = api.Failed

	Running          = api.Running
	Paused           = api.Paused
	AwaitingApproval = api.AwaitingApproval
	Unsure           = api.Unsure
	Ended            = api.Ended

	Pause   = api.Pause
	Resume  = api.Resume
	Approve = api.Approve
	Refuse  = api.Refuse
	Stop    = api.Stop
	Cancel  = api.Cancel

	MaxValue = api.MaxValue
)
