package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/posterior"
)

type sampleReport struct {
	Method        posterior.Method `json:"method"`
	Prior         posterior.Family `json:"prior"`
	Unknowns      int              `json:"unknowns"`
	Complex       bool             `json:"complex"`
	Chains        int              `json:"chains"`
	Draws         int              `json:"draws"`
	Seconds       float64          `json:"seconds"`
	Mixed         bool             `json:"mixed"`
	Warning       string           `json:"warning,omitempty"`
	Approximation string           `json:"approximation,omitempty"`
	Diagnostics   *chainReport     `json:"diagnostics,omitempty"`
}

// A chainReport has the worst of each statistic over the unknowns.
type chainReport struct {
	RHat        conformal.Number `json:"rhat"`
	BulkESS     conformal.Number `json:"ess_bulk"`
	TailESS     conformal.Number `json:"ess_tail"`
	MCSE        conformal.Number `json:"mcse"`
	Acceptance  float64          `json:"acceptance"`
	Divergences int              `json:"divergences"`
	Saturations int              `json:"saturations"`
	Thin        int              `json:"thin"`
	Steps       int              `json:"steps"`
}

func newSampleReport(p posterior.Problem, r posterior.Result, took time.Duration) sampleReport {
	report := sampleReport{
		Method: r.Method, Prior: p.Prior.Family, Unknowns: p.Unknowns(), Complex: p.A.Shape().Complex,
		Chains: r.Draws.Chains, Draws: r.Draws.Length, Seconds: took.Seconds(),
		Mixed: r.Mixed(), Warning: r.Warning(), Approximation: r.Approximation,
	}
	if c := r.Chains; c != nil {
		report.Diagnostics = &chainReport{
			conformal.Number(c.Worst.RHat), conformal.Number(c.Worst.BulkESS), conformal.Number(c.Worst.TailESS), conformal.Number(c.Worst.MCSE),
			c.Acceptance, c.Divergences, c.Saturations, c.Thin, c.Steps,
		}
	}
	return report
}

func (r sampleReport) write(w io.Writer) {
	field := map[bool]string{false: "real", true: "complex"}[r.Complex]
	fmt.Fprintf(w, "%s with the %s prior: %d × %d draws of %d %s unknowns, in %.2f s.\n", r.Method, r.Prior, r.Chains, r.Draws, r.Unknowns, field, r.Seconds)
	if d := r.Diagnostics; d != nil {
		fmt.Fprintf(w, "At worst: R-hat %v, bulk ESS %v, tail ESS %v, Monte Carlo error %v.\n", d.RHat, d.BulkESS, d.TailESS, d.MCSE)
		fmt.Fprintf(w, "Acceptance %.2f; divergences %d; trajectories cut short %d; steps for each draw %d.\n", d.Acceptance, d.Divergences, d.Saturations, d.Thin)
	}
	switch {
	case !r.Mixed:
		fmt.Fprintln(w, "The chains have NOT mixed: these draws are not the posterior.")
	case r.Diagnostics != nil:
		fmt.Fprintln(w, "The chains have mixed.")
	case r.Approximation == "":
		fmt.Fprintln(w, "The draws are independent, and from the posterior itself.")
	}
	writeApproximation(w, r.Approximation)
}

func writeApproximation(w io.Writer, shortfall string) {
	if shortfall != "" {
		fmt.Fprintf(w, "This is an approximation: %s.\n", shortfall)
	}
}
