package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// plain keeps text from files and plugins from acting on the terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

func local(t time.Time) string { return t.Local().Format(time.DateTime) }

func newColumns(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func asPercent(rate float64) string { return fmt.Sprintf("%.1f %%", 100*rate) }

func withInterval(rate float64, interval [2]float64) string {
	return fmt.Sprintf("%.3f (%.3f to %.3f)", rate, interval[0], interval[1])
}
