package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/app/storyboard"
	"github.com/suffice-acq/suffice/internal/draw/chart"
)

func (a *app) runsMapCommand() *cobra.Command {
	var out string
	cmd := a.onRun("map", "Draw a run round by round: its map with the certified region, or its images", func(ctx context.Context, s *service.Service, id string) error {
		if err := chart.CheckPath(out); err != nil {
			return err
		}
		if err := storyboard.Save(ctx, s, id, out); err != nil {
			return err
		}
		return a.print(map[string]string{"id": id, "out": out}, func(w io.Writer) { fmt.Fprintf(w, "The map is in %s.\n", out) })
	})
	cmd.Flags().StringVar(&out, "out", "map.png", "the .png or .svg file to write")
	return cmd
}
