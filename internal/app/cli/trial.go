package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

func (a *app) trialCommand() *cobra.Command {
	var data, dir string
	options := service.TrialOptions{Drawn: report.TrialCasesDrawn}
	cmd := &cobra.Command{
		Use:   "trial PROTOCOL --data PATH --out DIR",
		Short: "Play complete recordings through every round against their truth, with no calibration and no claim",
		Long: "Trial shows what each round would have reached, from as little as one complete recording.\n" +
			"It writes report.html, and for each case case-N.npz with its estimates and its truth.",
		Example: "  suffice trial brain.yaml --data scan.h5 --out trial",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if dir == "" || options.First < 0 {
				return input.Errorf("--out must name a folder for the report, and --first cannot be negative")
			}
			s, p, err := a.load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if err := prepareOut(dir); err != nil {
				return err
			}
			page, bar, done := report.TrialPage{Targets: p.Spec.Targets}, newProgress("cases"), 0
			options.Played = func(c service.PlayedCase, of int) error {
				defer bar.set(done+1, of)
				done++
				return errors.Join(saveTrialCase(dir, done-1, c), page.Add(c))
			}
			trial, err := s.Trial(cmd.Context(), p, data, options)
			bar.close()
			if err != nil {
				return err
			}
			path := filepath.Join(dir, trialReport)
			if err := page.Save(trial, path); err != nil {
				return err
			}
			return a.print(trial, func(w io.Writer) { printTrial(w, trial, path) })
		},
	}
	dataFlag(cmd, &data, true)
	cmd.Flags().StringVar(&dir, "out", "", "folder for report.html and case-N.npz")
	cmd.Flags().IntVar(&options.First, "first", 0, "play only so many cases (default: all)")
	return cmd
}

const trialReport = "report.html"

var trialCaseFile = regexp.MustCompile(`^case-\d+\.npz$`)

// saveTrialCase removes the files of an earlier trial when the first case is ready.
func saveTrialCase(dir string, number int, c service.PlayedCase) error {
	if number == 0 {
		if err := removeTrial(dir); err != nil {
			return err
		}
	}
	rows := make([]array.Array, len(c.Estimates))
	for i, estimate := range c.Estimates {
		rows[i], _ = estimate.Reshape(append([]int{1}, estimate.Shape()...)...) // of the same size
	}
	estimates, err := array.Concat(rows...)
	if err != nil {
		return err
	}
	return array.SaveBundle(filepath.Join(dir, fmt.Sprintf("case-%d.npz", number)), array.Bundle{"estimates": estimates, "truth": c.Truth})
}

func removeTrial(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() == trialReport || trialCaseFile.MatchString(entry.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

func printTrial(w io.Writer, t service.Trial, path string) {
	const mostRows = 20
	table := newColumns(w)
	fmt.Fprintln(table, "CASE\tTARGETS MET AT")
	for _, c := range t.Cases[:min(len(t.Cases), mostRows)] {
		met := "no round"
		if c.MetAt != nil {
			met = fmt.Sprintf("%s of %s %s", record.Figure(*c.MetAt), record.Figure(c.FullCost), c.Unit) + record.InSeconds(c.MetAtSeconds, c.FullSeconds)
		}
		fmt.Fprintf(table, "%s\t%s\n", plain(c.Name), plain(met))
	}
	if len(t.Cases) > mostRows {
		fmt.Fprintf(table, "and %d more\t\n", len(t.Cases)-mostRows)
	}
	table.Flush()
	fmt.Fprintln(w)
	for _, finding := range report.TrialFindings(t) {
		fmt.Fprintln(w, plain(finding))
	}
	fmt.Fprintln(w, "Each round beside the truth:", path)
}
