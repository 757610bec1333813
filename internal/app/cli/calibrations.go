package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

func (a *app) calibrationsCommand() *cobra.Command {
	return group("calibrations", "List calibrations, and see whether one still holds", a.calibrationsListCommand(), a.calibrationsShowCommand(), a.calibrationsResetCommand())
}

func (a *app) calibrationsListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the current calibration of every protocol",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := a.service(cmd.Context())
			if err != nil {
				return err
			}
			calibrations, err := s.Records.CurrentCalibrations(cmd.Context())
			if err != nil {
				return err
			}
			return a.print(calibrations, func(w io.Writer) {
				table := newColumns(w)
				fmt.Fprintln(table, "ID\tPROTOCOL\tSAMPLER\tCALIBRATION GROUPS\tCREATED")
				for _, c := range calibrations {
					fmt.Fprintf(table, "%s\t%s\t%v\t%d\t%s\n", c.ID, plain(c.Protocol), c.Pipeline.Sampler.Entry, c.Calibration.Groups, local(c.Created))
				}
				table.Flush()
			})
		},
	}
}

func (a *app) calibrationsShowCommand() *cobra.Command {
	var scores string
	cmd := &cobra.Command{
		Use:   "show PROTOCOL",
		Short: "Show a protocol's calibration, its running coverage and its alarm",
		Long:  "PROTOCOL is a file, the name of a protocol, or the ID of a calibration.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			s, calibration, spec, err := a.calibrated(ctx, args[0])
			if err != nil {
				return err
			}
			return a.showCalibration(ctx, s, calibration, spec, scores, "")
		},
	}
	cmd.Flags().StringVar(&scores, "scores", "", "write the scores of the tuning and calibration cases, in the order of the data, to this .npz file")
	return cmd
}

func (a *app) calibrationsResetCommand() *cobra.Command {
	var by string
	cmd := &cobra.Command{
		Use:   "reset PROTOCOL",
		Short: "Turn a calibration's alarm off, once its cause is gone",
		Long: "While the alarm is on, runs acquire everything and claim nothing. If the cases have changed, calibrate on recent ones instead.\n" +
			"Later certificates say who reset it. PROTOCOL is a file, the name of a protocol, or the ID of a calibration.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			s, calibration, spec, err := a.calibrated(ctx, args[0])
			if err == nil {
				err = s.ResetAlarm(ctx, calibration, by)
			}
			if err != nil {
				return err
			}
			return a.showCalibration(ctx, s, calibration, spec, "", "")
		},
	}
	cmd.Flags().StringVar(&by, "by", operatorName(), "who resets it")
	return cmd
}

// calibrated finds the calibration of a protocol's file, the newest of a protocol's name, or the one with an ID.
func (a *app) calibrated(ctx context.Context, path string) (*service.Service, *record.Calibration, conformal.Spec, error) {
	if file, err := os.Stat(path); err != nil || file.IsDir() {
		s, err := a.service(ctx)
		if err != nil {
			return nil, nil, conformal.Spec{}, err
		}
		c, err := s.NamedCalibration(ctx, path)
		if err != nil {
			return nil, nil, conformal.Spec{}, err
		}
		return s, c, c.Spec, nil
	}
	s, p, err := a.load(ctx, path)
	if err != nil {
		return nil, nil, conformal.Spec{}, err
	}
	_, calibration, err := s.Calibrated(ctx, p)
	return s, calibration, p.Spec, err
}

// showCalibration prints a calibration with advice for people after it, and writes its scores to a file if one is named.
func (a *app) showCalibration(ctx context.Context, s *service.Service, c *record.Calibration, spec conformal.Spec, scores, advice string) error {
	if err := exportScores(ctx, s, c, scores); err != nil {
		return err
	}
	summary, err := s.Summarise(ctx, c, spec)
	if err != nil {
		return err
	}
	return a.print(summary, func(w io.Writer) {
		printCalibration(w, summary)
		fmt.Fprint(w, advice)
	})
}

func exportScores(ctx context.Context, s *service.Service, c *record.Calibration, path string) error {
	if path == "" {
		return nil
	}
	scores, err := s.Records.Bytes(ctx, c.Scores)
	if err != nil {
		return err
	}
	return os.WriteFile(path, scores, 0o666)
}

// tuningScores gives the scores from which a protocol's thresholds may be chosen, and its number of calibration groups.
func (a *app) tuningScores(ctx context.Context, protocolPath string) (conformal.Scores, conformal.Spec, int, error) {
	s, calibration, spec, err := a.calibrated(ctx, protocolPath)
	if err != nil {
		return conformal.Scores{}, spec, 0, err
	}
	scores, err := s.TuningScores(ctx, calibration)
	return scores, calibration.Suited(spec), calibration.Calibration.Groups, err
}

func printCalibration(w io.Writer, c service.CalibrationSummary) {
	table := newColumns(w)
	fmt.Fprintf(table, "Calibration\t%s of %q, %s\n", c.ID, c.Protocol, local(c.Created))
	fmt.Fprintf(table, "Groups\t%d for training, %d for tuning, %d for calibration; %d cases in all\n",
		c.Training.Groups, c.Tuning.Groups, c.Calibration.Groups, c.Training.Cases+c.Tuning.Cases+c.Calibration.Cases)
	for _, geometry := range c.Geometries {
		fmt.Fprintf(table, "Geometry\t%.200s\n", plain(geometry))
	}
	for _, caveat := range c.Caveats {
		fmt.Fprintf(table, "Caveat\t%s\n", plain(caveat))
	}
	fmt.Fprintf(table, "Predictor\t%s\n", c.Predictor)
	fmt.Fprintf(table, "On the tuning cases\t%s cleared, at a mean cost of %v of %v\n",
		asPercent(c.TuningClearedRate), conformal.Number(c.TuningMeanCost), conformal.Number(c.FullCost))
	if len(c.Strata) > 0 {
		fmt.Fprintf(table, "Strata\t%.300s\n", plain(strings.Join(c.Strata, "; ")))
	}
	if c.ProvesCleared {
		fmt.Fprintf(table, "Among cleared runs\tat most %v are wrong, with confidence %v\n", c.Alpha, c.ClearedConfidence)
	}
	if r := c.Renewal; r != nil {
		fmt.Fprintf(table, "Renewal\tof %s, from the audited runs since %s\n", r.Of, local(r.Since.At))
	}
	printMonitor(table, c.Monitor, c.Doubtful)
	table.Flush()
}

func printMonitor(table io.Writer, m service.Monitor, doubtful []string) {
	if m.Runs > 0 {
		fmt.Fprintf(table, "Runs\t%d, of which %d were audited\n", m.Runs, m.Audited)
	}
	if m.Volunteered > 0 {
		fmt.Fprintf(table, "Truths volunteered\t%d\n", m.Volunteered)
	}
	if m.Coverage != nil {
		fmt.Fprintf(table, "Running coverage\t%s\n", withInterval(*m.Coverage, m.CoverageInterval))
	}
	if m.Correction > 0 {
		fmt.Fprintf(table, "Correction\tbounds are widened by %.2f standard deviations of their error\n", m.Correction)
	}
	switch {
	case m.Alarm != "":
		fmt.Fprintf(table, "Alarm\tON: %s\n", plain(m.Alarm))
	case m.Replaced:
		fmt.Fprintln(table, "Alarm\tit was on, and the protocol has a newer calibration")
	case m.Runs > 0:
		fmt.Fprintf(table, "Alarm\toff; the evidence of drift has come %.0f %% of the way to it\n", 100*m.Drift.Evidence)
	}
	if len(doubtful) > 0 {
		fmt.Fprintf(table, "Claims in doubt\t%d: %.400s\n", len(doubtful), strings.Join(doubtful, " "))
	}
}
