package cli

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/core/record"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show the version of this program, and of the format that it stores",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			version := "(devel)"
			if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
				version = build.Main.Version
			}
			platform := runtime.GOOS + "/" + runtime.GOARCH
			return a.print(map[string]any{"version": version, "format": record.Format, "go": runtime.Version(), "platform": platform}, func(w io.Writer) {
				fmt.Fprintf(w, "suffice %s, stored format %d, built with %s for %s\n", version, record.Format, runtime.Version(), platform)
			})
		},
	}
}
