package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A comparison is a claim about one target, beside the truth.
type comparison struct {
	Claim, Truth string
	Held         bool
}

// compare takes the target itself for the claim if there is no bound, as under the thresholds guarantee.
func compare[N ~float64](t target, bounds, truths map[string]N) comparison {
	c, truth := comparison{Claim: t.String(), Truth: "not finite"}, float64(truths[t.Metric])
	if bound, bounded := bounds[t.Metric]; bounded {
		c.Claim, t.Threshold = t.claim(conformal.Number(bound)), float64(bound)
	}
	c.Held = t.Met(truth) || !finite(t.Threshold)
	if finite(truth) {
		c.Truth = record.WithUnit(strconv.FormatFloat(truth, 'g', 6, 64), t.Unit)
	}
	const rounding = 1e-3                                                         // of a claim's four figures
	if !c.Held && math.Abs(truth-t.Threshold) <= rounding*math.Abs(t.Threshold) { // rounded, it might seem to have held
		c.Claim, c.Truth = t.String(), record.WithUnit(fmt.Sprint(truth), t.Unit)
	}
	return c
}

type auditView struct {
	*api.Audit
	// Claimed says that there was a claim, and False that it was checked and did not hold.
	Claimed, False bool
	// Comparisons are with the targets if there was none.
	Comparisons []comparison
}

func newAuditView(audit *api.Audit, targets []target) *auditView {
	if audit == nil {
		return nil
	}
	view := &auditView{Audit: audit, False: audit.Covered != nil && !*audit.Covered}
	view.Claimed = audit.Outcome == api.Cleared || len(audit.Bounds) > 0
	for _, t := range targets {
		if _, known := audit.Truth[t.Metric]; known {
			c := compare(t, audit.Bounds, audit.Truth)
			c.Held = c.Held || !view.False // a perfect score is infinite, and is stored as null
			view.Comparisons = append(view.Comparisons, c)
		}
	}
	return view
}
