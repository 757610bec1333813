package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
)

// A narrator prints what is new each time that it is shown a run.
type narrator struct {
	w              io.Writer
	begun          bool
	rounds, events int
	waiting        string
}

func (n *narrator) tell(run service.Run) bool {
	if !n.begun {
		fmt.Fprintf(n.w, "Run %s of %q. Numbers are provisional until it stops.\n", run.ID, run.Protocol)
		n.begun = true
	}
	for ; n.rounds < len(run.Rounds) && isSettled(run.Rounds[n.rounds]); n.rounds++ {
		fmt.Fprintln(n.w, describeRound(run, n.rounds))
	}
	for ; n.events < len(run.Events); n.events++ {
		event := run.Events[n.events]
		fmt.Fprintf(n.w, "  %s: %s, at %s\n", plain(event.By), event.Command, local(event.At))
	}
	if waiting := describeWait(run); waiting != n.waiting {
		if n.waiting = waiting; waiting != "" {
			fmt.Fprintln(n.w, " ", waiting)
		}
	}
	return true
}

func isSettled(round service.Round) bool { return round.Assessed || round.Completion || round.Witness }

func describeRound(run service.Run, i int) string {
	round := run.Rounds[i]
	spent := fmt.Sprintf("%3s of %s %s", record.Figure(round.Cost), record.Figure(run.FullCost), plain(run.Unit))
	if len(round.Unavailable) > 0 {
		spent += " (unavailable: " + plain(strings.Join(round.Unavailable, ", ")) + ")"
	}
	if round.Witness {
		return "  witness   " + spent
	}
	if round.Completion {
		return "  the rest  " + spent
	}
	line := fmt.Sprintf("  round %-2d  %s", i+1, spent)
	if round.Unusual != "" {
		return line + "   unusual: " + plain(round.Unusual)
	}
	for _, target := range run.Targets {
		margin, verdict := round.Margins[target.Metric], "short of"
		if margin > 0 {
			verdict = "clears"
		}
		if bound, ok := round.Provisional[target.Metric]; ok {
			line += fmt.Sprintf("   %-32s", fmt.Sprintf("%s, %s %v", record.Claim(target, bound), verdict, target.Threshold))
		} else {
			line += fmt.Sprintf("   %-32s", fmt.Sprintf("%v: margin %v", target, margin))
		}
	}
	return strings.TrimRight(line, " ")
}

func describeWait(run service.Run) string {
	switch {
	case run.State == service.Interrupted:
		return fmt.Sprintf(`Its process has ended. Nothing is lost: "suffice run PROTOCOL --id %s" resumes it, and "suffice runs cancel %[1]s" ends it.`, run.ID)
	case run.State == record.Paused:
		return fmt.Sprintf(`Paused. "suffice runs resume %s" goes on.`, run.ID)
	case run.State == record.AwaitingApproval:
		return fmt.Sprintf(`The targets have cleared. Stop with "suffice runs approve %s", or complete the acquisition with "suffice runs refuse %[1]s".`, run.ID)
	case run.State == record.Unsure:
		return fmt.Sprintf(`The instrument cannot tell whether it took the last measurement. If it may take it again, "suffice runs resume %s"; if not, "suffice runs stop %[1]s".`, run.ID)
	case run.Question != nil:
		return fmt.Sprintf(`Waiting to be told the results of round %d; "suffice ask %s" says what to measure.`, run.Question.Round, run.ID)
	}
	return ""
}
