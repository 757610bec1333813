package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/answer"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/array"
)

// startGrace lets "ask" be started together with its run.
const startGrace = 5 * time.Second

func (a *app) askCommand() *cobra.Command {
	return a.onRun("ask", "Wait until a run wants something measured, and say what", func(ctx context.Context, s *service.Service, id string) error {
		run, err := s.Ask(ctx, id)
		for start := time.Now(); errors.Is(err, service.ErrNotFound) && time.Since(start) < startGrace; run, err = s.Ask(ctx, id) {
			time.Sleep(50 * time.Millisecond)
		}
		if err != nil {
			return err
		}
		reply := struct {
			Question    *service.Question   `json:"question,omitempty"`
			Certificate *record.Certificate `json:"certificate,omitempty"`
		}{run.Question, run.Certificate}
		return a.print(reply, func(w io.Writer) {
			if q := run.Question; q != nil {
				fmt.Fprintf(w, "Measure actions %v %q by %s, then: suffice tell %s --round %d --values '[...]'\n", q.Actions, q.Names, local(q.Deadline), id, q.Round)
			} else {
				printEnding(w, run)
			}
		})
	})
}

func (a *app) tellCommand() *cobra.Command {
	var round int
	var text, file string
	cmd := a.onRun("tell", "Give a run the measurements that it asked for", func(ctx context.Context, s *service.Service, id string) (err error) {
		var values array.Bundle
		if file != "" {
			values, err = array.LoadBundle(file)
		} else {
			values, err = answer.ParseJSON([]byte(text))
		}
		if err == nil {
			err = s.Tell(ctx, id, round, values)
		}
		if err != nil {
			return err
		}
		return a.print(map[string]any{"id": id, "round": round}, func(w io.Writer) { fmt.Fprintf(w, "Round %d of %s is stored.\n", round, id) })
	})
	cmd.Example = "  suffice tell beacon --round 1 --values '[-71.5, null, -88]'"
	cmd.Flags().IntVar(&round, "round", 0, "the round that the question named")
	cmd.Flags().StringVar(&text, "values", "", "JSON: a list in the order of the actions, or an object of such lists; null for no reading, \"unavailable\" for a sensor that is down")
	cmd.Flags().StringVar(&file, "file", "", "a .npz file of the arrays, in place of --values")
	_ = cmd.MarkFlagRequired("round") // it fails only for a flag that does not exist
	cmd.MarkFlagsOneRequired("values", "file")
	cmd.MarkFlagsMutuallyExclusive("values", "file")
	return cmd
}
