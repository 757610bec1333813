package api

import "github.com/suffice-acq/suffice/sdk/conformal"

// A Study asks for a calibration.
type Study struct {
	Protocol string `json:"protocol"` // the name of one that the server was started with
	Data     string `json:"data"`     // a file or folder of recorded cases, within the server's data roots
}

// An EvaluationRequest asks for an evaluation.
type EvaluationRequest struct {
	Study
	Stream bool    `json:"stream,omitempty"` // meet the cases in order, with alarms, corrections and renewals
	Truths float64 `json:"truths,omitempty"` // the share of a stream's cases whose truth is shown
}

// A ComparisonRequest asks for a comparison.
type ComparisonRequest struct {
	Protocols []string `json:"protocols"` // at least two, all calibrated; the others are compared with the first
	Data      string   `json:"data"`      // cases that none of their calibrations has seen
}

// Progress says how far a study has come.
type Progress struct {
	Stage string `json:"stage"` // in words, for a progress bar
	Done  int    `json:"done"`  // cases played
	Total int    `json:"total"` // 0 until the cases have been listed
}

// A Comparison is how several protocols did on the same cases.
type Comparison struct {
	Cases     int         `json:"cases"`
	Groups    int         `json:"groups"`
	Protocols []Contender `json:"protocols"`
}

// A Contender is one protocol of a comparison.
type Contender struct {
	Name        string                  `json:"name"`
	Targets     []conformal.Target      `json:"targets"`
	Alpha       float64                 `json:"alpha"`
	MeanCost    float64                 `json:"mean_cost"`
	Coverage    float64                 `json:"coverage"`
	ClearedRate float64                 `json:"cleared_rate"`
	ValidFixed  conformal.FixedProtocol `json:"valid_fixed"`
	Differences *Differences            `json:"differences,omitempty"` // from the first protocol, which has none
}

// Differences are a protocol's figures minus those of another, case by case.
type Differences struct {
	Cost        conformal.Difference `json:"cost"`
	Coverage    conformal.Difference `json:"coverage"`
	ClearedRate conformal.Difference `json:"cleared_rate"`
}

// A LateError ends a stream of events, whose own status was sent before the work failed.
type LateError struct {
	Message string `json:"error"`
	Status  int    `json:"status"` // that the request would have had
}
