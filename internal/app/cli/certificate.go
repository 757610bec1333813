package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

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
	for _, finding := range record.Findings(*c) {
		fmt.Fprintln(w, plain(finding))
	}
	fmt.Fprintln(w, plain(record.Sentence(*c)))
}

// printRegion says where a small estimate's truth is certified to lie, in the words of its domain.
// The certificate stands without them, so a failure to get them is none of the command's.
func printRegion(ctx context.Context, w io.Writer, s *service.Service, c *record.Certificate) {
	if c == nil || len(c.Value) == 0 || len(record.Limits(*c)) == 0 {
		return
	}
	if scene, err := s.Scene(ctx, c.ID); err == nil && scene != nil && scene.Sentence != "" {
		fmt.Fprintln(w, "Result:", plain(scene.Sentence))
	}
}

// conclude prints a certificate, and turns its outcome into the exit status.
func (a *app) conclude(ctx context.Context, s *service.Service, c *record.Certificate) error {
	err := a.print(c, func(w io.Writer) {
		if c.Outcome != record.Failed {
			printRegion(ctx, w, s, c)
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
