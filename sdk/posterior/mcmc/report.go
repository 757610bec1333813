package mcmc

import (
	"fmt"

	"github.com/suffice-acq/suffice/sdk/posterior/diagnose"
)

// A Report says how the chains went after warm-up. Its counts are over all chains.
type Report struct {
	diagnose.Report
	Thin        int // steps for each draw
	Steps       int
	Acceptance  float64 // the mean probability
	Divergences int
	Saturations int // trajectories cut at the greatest depth, which costs time but not accuracy
}

// Faults says, a phrase each, why the draws cannot be taken for the posterior. It is empty if they can.
func (r Report) Faults() []string {
	const divergentShare = 0.005
	faults := r.Report.Faults()
	if float64(r.Divergences) > divergentShare*float64(r.Steps) {
		faults = append(faults, fmt.Sprintf("%d of %d trajectories diverged", r.Divergences, r.Steps))
	}
	return faults
}

// Mixed reports whether there are no faults.
func (r Report) Mixed() bool { return len(r.Faults()) == 0 }

type tally struct {
	steps, divergences, saturations int
	acceptance                      float64
}

func (t *tally) add(m Move) {
	t.steps++
	t.acceptance += m.Acceptance
	if m.Divergent {
		t.divergences++
	}
	if m.Saturated {
		t.saturations++
	}
}

func (r *run) tally() Report {
	report := Report{Thin: r.thin}
	for _, t := range r.tallies {
		report.Steps += t.steps
		report.Acceptance += t.acceptance
		report.Divergences += t.divergences
		report.Saturations += t.saturations
	}
	report.Acceptance /= float64(report.Steps)
	return report
}
