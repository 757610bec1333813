package protocol

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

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

// Text is the commented protocol.
func (p Proposal) Text(name string, guarantee conformal.Guarantee) string {
	var text strings.Builder
	for line := range strings.Lines(p.Seen) {
		fmt.Fprintf(&text, "# %s\n", strings.Join(strings.Fields(line), " "))
	}
	fmt.Fprintf(&text, "name: %s\n%s\n", strconv.Quote(name), strings.TrimSpace(p.Pipeline))
	fmt.Fprintf(&text, "\n# What is good enough. Changing the lines below needs no new calibration.\n")
	fmt.Fprintf(&text, "targets: [%s]\n", strings.Join(p.Targets, ", "))
	fmt.Fprintf(&text, "%-22s # the share of runs that may be wrong\n", fmt.Sprint("alpha: ", p.Alpha))
	fmt.Fprintf(&text, "%-22s # bounds: every bound at the stop holds; thresholds: stops sooner, and promises only the verdict\n",
		"guarantee: "+guarantee)
	if !strings.Contains("\n"+p.Pipeline, "\notherwise:") {
		fmt.Fprintf(&text, "%-22s # if no round clears: complete the acquisition, or report the last bounds\n", "otherwise: complete")
	}
	return text.String()
}
