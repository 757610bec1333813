package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
)

func printEnding(w io.Writer, run service.Run) {
	c := run.Certificate
	if c == nil {
		fmt.Fprintf(w, "It is %s.\n", run.State)
		return
	}
	printCertificate(w, c)
	if run.Truth != nil {
		printTruth(w, *run.Truth)
	}
	if run.Doubt != "" {
		fmt.Fprintf(w, "IN DOUBT: %s.\n", plain(run.Doubt))
	}
}

func printCertificate(w io.Writer, c *record.Certificate) {
	for _, caveat := range c.Caveats {
		fmt.Fprintln(w, "Caveat:", plain(caveat))
	}
	var value []string
	for _, v := range c.Value {
		value = append(value, record.Figure(float64(v)))
	}
	if value != nil {
		fmt.Fprintln(w, "Estimate:", strings.Join(value, ", "))
	}
	fmt.Fprintln(w, plain(record.Sentence(*c)))
}

// conclude prints a certificate, and turns its outcome into the exit status.
func (a *app) conclude(c *record.Certificate) error {
	err := a.print(c, func(w io.Writer) {
		if c.Outcome != record.Failed {
			printCertificate(w, c)
		}
	})
	switch {
	case err != nil || c.Outcome == record.Cleared:
		return err
	case c.BadInput:
		return input.Errorf("%s", c.Reason)
	case c.Outcome == record.Failed:
		return errors.New(c.Reason)
	}
	return errNotCleared
}
