package cli

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/server"
)

// sidecarCommand is what the Python package starts. It prints one line that says how to reach it, and ends with its
// standard input, and so with the Python process.
func (a *app) sidecarCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "sidecar",
		Short:  "Serve the API to the program that started this one",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := context.WithCancel(cmd.Context())
			defer stop()
			go func() {
				_, _ = io.Copy(io.Discard, os.Stdin)
				stop()
			}()
			a.temporal = "" // the workers of an outside server could not call the parent's functions
			s, err := a.service(ctx)
			if err != nil {
				return err
			}
			options := server.Options{Listen: "127.0.0.1:0", Token: rand.Text() + rand.Text(), Sidecar: true, Logger: slog.New(slog.DiscardHandler)}
			site, err := server.Listen(ctx, s, options)
			if err != nil {
				return err
			}
			if err := json.NewEncoder(a.out).Encode(map[string]string{"url": site.URL, "token": site.Token, "home": s.Home}); err != nil {
				return err
			}
			return site.Serve(ctx)
		},
	}
}
