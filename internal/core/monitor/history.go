package monitor

import (
	"slices"

	"github.com/suffice-acq/suffice/sdk/api"
)

// A history has at most mostPeriods. When they are full, each two become one.
const firstLength, mostPeriods = 10, 40

type history struct {
	Length  int          `json:"length"` // of a period, in runs
	Periods []api.Period `json:"periods"`
}

func (h *history) addRun(d Decision, correction, evidence float64) {
	h.Length = max(h.Length, firstLength)
	if d.Run > mostPeriods*h.Length {
		h.halve()
	}
	if d.Run > len(h.Periods)*h.Length {
		h.Periods = append(h.Periods, api.Period{From: d.Mark})
	}
	p := &h.Periods[len(h.Periods)-1]
	p.Runs++
	p.Correction, p.Evidence = max(p.Correction, correction), max(p.Evidence, evidence)
	if d.Claimed {
		p.Claimed++
	}
	if d.Withheld != "" {
		p.Withheld++
	}
}

func (h *history) addAudit(run int, covered bool) {
	p := &h.Periods[(run-1)/h.Length]
	p.Audited++
	if !covered {
		p.Missed++
	}
}

func (h *history) halve() {
	var joined []api.Period
	for pair := range slices.Chunk(h.Periods, 2) {
		a, b := pair[0], pair[1]
		joined = append(joined, api.Period{
			From: a.From, Runs: a.Runs + b.Runs, Claimed: a.Claimed + b.Claimed, Withheld: a.Withheld + b.Withheld,
			Audited: a.Audited + b.Audited, Missed: a.Missed + b.Missed,
			Correction: max(a.Correction, b.Correction), Evidence: max(a.Evidence, b.Evidence),
		})
	}
	h.Length, h.Periods = 2*h.Length, joined
}
