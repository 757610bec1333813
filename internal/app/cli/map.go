package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/app/storyboard"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/input"
)

func (a *app) runsMapCommand() *cobra.Command {
	var out string
	cmd := a.onRun("map", "Draw the search for a transmitter, with the certified circle or sector", func(ctx context.Context, s *service.Service, id string) error {
		if err := chart.CheckPath(out); err != nil {
			return err
		}
		run, err := s.Run(ctx, id)
		if err == nil {
			err = saveMap(ctx, s, run, nil, out)
		}
		if err != nil {
			return err
		}
		return a.print(map[string]string{"id": id, "out": out}, func(w io.Writer) { fmt.Fprintf(w, "The map is in %s.\n", out) })
	})
	cmd.Flags().StringVar(&out, "out", "map.png", "the .png or .svg file to write")
	return cmd
}

func saveMap(ctx context.Context, s *service.Service, run service.Run, receivers []rss.Point, path string) error {
	if run.Certificate == nil {
		return input.Errorf("the run %s has not ended, so it has no map yet", run.ID)
	}
	c, result, err := s.Result(ctx, run.Certificate)
	if err != nil {
		return err
	}
	m := storyboard.Map{Run: run, Receivers: receivers}
	if len(result) > 0 {
		if m.Ground, err = storyboard.NewGround(c, result["estimate"]); err != nil {
			return err
		}
		if m.Posteriors, m.Truth, err = s.Posteriors(ctx, run.ID); err != nil {
			return err
		}
	}
	if len(m.Posteriors) == 0 {
		return input.Errorf("the run %s assessed no round, so it has no map", run.ID)
	}
	return m.Save(path)
}
