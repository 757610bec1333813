package activities

import (
	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A Renewal says that a study's cases are the audited runs of a calibration.
type Renewal struct {
	Plan monitor.Plan
	record.Renewal
	// Replaces is the calibration in use.
	Replaces string
}

// RenewalStudy is the plan of a calibration like c, on the runs of a plan.
func RenewalStudy(c *record.Calibration, spec conformal.Spec, plan monitor.Plan) Study {
	origin := record.Renewal{Of: c.Root(), Cases: c.Cases(), Since: plan.Since}
	if c.Renewal != nil {
		origin.Cases = c.Renewal.Cases
	}
	study := Study{
		Protocol: c.Protocol, Pipeline: withLearned(c.Pipeline, make([]record.Blob, len(c.Pipeline.Fitters()))), Fingerprint: c.Fingerprint, Spec: spec,
		Data: "the audited runs", Renewal: &Renewal{plan, origin, c.ID},
	}
	study.Pipeline.Stratum = "" // each run has its own
	return study
}
