package api

import (
	"time"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A Monitor is what the runs of a calibration, and of its renewals, say about whether it still holds.
type Monitor struct {
	Runs int `json:"runs"`
	// Audited counts the runs that were completed by chance or by the alarm, and checked against the truth.
	Audited int `json:"audited"`
	// Volunteered counts the other runs whose truth was told. They may be biased, so Coverage leaves them out.
	Volunteered int `json:"volunteered"`
	// Coverage is the share of the audited runs whose claims held; null if there are none.
	Coverage *float64 `json:"coverage"`
	// CoverageInterval is Clopper and Pearson's, at 95 %. It takes the runs for independent.
	CoverageInterval [2]float64 `json:"coverage_interval"`
	// Correction is δ: by how many standard deviations of their error the audits have widened the bounds.
	Correction float64 `json:"correction"`
	// Drift is the test of the runs since the last reset or renewal.
	Drift conformal.DriftState `json:"drift"`
	// Alarm is why runs claim nothing, under any targets; empty if they may.
	Alarm string `json:"alarm,omitempty"`
	// Paused says that this is only a pause, which ends by itself unless the evidence grows into an alarm.
	Paused bool `json:"paused,omitempty"`
	// Replaced says that the protocol has a newer calibration, and that no run has used this one since.
	// Its alarm is then listed in Alarms alone.
	Replaced bool `json:"replaced,omitempty"`
	// Alarms are the latest alarms, oldest first. Only the last can be on.
	Alarms []Alarm `json:"alarms,omitempty"`
	// Renewals are the latest calibrations made from audited runs, oldest first.
	Renewals []Renewal `json:"renewals,omitempty"`
	// History divides all runs, under any targets, into periods of equal length.
	History []Period `json:"history,omitempty"`
}

// A Mark is a place in the order in which runs ended.
type Mark struct {
	// Run counts from 1. In an evaluation it is the number of the case.
	Run int `json:"run"`
	// Event counts runs, truths, resets and renewals together.
	Event int       `json:"event"`
	At    time.Time `json:"at,omitzero"`
}

// A Cause is one thing that has changed.
type Cause struct {
	// Subject is a sensor, a feature of the sampler, "runs" or "claims".
	Subject string `json:"subject"`
	// Change completes the sentence, as in "is silent more often".
	Change string `json:"change"`
	Sensor bool   `json:"sensor,omitempty"`
}

// An Alarm is a finding that a calibration no longer applies.
type Alarm struct {
	// Kind is "drift", which needs no truth, or "coverage".
	Kind string `json:"kind"`
	// Causes has the best supported first, and sensors before the rest.
	Causes []Cause `json:"causes"`
	// Since is the run at which the change most likely began. The claims from there up to Raised are in doubt.
	Since  Mark `json:"since"`
	Raised Mark `json:"raised"`
	// Paused is the run from which claims were withheld, if that came before the alarm.
	Paused *Mark `json:"paused,omitempty"`
	// Inherited is the calibration under which it was raised, if that was another. The marks are among its runs.
	Inherited string `json:"inherited,omitempty"`
	// Ended is absent while the alarm is on.
	Ended *Mark `json:"ended,omitempty"`
	// ResetBy is who ended it, if evidence did not.
	ResetBy string `json:"reset_by,omitempty"`
}

// A Renewal is a calibration that was made from the audited runs since a change.
type Renewal struct {
	Calibration string `json:"calibration"`
	Cases       int    `json:"cases"`
	Since       Mark   `json:"since"`
	Made        Mark   `json:"made"`
}

// A Period sums up some consecutive runs.
type Period struct {
	From Mark `json:"from"`
	Runs int  `json:"runs"`
	// Claimed counts the runs that made a claim, and Withheld those that an alarm, a pause or the correction stopped.
	Claimed  int `json:"claimed"`
	Withheld int `json:"withheld"`
	// Audited counts the runs that were checked against the truth, and Missed those whose claim would have been false.
	Audited int `json:"audited"`
	Missed  int `json:"missed"`
	// Correction is the greatest δ, and Evidence the nearest that the drift alarm came, from 0 to 1.
	Correction float64 `json:"correction"`
	Evidence   float64 `json:"evidence"`
}

// A Truth is how a run did against a truth that it was told.
type Truth struct {
	Run string `json:"run"`
	// Audit compares the truth with what the run claimed, or would have claimed if it was audited.
	Audit
	// Volunteered says that the run was not audited. Such a truth feeds the alarm, but not the correction.
	Volunteered bool      `json:"volunteered"`
	At          time.Time `json:"at"`
	// Arrays is the key of the truth in the store.
	Arrays Blob `json:"arrays"`
}
