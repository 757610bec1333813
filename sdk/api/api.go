// Package api defines what the HTTP API takes and gives. The server, the command line's JSON and the Go client all use
// these types, and the OpenAPI document is made from them and their comments.
package api

import "github.com/suffice-acq/suffice/sdk/conformal"

// An Error is the server's refusal of a request.
type Error struct {
	Status  int    `json:"-"`     // such as 404
	Message string `json:"error"` // names the cause and the fix
}

func (e *Error) Error() string { return e.Message }

// A Start asks for a run.
type Start struct {
	Protocol string   `json:"protocol"`        // the name of one that the server was started with
	Data     string   `json:"data,omitempty"`  // a file or folder within the server's data roots; empty for a live case
	Case     int      `json:"case,omitempty"`  // which case within the data, from 0
	ID       string   `json:"id,omitempty"`    // makes it harmless to ask again. It is stored in the clear: use no patient's name.
	By       string   `json:"by,omitempty"`    // who asks, for the run's record
	Down     []string `json:"down,omitempty"`  // the names or IDs of actions that are unavailable
	After    string   `json:"after,omitempty"` // the run that this one follows in a series
}

// A Caller says who asks, for the record.
type Caller struct {
	By string `json:"by,omitempty"`
}

// An Order goes with an operator's command.
type Order struct {
	By string `json:"by,omitempty"` // who asks, for the run's record
	// State is the one in which the operator saw the run. If it is given, and has changed, the command is refused.
	State State `json:"state,omitempty"`
}

// A RunPage is a part of the list of runs.
type RunPage struct {
	Runs []Summary `json:"runs"`
	Next string    `json:"next"` // the cursor of the next page; empty on the last
}

// Asked is a question, or the certificate once the run has ended, or neither if the wait ended first.
type Asked struct {
	Question    *Question    `json:"question,omitempty"`
	Certificate *Certificate `json:"certificate,omitempty"`
}

// An Artifact is a file of a run.
type Artifact struct {
	Name string `json:"name"`
}

// An ArtifactList has the files that a run has so far.
type ArtifactList struct {
	Artifacts []Artifact `json:"artifacts"`
}

// A Protocol is one that the server was started with. A file that cannot be read has only a problem.
type Protocol struct {
	Name        string             `json:"name,omitempty"`
	Targets     []conformal.Target `json:"targets,omitempty"`
	Calibration string             `json:"calibration,omitempty"`
	Alarm       string             `json:"alarm,omitempty"`   // why its runs acquire everything and claim nothing
	Problem     string             `json:"problem,omitempty"` // why it cannot run
}

// A ProtocolList has the protocols that callers may run.
type ProtocolList struct {
	Protocols []Protocol `json:"protocols"`
}

// A Server is how a server describes itself.
type Server struct {
	Format     int      `json:"format"` // of its records
	DataRoots  []string `json:"data_roots,omitempty"`
	TemporalUI string   `json:"temporal_ui,omitempty"` // the link, if that is on
}
