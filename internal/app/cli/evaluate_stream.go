package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/sdk/api"
)

// printStream says what a deployed server would have met.
func printStream(w io.Writer, m api.Monitor) {
	table := newColumns(w)
	fmt.Fprintln(table, "\nFrom case\tClaimed\tWithheld\tAudited\tFound false\tCorrection")
	for _, p := range m.History {
		fmt.Fprintf(table, "%d\t%d\t%d\t%d\t%d\t%.2f\n", p.From.Run, p.Claimed, p.Withheld, p.Audited, p.Missed, p.Correction)
	}
	table.Flush()
	fmt.Fprintln(w)
	if len(m.Alarms) == 0 {
		fmt.Fprintln(w, "Drift: no alarm")
	}
	for _, alarm := range m.Alarms {
		end := "It stays on."
		if alarm.Ended != nil {
			end = fmt.Sprintf("A renewal ended it after case %d.", alarm.Ended.Run)
		}
		fmt.Fprintf(w, "ALARM after %d cases: %s.\n  Claims ended at case %d, and those since the change are in doubt. %s\n",
			alarm.Raised.Run, caseFinding(alarm), cmp.Or(alarm.Paused, &alarm.Raised).Run, end)
	}
	if m.Paused {
		fmt.Fprintf(w, "At the end, %s.\n", plain(m.Alarm))
	}
	for _, r := range m.Renewals {
		fmt.Fprintf(w, "Renewed after case %d, on %d audited cases since case %d.\n", r.Made.Run, r.Cases, r.Since.Run)
	}
}

// caseFinding words an alarm for an evaluation, whose runs are cases.
func caseFinding(alarm api.Alarm) string {
	return plain(strings.Replace(monitor.Finding(alarm), ", since run ", ", since case ", 1))
}
