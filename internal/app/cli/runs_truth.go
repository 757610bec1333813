package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/answer"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
)

func (a *app) runsTruthCommand() *cobra.Command {
	var text, file string
	cmd := a.onRun("truth", "Give a run that has ended its truth", func(ctx context.Context, s *service.Service, id string) error {
		values, err := readTruth(text, file)
		if err != nil {
			return err
		}
		truth, err := s.TellTruth(ctx, id, values)
		if err != nil {
			return err
		}
		if err := a.print(truth, func(w io.Writer) { printTruth(w, truth) }); err != nil {
			return err
		}
		a.renew(ctx, s, id)
		return nil
	})
	cmd.Long = "The truth is checked against what the run claimed, or would have claimed if it was audited. The certificate does not change.\n" +
		"It counts towards the alarm, and that of an audited run also towards the correction and a renewal."
	cmd.Example = "  suffice runs truth beacon --values '[40.7652, -111.8421]'"
	cmd.Flags().StringVar(&text, "values", "", "JSON: a list shaped like the estimate; a complex number is a pair")
	cmd.Flags().StringVar(&file, "file", "", `a .npy file, or a .npz file with the array "truth" and any that the metrics need besides`)
	cmd.MarkFlagsOneRequired("values", "file")
	cmd.MarkFlagsMutuallyExclusive("values", "file")
	return cmd
}

func readTruth(text, file string) (array.Bundle, error) {
	switch {
	case file == "":
		return answer.ParseJSON([]byte(text))
	case strings.EqualFold(filepath.Ext(file), ".npz"):
		return array.LoadBundle(file)
	}
	value, err := array.Load(file)
	return array.Bundle{record.TruthArray: value}, err
}

func printTruth(w io.Writer, t api.Truth) {
	var scores []string
	for _, metric := range slices.Sorted(maps.Keys(t.Truth)) {
		scores = append(scores, fmt.Sprintf("%s is %v", metric, t.Truth[metric]))
	}
	verdict := "Nothing that it claimed is false."
	switch {
	case !*t.Covered && t.Volunteered:
		verdict = "Its claim is FALSE."
	case !*t.Covered:
		verdict = "The claim that it would have made is FALSE."
	case !t.Volunteered:
		verdict = "Nothing that it would have claimed is false."
	}
	if len(scores) > 0 {
		verdict = strings.Join(scores, " and ") + ". " + verdict
	}
	fmt.Fprintln(w, "Truth:", plain(verdict))
}

// renew makes the renewal that a run has brought about, if there is one. The run's own result does not depend on it.
func (a *app) renew(ctx context.Context, s *service.Service, id string) {
	var bar stageBar
	renewed, err := s.Renew(ctx, id, bar.show)
	bar.close()
	if err != nil {
		fmt.Fprintf(a.log, "No renewal yet: %s\n", plain(err.Error()))
	}
	if renewed != nil {
		fmt.Fprintf(a.log, "The calibration of %q has been renewed on %d audited runs, as %s.\n", renewed.Protocol, renewed.Cases(), renewed.ID)
	}
}
