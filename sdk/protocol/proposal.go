// Package protocol reads the YAML file that names the plugins, rounds and targets of an acquisition.
package protocol

// A Proposal is what a field's built-in plugins suggest for some data. It becomes the output of "suffice init".
type Proposal struct {
	// Seen describes the data in a line or two, for the comment at the top.
	Seen string
	// Pipeline is commented YAML with the keys instrument, sampler, policy and rounds, and any others that the field needs.
	Pipeline string
	// Targets and Alpha are used unless the user gives their own.
	Targets []string
	Alpha   float64
}
