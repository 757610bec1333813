package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/sdk/input"
)

func (a *app) runsVerifyCommand() *cobra.Command {
	var file string
	cmd := a.onRun("verify", "Derive a certificate again from its stored artifacts", func(ctx context.Context, s *service.Service, id string) error {
		var copied []byte
		if file != "" {
			var err error
			if copied, err = os.ReadFile(file); err != nil {
				return input.Errorf("reading the certificate: %w", err)
			}
		}
		verification, err := s.Verify(ctx, id, copied)
		if err != nil {
			return err
		}
		err = a.print(verification, func(w io.Writer) {
			for _, difference := range verification.Differences {
				fmt.Fprintln(w, "-", plain(difference))
			}
			for _, unchecked := range verification.Unchecked {
				fmt.Fprintf(w, "Not checked: %s.\n", plain(unchecked))
			}
			if verification.Matches {
				fmt.Fprintf(w, "The certificate of %s matches its artifacts.\n", id)
			}
		})
		if err == nil && !verification.Matches {
			err = errors.New("the certificate does not match its artifacts")
		}
		return err
	})
	cmd.Flags().StringVar(&file, "certificate", "", "check this copy of certificate.json in place of the stored one")
	return cmd
}
